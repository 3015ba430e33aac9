"""Messages that are told apart by `type`: a stream's frames, and the results of `steps`."""

from typing import Annotated, Generic, Literal, TypeVar, get_args

from pydantic import BeforeValidator, Field

from flipgames.contract.answers import RankedRecord, Result
from flipgames.contract.problems import Problem
from flipgames.contract.requests import ActionRequest, ChangeRequest
from flipgames.engine.fields import INT64, Blank, Count, Output, Variant

ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")
SessionT = TypeVar("SessionT")

EndReason = Literal["deleted", "expired", "revoked", "shutting_down"]

MAX_FRAME_BYTES = 64 * 1024
KEY_PATTERN = "^[!-~]([ -~]{0,253}[!-~])?$"

RequestId = Annotated[str, Field(max_length=64)] | Count | None
_Key = Annotated[str, Field(pattern=KEY_PATTERN)]
IdempotencyKey = Annotated[
    _Key | None,
    BeforeValidator(
        lambda key: None if key == "" else key, json_schema_input_type=_Key | Blank | None
    ),
]


class ActionFrame(ActionRequest[ActionT], Generic[ActionT]):
    """Play an action."""

    type: Literal["action"]
    request_id: RequestId = None
    """Comes back in the reply."""
    idempotency_key: IdempotencyKey = None
    """Makes a retry safe, as the header does."""


class RestartFrame(ChangeRequest, Variant):
    """Restart."""

    null_fields = ("action",)

    type: Literal["restart"]
    request_id: RequestId = None
    """Comes back in the reply."""
    idempotency_key: IdempotencyKey = None
    """Makes a retry safe, as the header does."""


class TaggedResult(Result[SessionT, EffectT], Generic[SessionT, EffectT]):
    """A step or a frame was played."""

    type: Literal["result"]
    request_id: str | Annotated[int, INT64] | None = None
    """The frame's own, if it had one."""
    replayed: bool | None = None
    """True if the frame's `idempotency_key` was used before, so that this is the first answer
    again and nothing was applied. Otherwise it is left out."""


class TaggedProblem(Problem, Generic[SessionT]):
    """A step, a frame or a request for a record was refused."""

    type: Literal["problem"]
    request_id: str | Annotated[int, INT64] | None = None
    """The frame's own, if it had one."""
    session: SessionT | None = None
    """The session as it is now, if a move was refused with status 409."""


class TaggedRecord(RankedRecord):
    """A session's record, among many."""

    type: Literal["record"]


class SessionFrame(Output, Generic[SessionT]):
    """The session when the socket opens, and after others have changed it."""

    type: Literal["session"]
    session: SessionT


class HeartbeatFrame(Output):
    """The stream is quiet, but alive."""

    type: Literal["heartbeat"]


class EndFrame(Output):
    """A stream's last message."""

    type: Literal["end"]
    reason: str = Field(examples=list(get_args(EndReason)))
