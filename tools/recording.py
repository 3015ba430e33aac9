"""Examples of answers, recorded from real servers so that each is one that play can reach."""

import json
import re
import socket
from collections.abc import Iterator
from http.client import HTTPResponse
from tempfile import TemporaryFile

import httpx
from fastapi import FastAPI

from flipgames.client import Client
from flipgames.client.sync.sender import open_http
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import SCORECARD, SESSION, SHARED, game_path
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.games import GAMES
from flipgames.server.openapi.document import operations_of
from flipgames.server.openapi.examples import SESSION_ID, SHARE_ID, RecordedExamples
from flipgames.server.routing.route import Route
from flipgames.testing import live_server
from flipgames.testing.launch import launch

_KEY = "key"


def record_examples(app: FastAPI) -> RecordedExamples:
    examples: RecordedExamples = {"answers": {}, "conflicts": {}, "problems": {}}
    built_in = ("--game", ",".join(game.id for game in GAMES))
    with live_server(*built_in) as url, open_http(url, None, 60) as http, Client(url) as client:
        # The server's own operations come first, while its metrics are still at zero.
        for operation in sorted(operations_of(app), key=lambda one: one.path.startswith("/v1/")):
            game = next((one for one in GAMES if operation.path.startswith(game_path(one))), None)
            session_id = _new_session(client, game, operation) if game else SESSION_ID
            examples["answers"][operation.unique_id] = dict(_answers(http, operation, session_id))
            conflict = api_models(game).conflict.__name__ if game else ""
            if "version_conflict" in operation.problems and conflict not in examples["conflicts"]:
                stale = _send(http, operation, session_id, {"expected_version": 7})
                examples["conflicts"][conflict] = json.loads(_stable(stale.read()))
    examples["problems"] = {problem["code"]: problem for problem in map(json.loads, _problems())}
    return examples


def _new_session(client: Client, game: AnyGame, operation: Route) -> str:
    """Requests' examples fit the start. A session that is read shows more in its second level."""
    api = client.game(game.id)
    session, guide = (
        api.create(ranked=operation.path.endswith(("/record", "/records"))),
        api.create(),
    )
    while "GET" in operation.methods and guide.state.level == 1:
        actions = api.hint(guide).actions or guide.legal_actions[-1:]
        guide = api.batch(guide, actions).session
        api.batch(session, actions)
    return str(session.id)


def _send(
    http: httpx.Client, operation: Route, session_id: str, more: Json | None = None
) -> httpx.Response:
    path, ids = operation.path, {"session_id": session_id}
    if SHARED in path:
        session = path.partition(SHARED)[0] + SESSION.format_map(ids)
        ids["share_id"] = http.post(f"{session}/share").json()["share_id"]
    if SCORECARD in path:
        card = http.post(path.rpartition("/")[0], json={"generate": {"seed": 0}})
        ids["scorecard_id"] = card.json()["id"]
    path = path.format_map(ids)
    [method] = operation.methods
    if operation.body_field:
        example = operation.body_field.field_info.openapi_examples["example"]["value"]  # type: ignore[attr-defined]
        body = json.dumps({**example, **(more or {})})
        headers = {"Content-Type": "application/json"}
        return http.post(path, content=body.replace(SESSION_ID, session_id), headers=headers)
    return http.send(http.build_request(method, path, params=more), stream=True)


def _answers(http: httpx.Client, operation: Route, session_id: str) -> Iterator[tuple[str, object]]:
    """An answer in each of the operation's media types."""
    for query in [{}, {"format": "svg"}] if operation.path.endswith("/board") else [{}]:
        response = _send(http, operation, session_id, query).raise_for_status()
        media_type = response.headers.get("content-type", "").partition(";")[0]
        if media_type == "image/png":
            response.close()
            continue  # An example in the contract can only be text.
        text = _stable(
            next(response.iter_bytes()) if media_type == "text/event-stream" else response.read()
        )
        response.close()
        if text:
            yield media_type, json.loads(text) if media_type == "application/json" else text


def _stable(answer: bytes) -> str:
    """Without what differs from one recording to the next: ids, times and timings."""
    text = re.sub(r'(?<=")(?![a-z_]+")[\w-]{22}(?=")', SESSION_ID, answer.decode())
    text = re.sub(r'(?:(?<=id":")|(?<=/shared/))[\w-]{40}', SHARE_ID, text)
    text = re.sub(r'_at":"[^"]+"', '_at":"2026-12-25T12:00:00.000Z"', text)
    return re.sub(r"(?m)^.*flipgames_request_duration.*\n", "", text)


def _problems() -> Iterator[bytes]:
    """One for each status, by really causing it or else by test mode."""
    flags = ("--test-mode", "--api-key", _KEY, "--allowed-host", "example.com")
    limits = ("--rate-limit", "1/minute", "--read-timeout", "1", "--max-streams", "1")
    # The bad requests below would each put a warning in the server's log.
    with (
        TemporaryFile("w") as log,
        launch(*flags, *limits, log=log) as server,
        open_http(server.url, _KEY, 60) as http,
    ):
        sessions = f"{game_path(GAMES[0])}/sessions"
        session = http.post(sessions).headers["location"]
        yield re.sub(rb"in \d+ s", b"in 60 s", http.post(sessions).content)
        yield http.post(sessions, headers={"Authorization": "Basic"}).content
        yield http.get(session, headers={"Host": "elsewhere.example"}).content
        yield http.get(f"{sessions}/{SESSION_ID}").content
        yield http.get(f"{session}/board", headers={"Cookie": "x" * 70_000}).content
        yield http.get(f"{session}/record").content
        yield http.get(f"{game_path(GAMES[0])}/scorecards/{SESSION_ID}").content
        yield http.post(f"{session}/actions", content="{}").content
        yield http.post(f"{session}/actions", json={"action": "x" * 2**22}).content
        yield http.post(f"{session}/actions", json={}).content
        with http.stream("GET", f"{session}/events"):
            yield http.get(f"{session}/events").content
        for fault in "internal_error", "extra_not_installed":
            http.post("/test/faults", json={"fault": fault})
            yield http.get(f"{session}/board.png").content
        for request in b"GET / HTTP/1.1\r\n", b"Hello\r\n":
            with socket.create_connection(("127.0.0.1", http.base_url.port or 0)) as connection:
                connection.sendall(request)
                with HTTPResponse(connection) as response:
                    response.begin()
                    yield response.read()
