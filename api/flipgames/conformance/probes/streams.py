"""What both kinds of stream have in common."""

import time
from collections.abc import Callable

from flipgames.conformance.contract import schema_faults
from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.subject import Failure, Subject, expect, require
from flipgames.contract.api_models import api_models
from flipgames.engine.fields import Json

WAIT_SECONDS = 5


class Stream:
    """Messages as WebSocket frames. `read` raises TimeoutError or EOFError if none comes."""

    def __init__(self, ground: Playground, read: Callable[[], object]) -> None:
        self._schema = f"{api_models(ground.game).prefix}ServerFrame"
        self._read = read

    def expect(self, promise: str, expected: Json) -> None:
        """The next message that is not a heartbeat must fit its schema, and be this."""
        deadline = time.monotonic() + WAIT_SECONDS
        try:
            while (frame := self._read()) == {"type": "heartbeat"}:
                if time.monotonic() > deadline:
                    raise TimeoutError
        except TimeoutError:
            raise Failure(f"{promise}\nnothing came within {WAIT_SECONDS} seconds") from None
        except (EOFError, ValueError) as error:
            raise Failure(f"{promise}\n{error}") from None
        expect(promise, expected, frame, "message")
        require(promise, schema_faults(self._schema, frame))


def follows_changes(ground: Playground, subject: Subject, session: str, stream: Stream) -> None:
    for route, body in ground.changes.items():
        subject.post("A no-op is answered", f"{session}/actions", {"action": "nothing"})
        now = subject.post("A change is made", f"{session}/{route}", body)["session"]
        promise = f"A stream shows the session after a change by {route}, and nothing after a no-op"
        stream.expect(promise, {"type": "session", "session": now})
    subject.send("A session can be deleted", "DELETE", session)
    stream.expect(
        "A stream says that its session was deleted", {"type": "end", "reason": "deleted"}
    )
