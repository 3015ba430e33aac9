"""Examples of answers, recorded from real servers so that each is one that play can reach."""

import json
import re
import socket
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from http.client import HTTPResponse
from tempfile import TemporaryFile

import httpx
from fastapi import FastAPI

from flipgames.client import Client
from flipgames.client.sync.sender import open_http
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import ENTRY, SCORECARD, SESSION, SHARED, game_path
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
    flags = ("--game", ",".join(game.id for game in GAMES), "--api-key", _KEY)
    with (
        live_server(*flags) as url,
        open_http(url, _KEY, 60) as http,
        Client(url, api_key=_KEY) as client,
    ):
        # The server's own operations come first, while its metrics are still at zero.
        for operation in sorted(operations_of(app), key=lambda one: one.path.startswith("/v1/")):
            game = next((one for one in GAMES if operation.path.startswith(game_path(one))), None)
            session_id = _new_session(client, game, operation) if game else SESSION_ID
            examples["answers"][operation.unique_id] = dict(_answers(http, operation, session_id))
            conflict = api_models(game).conflict.__name__ if game else ""
            if "version_conflict" in operation.problems and conflict not in examples["conflicts"]:
                stale = _send(http, operation, session_id, {"expected_version": 7})
                examples["conflicts"][conflict] = json.loads(_stable(stale.read()))
        past = f"{game_path(GAMES[0])}/contests/{datetime.now(UTC).date() - timedelta(days=2)}"
        # These would not get past the rate limit of the server that gives the other problems.
        running = f"{game_path(GAMES[0])}/contests/today/entries/none/replay"
        problems = [http.post(f"{past}/entries").content, http.get(running).content]
    problems += _problems()
    examples["problems"] = {problem["code"]: problem for problem in map(json.loads, problems)}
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
    if operation.game and re.search("/contests|/standing|/players", path):
        ids = _in_a_contest(http, operation)
    path = operation.path_format.format_map(ids | {"player": "account-17"})
    [method] = operation.methods
    if operation.body_field:
        example = operation.body_field.field_info.openapi_examples["example"]["value"]  # type: ignore[attr-defined]
        body = json.dumps({**example, **(more or {})})
        headers = {"Content-Type": "application/json"}
        return http.request(
            method, path, content=body.replace(SESSION_ID, session_id), headers=headers
        )
    return http.send(http.build_request(method, path, params=more), stream=True)


def _in_a_contest(http: httpx.Client, operation: Route) -> dict[str, str]:
    """The ids of a contest and of an entry that has won it. To read that entry, it has closed."""
    assert operation.game
    game, must_close = (
        game_path(operation.game),
        "GET" in operation.methods and ENTRY in operation.path,
    )
    for earlier in http.get(f"{game}/contests").json()["contests"]:
        http.delete(f"{game}/contests/{earlier['id']}")  # So that a list always has just one.
    body: Json = {"generate": {"seed": 170, "difficulty": "easy"}}
    guide = http.post(f"{game}/sessions", json=body).headers["location"]
    way = {"actions": http.get(f"{guide}/hint").json()["actions"]}
    closes_at = datetime.now(UTC) + timedelta(hours=1)
    body |= {"name": "Friday cup", "closes_at": closes_at.isoformat()}
    contest = http.post(f"{game}/contests", json=body)
    entry = http.post(
        f"{contest.headers['location']}/entries", json={"name": "Night owl", "player": "account-17"}
    )
    http.post(f"{entry.headers['location']}/batch", json=way).raise_for_status()
    if must_close:
        http.patch(contest.headers["location"], json={"closes_at": "now"})
    return {
        "contest_id": contest.json()["id"],
        "session_id": entry.json()["id"],
        "entry_id": http.get(f"{entry.headers['location']}/standing").json()["entry_id"],
    }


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
    text = re.sub(r'"seconds":[\d.]+', '"seconds":41.5', text)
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
        yield http.get(f"{game_path(GAMES[0])}/contests/{SESSION_ID}").content
        yield http.get(f"{session}/standing").content
        yield http.get(f"{session}/nothing").content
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
