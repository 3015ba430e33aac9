"""What the manual promises of the WebSocket."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from flipgames.client.connecting import is_on_this_machine
from flipgames.conformance.probes.playground import Playground, expect_version
from flipgames.conformance.probes.streams import (
    WAIT_SECONDS,
    Stream,
    follows_changes,
    follows_until_revoked,
    new_link,
)
from flipgames.conformance.subject import Failure, MissingRoute, Subject, expect
from flipgames.contract.frames import MAX_FRAME_BYTES
from flipgames.engine.fields import Json


class _Socket(Stream):
    def __init__(self, ground: Playground, subject: Subject, connection: ClientConnection) -> None:
        super().__init__(ground, subject, self._receive)
        self.connection = connection

    def send(self, frame: object) -> None:
        text = frame if isinstance(frame, str) else json.dumps(frame)
        self._subject.log.append(f"On the WebSocket, send: {text[:200]}")
        try:
            self.connection.send(text)
        except ConnectionClosed as closed:
            raise Failure(f"The WebSocket stays open\n{closed}") from None

    def _receive(self) -> object:
        try:
            return json.loads(self.connection.recv(WAIT_SECONDS))
        except ConnectionClosed as closed:
            raise EOFError(f"the socket closed: {closed}") from None


@contextmanager
def _open(ground: Playground, subject: Subject, session: str) -> Iterator[_Socket]:
    url = str(subject.http.build_request("GET", f"{session}/ws").url)
    subject.log.append("Open a WebSocket to that session's /ws, for which curl has no command.")
    try:
        connection = connect(
            url.replace("http", "ws", 1),
            proxy=None if is_on_this_machine(url) else True,
            open_timeout=WAIT_SECONDS,
            close_timeout=1,
        )
    except (OSError, WebSocketException) as error:
        if isinstance(error, InvalidStatus) and error.response.status_code in (403, 404, 501):
            raise MissingRoute("WebSocket S/ws") from None
        raise Failure(f"A session has a WebSocket at /ws\n{error}") from None
    with connection:
        yield _Socket(ground, subject, connection)


def playing(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    now = ground.move(subject, session)
    with _open(ground, subject, session) as socket:
        socket.expect(
            "The WebSocket opens with the current session", {"type": "session", "session": now}
        )
        for moves, request_id in enumerate([7, "seven"], start=1):
            action = ground.action_after(moves)
            socket.send({"type": "action", "action": action, "request_id": request_id})
        socket.send({"type": "restart", "expected_version": 3})
        promise = "Frames are answered in order, each with its request_id"
        for version, reply in (
            (2, {"request_id": 7}),
            (3, {"request_id": "seven"}),
        ):
            socket.expect(promise, {"type": "result", "session": {"version": version}, **reply})
        restarted = {"type": "result", "outcome": "restarted", "session": {"version": 4}}
        # A WebSocket carries no API key, so in a game with secrets it is always a player's.
        socket.expect(promise, {"code": "not_permitted"} if ground.has_secrets else restarted)
        expect_version(
            subject, "What a frame plays is stored", session, 3 if ground.has_secrets else 4
        )
        follows_changes(ground, subject, session, socket)
    with _open(ground, subject, ground.new_session(subject)) as socket:
        socket.expect("The WebSocket opens with the current session", {"type": "session"})
        for mark in {}, {"replayed": True}:
            socket.send({"type": "action", "action": ground.action, "idempotency_key": "once"})
            socket.expect("A repeated result says so", {"session": {"version": 1}, **mark})


def watching(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    link = new_link(ground, subject, session)
    with _open(ground, subject, link) as socket:
        socket.expect("A link's WebSocket opens with the session", {"type": "session"})
        socket.send({"type": "action", "action": ground.action})
        socket.expect("A link cannot play", {"type": "problem", "code": "read_only"})
    expect_version(subject, "A link cannot play", session, 0)
    with _open(ground, subject, link) as socket:
        follows_until_revoked(ground, subject, session, link, socket)


def errors(ground: Playground, subject: Subject) -> None:
    session, move = ground.new_session(subject), {"type": "action", "action": ground.action}
    with _open(ground, subject, session) as socket:
        socket.expect("The WebSocket opens with the current session", {"type": "session"})
        bad_frames: list[tuple[object, Json]] = [
            ("{", {"code": "malformed_json"}),
            ({"type": "jump", "request_id": 1}, {"code": "invalid_request", "request_id": 1}),
            (json.dumps(move).ljust(MAX_FRAME_BYTES + 1), {"code": "body_too_large"}),
            (
                {**move, "expected_version": 9},
                {"code": "version_conflict", "session": {"version": 0}},
            ),
        ]
        for frame, problem in bad_frames:
            socket.send(frame)
            socket.expect(
                "A bad frame gets a problem, and the socket stays open",
                {"type": "problem", **problem},
            )
        socket.send(move)
        socket.expect("Bad frames change nothing", {"type": "result", "session": {"version": 1}})

    subject.send("A session can be deleted", "DELETE", session)
    promise = "A WebSocket to no session gets a problem, and closes with 4404"
    with _open(ground, subject, session) as socket:
        socket.expect(promise, {"type": "problem", "code": "session_not_found"})
        with suppress(ConnectionClosed, TimeoutError):
            socket.connection.recv(WAIT_SECONDS)
        expect(promise, 4404, socket.connection.close_code, "close code")
