"""Serialized messages that are told apart by `type`: frames, events and the results of `steps`.

This is the only module that splices JSON as bytes. A result is already serialized when it gets
here, and parsing it again to add a field would cost more than the move did.
"""

from msgspec.json import encode

from flipgames.contract.dicts import (
    EndFrameDict,
    HeartbeatFrameDict,
    SessionDict,
    SessionFrameDict,
)
from flipgames.contract.frames import EndReason
from flipgames.contract.problems import problem_of
from flipgames.errors.refusal import Refusal

HEARTBEAT = encode(HeartbeatFrameDict(type="heartbeat"))


def result(answer: bytes, request_id: str | int | None = None, is_replayed: bool = False) -> bytes:
    if is_replayed:
        answer = answer.replace(b"{", b'{"replayed":true,', 1)
    if request_id is None:
        return answer.replace(b"{", b'{"type":"result",', 1)
    return b'{"type":"result","request_id":%b,%b' % (encode(request_id), answer[1:])


def problem(refusal: Refusal, request_id: str | int | None = None) -> bytes:
    frame = {**problem_of(refusal), "type": "problem"}
    if request_id is not None:
        frame["request_id"] = request_id
    return encode(frame)


def session(shown: SessionDict) -> bytes:
    return encode(SessionFrameDict(type="session", session=shown))


def end(reason: EndReason) -> bytes:
    return encode(EndFrameDict(type="end", reason=reason))
