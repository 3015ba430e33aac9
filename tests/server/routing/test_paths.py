"""Paths as people and proxies send them."""

import re
from uuid import uuid4

import pytest
from fastapi import FastAPI

from flipgames.cli.local import in_process
from flipgames.server import create_app
from tests.support.api import Api, refused
from tests.support.processes import plain_uvicorn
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


def check_links_start_with(api, root, via):
    """`via` is what the caller puts in front of each path."""
    assert api.get(f"{via}/v1/games").json()["games"][1]["url"] == root + P
    assert api.get(via + P).json()["url"] == root + P
    assert api.get(f"{via}/openapi.json").json()["servers"] == [{"url": root}]
    created = api.post(f"{via}{P}/sessions/")
    assert created.headers["location"] == f"{root}{P}/sessions/{created.json()['id']}"
    assert api.post(f"{created.headers['location']}/fork").headers["location"].startswith(root + P)
    assert api.get(f"{via}/", follow_redirects=True).url.path == f"{via}/play/"
    assert links_work(api, f"{via}/docs")
    assert links_work(api, f"{via}/play/")


@pytest.mark.parametrize(("flag", "root"), [("games/", "/games"), ("/v1", "/v1"), ("/a/b", "/a/b")])
def test_links_keep_the_prefix_whether_or_not_a_proxy_takes_it_off(serve, flag, root):
    api = serve("--root-path", flag)
    check_links_start_with(api, root, via="")
    check_links_start_with(api, root, via=root)


def test_a_hosts_root_path_is_honoured():
    with plain_uvicorn("--root-path", "/games") as api:
        check_links_start_with(api, "/games", via="")


def test_a_mounted_application_knows_its_prefix():
    site = FastAPI()
    site.mount("/games", create_app())
    with in_process(site) as transport, Api("http://test", transport=transport) as api:
        check_links_start_with(api, "/games", via="/games")


@pytest.mark.parametrize(
    "tail", ["sessions//restart", "sessions/a/b/restart", "shared/x/restart", "steps/x/y"]
)
def test_a_post_to_a_path_that_only_resembles_a_route_finds_nothing(api, tail):
    refused(api.post(f"/v1/games/gap-flip/{tail}"), "not_found")
