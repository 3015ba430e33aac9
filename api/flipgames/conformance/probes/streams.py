"""What both kinds of stream have in common."""

import json
import time
from collections.abc import Callable

from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.subject import Failure, Subject, expect, require
from flipgames.contract.api_models import schema_prefix
from flipgames.engine.fields import Json

WAIT_SECONDS = 5


class Stream:
    """Messages as WebSocket frames. `read` raises TimeoutError or EOFError if none comes."""

    def __init__(self, ground: Playground, subject: Subject, read: Callable[[], object]) -> None:
        self._schema = f"{schema_prefix(ground.game)}ServerFrame"
        self._subject = subject
        self.is_public = False
        """Whether it is a link's, which others may read."""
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
        require(promise, self._subject.contract.schema_faults(self._schema, frame))
        if self.is_public:
            self._subject.require_no_secret(json.dumps(frame))


def new_link(ground: Playground, subject: Subject, session: str) -> str:
    share = subject.post("A session can be shared", f"{session}/share")
    return f"{ground.path}/shared/{share['share_id']}"


def follows_until_revoked(
    ground: Playground, subject: Subject, session: str, link: str, stream: Stream
) -> None:
    stream.is_public = True
    promise, share_id = "A link's stream has the share id for an id", link.rpartition("/")[2]
    stream.expect(promise, {"type": "session", "session": {"id": share_id}})
    now = ground.move(subject, session)
    stream.expect(promise, {"type": "session", "session": {**now, "id": share_id}})
    subject.send("A link can be revoked", "DELETE", f"{session}/share")
    stream.expect("Revoking a link ends its streams", {"type": "end", "reason": "revoked"})


def follows_changes(ground: Playground, subject: Subject, session: str, stream: Stream) -> None:
    for route, body in ground.changes.items():
        if not (ground.can_repeat(route) or ground.is_a_player):
            now = subject.post("A session restarts", f"{session}/restart")["session"]
            stream.expect("A stream shows a restart", {"type": "session", "session": now})
        subject.post("A no-op is answered", f"{session}/actions", {"action": ground.no_op})
        if ground.is_a_player:
            now = ground.move(subject, session)
        else:
            now = subject.post("A change is made", f"{session}/{route}", body)["session"]
        promise = f"A stream shows the session after a change by {route}, and nothing after a no-op"
        stream.expect(promise, {"type": "session", "session": now})
    subject.send("A session can be deleted", "DELETE", session)
    stream.expect(
        "A stream says that its session was deleted", {"type": "end", "reason": "deleted"}
    )
