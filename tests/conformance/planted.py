"""Faults that a port might have, each with the check that finds it and what that says."""

import asyncio
import json
import re
from collections import defaultdict, deque
from uuid import uuid4

import httpx

from tests.conformance.faulty_proxy import Faithful, passed_on

KEY = "idempotency-key"


def changed_request(request, content=None, without=()):
    headers = {k: v for k, v in passed_on(request.headers).items() if k not in without}
    content = request.content if content is None else content
    return httpx.Request(request.method, request.url, headers=headers, content=content)


def session_url(request):
    return re.match(r".*/sessions/[^/]+|", str(request.url))[0]


class Rewrites(Faithful):
    """Replaces a pattern in each answer's body and header values."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    async def answer(self, request, forward):
        answer = await forward(request)
        headers = {k: re.sub(self.old, self.new, v) for k, v in passed_on(answer.headers).items()}
        return httpx.Response(
            answer.status_code, headers=headers, content=re.sub(self.old, self.new, answer.text)
        )


class LeaksTheId(Faithful):
    async def answer(self, request, forward):
        answer = await forward(request)
        if request.url.path.endswith("/share"):
            self.session_id = session_url(request).rpartition("/")[2]
        if "/shared/" in request.url.path:
            leaky = {**answer.json(), "id": self.session_id}
            return httpx.Response(200, headers=passed_on(answer.headers), json=leaky)
        return answer


class DropsHeader(Faithful):
    def __init__(self, name, when=lambda answer: True):
        self.name, self.when = name, when

    async def answer(self, request, forward):
        answer = await forward(request)
        if when := self.when(answer):
            answer.headers.pop(self.name, when)
        return answer


class ChangesStatus(Faithful):
    def __init__(self, old, new):
        self.old, self.new = old, new

    async def answer(self, request, forward):
        answer = await forward(request)
        answer.status_code = self.new if answer.status_code == self.old else answer.status_code
        return answer


class IgnoresKey(Faithful):
    def __init__(self, route):
        self.route = route

    async def answer(self, request, forward):
        is_ignored = request.url.path.endswith(self.route)
        return await forward(changed_request(request, without=[KEY] * is_ignored))


class RemembersFewKeys(Faithful):
    def __init__(self, number):
        self.keys = defaultdict(lambda: deque(maxlen=number))

    async def answer(self, request, forward):
        if (session := session_url(request)) and (key := request.headers.get(KEY)):
            aliases = dict(self.keys[session])
            if key not in aliases:
                aliases[key] = str(uuid4())
                self.keys[session].append((key, aliases[key]))
            request.headers[KEY] = aliases[key]
        return await forward(request)


class ChecksVersionThenWrites(Faithful):
    async def answer(self, request, forward):
        if b"expected_version" not in request.content:
            return await forward(request)
        body = json.loads(request.content)
        now = await forward(httpx.Request("GET", session_url(request)))
        if now.json()["version"] == body["expected_version"]:
            await asyncio.sleep(0.05)  # It is on its way to its database.
            del body["expected_version"]
        return await forward(changed_request(request, json.dumps(body)))


class ChecksKeyThenWrites(Faithful):
    def __init__(self):
        self.answers = {}

    async def answer(self, request, forward):
        key = (session_url(request), request.headers.get(KEY))
        if key[1] and key in self.answers:
            return self.answers[key]
        await asyncio.sleep(0.05 * bool(key[1]))
        self.answers[key] = await forward(changed_request(request, without=[KEY]))
        return self.answers[key]


class StoresPreviews(Faithful):
    async def answer(self, request, forward):
        answer = await forward(request)
        if request.url.path.endswith("/preview"):
            await forward(
                httpx.Request(
                    "POST", f"{session_url(request)}/actions", json=json.loads(request.content)
                )
            )
        return answer


class ChangesRequests(Faithful):
    def __init__(self, change):
        self.change = change

    async def answer(self, request, forward):
        return await forward(changed_request(request, self.change(request)))


class ChangesEvents(Faithful):
    def __init__(self, old, new):
        self.event = lambda text: re.sub(old, new, text)


class ChangesFrames(Faithful):
    def __init__(self, old, new):
        self.frame = lambda text: re.sub(old, new, text) or None


class HasNoWebSocket(Faithful):
    has_websocket = False


class ClosesNormally(Faithful):
    def close_code(self, code):
        return 1000


def refusing_nulls(request):
    return request.content.replace(b'"generate": null', b'"generate": 0')


def losing_upgraded_bodies(request):
    return b"" if request.extensions["offered_upgrade"] else request.content


def shortening_long_batches(request):
    is_long = request.url.path.endswith("/batch") and request.content.count(b",") >= 1000
    return b'{"actions": []}' if is_long else request.content


def dropping_a_batchs_undo(request):
    return (
        request.content.replace(b'"undo"', b'"no"')
        if request.url.path.endswith("/batch")
        else request.content
    )


def is_ordinary(answer):
    return answer.is_success and answer.request.method != "OPTIONS"


ORIGIN = "access-control-allow-origin"
FAULTS = {
    **{
        f"the key is ignored on {route}": (
            IgnoresKey(f"/{route}"),
            "gap-flip/retries",
            f"A retry of {route} ",
        )
        for route in ("actions", "batch", "restart", "load")
    },
    "a link shows the session's id": (LeaksTheId(), "gap-flip/links", "it has a session's id"),
    "a scorecard adds up wrongly": (
        Rewrites(r'"score":0\.5,', '"score":1.0,'),
        "gap-flip/scorecards",
        "/json/score: expected 0.5",
    ),
    "a contest ranks from 0": (
        Rewrites(r'"rank":1,', '"rank":0,'),
        "gap-flip/contests",
        "/json/rank: expected 1",
    ),
    "a retry counts against a ranked session": (
        IgnoresKey("/actions"),
        "gravity-flip/ranked",
        '/headers/idempotent-replayed: expected "true"',
    ),
    "the key is ignored on fork": (
        IgnoresKey("/fork"),
        "gap-flip/retries-of-creates",
        "POST to fork",
    ),
    "only the last key is remembered": (
        RemembersFewKeys(1),
        "gap-flip/retries-long-after",
        "and 1 came after",
    ),
    "only 16 keys are remembered": (
        RemembersFewKeys(16),
        "gravity-flip/retries-long-after",
        "and 255 came after",
    ),
    "the version check is not atomic": (
        ChecksVersionThenWrites(),
        "gap-flip/races",
        "exactly one is applied",
    ),
    "the key check is not atomic": (
        ChecksKeyThenWrites(),
        "gravity-flip/races",
        "are applied once",
    ),
    "ordinary answers have no CORS": (
        DropsHeader(ORIGIN, is_ordinary),
        "gap-flip/cors-headers",
        "An ordinary answer has CORS",
    ),
    "errors have no CORS": (
        DropsHeader(ORIGIN, lambda answer: answer.is_error),
        "gap-flip/cors-headers",
        "An error has CORS",
    ),
    "no header is exposed": (
        DropsHeader("access-control-expose-headers"),
        "gap-flip/cors-headers",
        "expose-headers",
    ),
    "there is no Location": (
        DropsHeader("location"),
        "gap-flip/sessions",
        "/headers/location: is missing",
    ),
    "there is no Allow": (DropsHeader("allow"), "gap-flip/errors", "/headers/allow"),
    "sessions may be cached": (DropsHeader("cache-control"), "gap-flip/headers", "no-store"),
    "the event stream is stale": (
        ChangesEvents(r'(?s).*"version":[2-9].*', ""),
        "gap-flip/events",
        "after a change by actions",
    ),
    "events have no id": (
        ChangesEvents(r"id: \d+\n", ""),
        "gap-flip/events",
        "has its version as its id",
    ),
    "the event stream has no end": (
        ChangesEvents(r"(?s)event: end.*", ""),
        "gap-flip/events",
        "was deleted",
    ),
    "the WebSocket is missing": (
        HasNoWebSocket(),
        "gap-flip/websocket",
        "WebSocket S/ws is missing",
    ),
    "the WebSocket is stale": (
        ChangesFrames(r'^\{"type":"session".*"version":[2-9].*', ""),
        "gap-flip/websocket",
        "after a change by actions",
    ),
    "replies have no request_id": (
        ChangesFrames(r'"request_id":[^,]+,', ""),
        "gravity-flip/websocket",
        "each with its request_id",
    ),
    "a frame lacks a field": (
        ChangesFrames('"message"', '"text"'),
        "gravity-flip/websocket",
        "does not fit the schema",
    ),
    "a refused socket closes normally": (
        ClosesNormally(),
        "gap-flip/websocket-errors",
        "expected 4404, got 1000",
    ),
    "JSON is sent as HTML": (
        Rewrites("application/json", "text/html"),
        "gap-flip/sessions",
        "expected application/json, got text/html",
    ),
    "problems are plain JSON": (
        Rewrites(r"problem\+json", "json"),
        "gap-flip/first-errors",
        "expected application/problem+json",
    ),
    "problems have no errors": (
        Rewrites(r',"errors":\[.*\]', ""),
        "gap-flip/first-errors",
        '"errors" is a required property',
    ),
    "a 422 has no fault": (
        Rewrites(r'"errors":\[.*\]', '"errors":[]'),
        "gap-flip/odd-rooms",
        "must say where",
    ),
    "problems have no type": (
        Rewrites(r'"type":"urn[^"]+",', ""),
        "gap-flip/first-errors",
        "/json/type",
    ),
    "a problem's status is wrong": (
        Rewrites('"status":404', '"status":400'),
        "gap-flip/first-errors",
        "as in the status line",
    ),
    "a create answers 200": (
        ChangesStatus(201, 200),
        "gap-flip/sessions",
        "200 is not one that gap_flip_create_session declares",
    ),
    "the body is not JSON": (Rewrites(r"\{", "<"), "gap-flip/sessions", "the body is not JSON"),
    "true is sent as 1": (
        Rewrites('"changed":true', '"changed":1'),
        "gap-flip/corridors",
        "/json/changed",
    ),
    "a field is misspelt": (
        Rewrites('"can_undo"', '"canUndo"'),
        "gap-flip/undo-and-restart",
        '"can_undo" is a required',
    ),
    "the score is wrong": (
        Rewrites('"score":200', '"score":100'),
        "gravity-flip/steps-and-score",
        "score: expected 200, got 100",
    ),
    "a repeated collision deadlocks": (
        Rewrites("collided_again", "deadlocked"),
        "gravity-flip/collisions",
        'expected "collided_again"',
    ),
    "a name is markup in the SVG": (Rewrites("&lt;b&gt;", "<b>"), "gap-flip/board", "/text"),
    "previews are stored": (StoresPreviews(), "gap-flip/sessions", "nothing was stored"),
    "null is refused": (
        ChangesRequests(refusing_nulls),
        "gap-flip/spellings",
        "Null in an optional field",
    ),
    "an upgrade loses the body": (
        ChangesRequests(losing_upgraded_bodies),
        "gap-flip/spellings",
        "An offer of HTTP/2",
    ),
    "a batch has no limit": (
        ChangesRequests(shortening_long_batches),
        "gap-flip/limits",
        "1,001 actions are refused",
    ),
    "a batch cannot undo": (
        ChangesRequests(dropping_a_batchs_undo),
        "gap-flip/walk-with-saves",
        "In a walk, batch",
    ),
}


_OTHER_THAN_WEB = {
    "core": """there is no Location; JSON is sent as HTML; problems are plain JSON;
        problems have no errors; a 422 has no fault; problems have no type;
        a problem's status is wrong; a create answers 200; the body is not JSON; true is sent as 1;
        a field is misspelt; the score is wrong; a repeated collision deadlocks""",
    "play": "previews are stored; a batch cannot undo",
    "safe": """the key is ignored on actions; the key is ignored on batch;
        the key is ignored on restart; the key is ignored on load; the key is ignored on fork;
        only the last key is remembered; only 16 keys are remembered;
        the version check is not atomic; the key check is not atomic; ordinary answers have no CORS;
        errors have no CORS; no header is exposed; there is no Allow; sessions may be cached;
        null is refused; an upgrade loses the body; a batch has no limit""",
    "tools": "a name is markup in the SVG",
    "full": "a scorecard adds up wrongly",
}
PROFILES = dict.fromkeys(FAULTS, "web") | {
    name.strip(): profile for profile, names in _OTHER_THAN_WEB.items() for name in names.split(";")
}
"""The lowest profile whose promises each fault breaks."""
