"""What the manual promises of server-sent events."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import httpx

from flipgames.conformance.contract import contract_faults
from flipgames.conformance.curl import Sent
from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.probes.streams import WAIT_SECONDS, Stream, follows_changes
from flipgames.conformance.subject import Failure, Subject, expect, require


def events(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    now, path = ground.move(subject, session), f"{session}/events"
    promise = "The event stream opens with the current session"
    request = subject.http.build_request("GET", path, timeout=WAIT_SECONDS)
    subject.log.append(Sent(request, stays_open=True))
    try:
        answer = subject.http.send(request, stream=True)
    except httpx.HTTPError as error:
        raise Failure(f"{promise}\nno answer: {str(error) or type(error).__name__}") from None
    with closing(answer):
        expect(promise, 200, answer.status_code, "/status")
        require(promise, contract_faults("GET", path, answer))
        stream = Stream(ground, partial(_read_event, answer.iter_lines()))
        stream.expect(promise, {"type": "session", "session": now})
        follows_changes(ground, subject, session, stream)
    promise = "There is no event stream for a session that is gone"
    expect(promise, 404, subject.send(promise, "GET", path).status_code, "/status")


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
