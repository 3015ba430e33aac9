"""Paths as people and proxies send them."""

import re
from uuid import uuid4

import pytest

from tests.support.api import refused
from tests.support.samples import P
from tests.support.streams import socket


def test_a_trailing_slash_makes_no_difference_even_to_a_retry(api):
    request = {"json": {"generate": {"seed": 1}}, "headers": {"Idempotency-Key": str(uuid4())}}
    created = api.post(f"{P}/sessions/", **request)
    assert created.status_code == 201
    assert api.post(f"{P}/sessions", **request).content == created.content
    session = created.headers["location"]
    for path in session, f"{session}/save", P, "/v1/games", "/healthz", "/openapi.json":
        assert api.get(f"{path}/").content == api.get(path).content
    refused(api.get(f"{P}/sessions/"), "method_not_allowed")
    with socket(api, session, route="ws/") as frames:
        assert next(frames)["type"] == "session"


def links_work(api, page):
    answer = api.get(page)
    assert answer.status_code == 200
    links = re.findall(r"""(?:src=|href=|url: )["']([^"'#]+)""", answer.text)
    return len(links) > 3 and all(api.get(answer.url.join(link)).is_success for link in links)


@pytest.mark.parametrize("page", ["/docs", "/docs/"])
def test_the_docs_find_their_files(api, page):
    assert links_work(api, page)
