"""What the manual promises of server-sent events."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import httpx

from flipgames.conformance.curl import Sent
from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.probes.streams import (
    WAIT_SECONDS,
    Stream,
    follows_changes,
    follows_until_revoked,
    new_link,
)
from flipgames.conformance.subject import Failure, Subject, expect, require

_OPENS = "The event stream opens with the current session"


def events(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    now = ground.move(subject, session)
    with _open(ground, subject, session) as stream:
        stream.expect(_OPENS, {"type": "session", "session": now})
        follows_changes(ground, subject, session, stream)
    promise = "There is no event stream for a session that is gone"
    expect(promise, 404, subject.send(promise, "GET", f"{session}/events").status_code, "/status")


def watching(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    link = new_link(ground, subject, session)
    with _open(ground, subject, link) as stream:
        follows_until_revoked(ground, subject, session, link, stream)


@contextmanager
def _open(ground: Playground, subject: Subject, session: str) -> Iterator[Stream]:
    path = f"{session}/events"
    request = subject.http.build_request("GET", path, timeout=WAIT_SECONDS)
    subject.log.append(Sent(request, stays_open=True))
    try:
        answer = subject.http.send(request, stream=True)
    except httpx.HTTPError as error:
        raise Failure(f"{_OPENS}\nno answer: {str(error) or type(error).__name__}") from None
    with closing(answer):
        subject.require_route("GET", path, answer)
        expect(_OPENS, 200, answer.status_code, "/status")
        require(_OPENS, subject.contract.faults("GET", path, answer))
        yield Stream(ground, subject, partial(_read_event, answer.iter_lines()))


def _read_event(lines: Iterator[str]) -> object:
    """The next event, as the frame that a WebSocket would send for it."""
    fields: dict[str, str] = {}
    try:
        for line in lines:
            name, _, value = line.partition(":")
            if name:
                value = value.removeprefix(" ")
                fields[name] = fields.get(name, "") + value if name == "data" else value
            elif not line and "data" in fields:
                return _as_frame(fields)
            elif line:
                return {"type": "heartbeat"}  # A comment, which only keeps the connection alive.
    except httpx.ReadTimeout:
        raise TimeoutError from None
    except httpx.HTTPError as error:
        raise EOFError(f"the stream broke: {error}") from None
    raise EOFError("the stream ended")


def _as_frame(fields: dict[str, str]) -> object:
    data, name = json.loads(fields["data"]), fields.get("event")
    promise = "An event is named for its data, and a session's has its version as its id"
    if isinstance(data, dict) and "type" in data:
        expect(promise, data["type"], name, "event")
        return data
    version = data.get("version") if isinstance(data, dict) else None
    expect(promise, {"event": "session", "id": str(version)}, fields, "")
    return {"type": "session", "session": data}
