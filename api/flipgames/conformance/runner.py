"""Playing transcripts against a server."""

import json
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from itertools import islice
from typing import NamedTuple

import httpx

from flipgames.conformance.matching import Variables, differences, fill, look_up
from flipgames.engine.fields import Json
from flipgames.files.shipped import shipped

_MAX_DIFFERENCES = 8


class Verdict(NamedTuple):
    name: str
    seconds: float = 0.0
    failure: str | None = None
    skipped: str | None = None


def run_transcripts(
    http: httpx.Client, offers: Collection[str], skip: Sequence[str] = ()
) -> Iterator[Verdict]:
    """`offers` says how the server is set up, in the words of the transcripts' `requires`."""
    folder = shipped("schemas/transcripts")
    for path in sorted(folder.rglob("*.json")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        transcript = json.loads(path.read_bytes())
        if lacking := [need for need in transcript["requires"] if need not in offers]:
            yield Verdict(name, skipped=f"needs a server with {lacking[0]}")
        elif any(fnmatch(name, pattern) for pattern in skip):
            yield Verdict(name, skipped="left out by --skip")
        else:
            began = time.perf_counter()
            failure = _play(http, transcript["steps"])
            yield Verdict(name, time.perf_counter() - began, failure)


def _play(http: httpx.Client, steps: Sequence[Json]) -> str | None:
    """The first step that fails, and how."""
    variables, created = Variables(), set[str]()
    try:
        for number, step in enumerate(steps, start=1):
            if found := _step(http, step, variables, created):
                asked = f"{step['request']['method']} {step['request']['path']}"
                return "\n".join([f"step {number} ({step['about']}): {asked}", *found])
        return None
    finally:
        with suppress(httpx.HTTPError):
            for path in created:
                http.delete(path)


def _step(http: httpx.Client, step: Json, variables: Variables, created: set[str]) -> list[str]:
    try:
        response = http.send(_request(http, fill(step["request"], variables)))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return [f"no answer: {str(error) or type(error).__name__}"]
    answer: Json = {"status": response.status_code, "headers": dict(response.headers)}
    answer["text"] = response.text
    with suppress(ValueError):
        answer["json"] = response.json()
    with suppress(LookupError, TypeError):
        if response.status_code == 201:
            session = answer["json"]
            created.add(f"/v1/games/{session['game']}/sessions/{session['id']}")
    for name, pointer in step.get("keep", {}).items():
        try:
            variables[name] = look_up(answer, pointer)
        except (LookupError, TypeError, ValueError):
            return [f"{pointer}: is missing from this HTTP {response.status_code} answer"]
    return list(islice(differences(fill(step["expect"], variables), answer, ""), _MAX_DIFFERENCES))


def _request(http: httpx.Client, asked: Json) -> httpx.Request:
    body = json.dumps(asked["json"]) if "json" in asked else asked.get("text")
    request = http.build_request(asked["method"], asked["path"], content=body)
    if body is not None:
        request.headers["content-type"] = "application/json"
    for name, value in asked.get("headers", {}).items():
        request.headers.pop(name, None)
        if value is not None:
            request.headers[name] = value
    return request
