"""Reading the frames that a client sends on a WebSocket."""

from contextlib import suppress
from functools import partial

from pydantic import TypeAdapter, ValidationError

from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import ResultDict
from flipgames.contract.frames import MAX_FRAME_BYTES, ActionFrame, RequestId, RestartFrame
from flipgames.contract.reading import parse, refusal_of
from flipgames.engine.game import AnyGame
from flipgames.engine.value import Value
from flipgames.errors.refusal import Refusal
from flipgames.service import turns
from flipgames.service.bodies import fingerprint_of
from flipgames.service.policy import Caller
from flipgames.stores.receipts import Key, unquote_key

_REQUEST_ID: TypeAdapter[str | int | None] = TypeAdapter(RequestId)


class Command(Value):
    play: turns.Play[ResultDict]
    expected_version: int | None
    key: Key | None
    request_id: str | int | None


def read_command(game: AnyGame, caller: Caller, data: str | bytes) -> Command:
    document = parse_frame(data)
    try:
        frame: ActionFrame[object] | RestartFrame = api_models(game).validate_frame(document)
    except ValidationError as error:
        raise refusal_of(document, error.errors()) from None
    if frame.type == "restart":
        caller.check_secret("restart")
    play = partial(turns.act, frame.action) if frame.type == "action" else turns.restart
    key = _key_of(frame.idempotency_key, document) if frame.idempotency_key else None
    return Command(play, frame.expected_version, key, frame.request_id)


def parse_frame(data: str | bytes) -> object:
    if len(data.encode() if isinstance(data, str) else data) > MAX_FRAME_BYTES:
        detail = f"A frame may have at most {MAX_FRAME_BYTES:,} bytes. Send less."
        raise Refusal("body_too_large", detail)
    return parse(data)


def request_id_of(data: str | bytes) -> str | int | None:
    """A refused frame's id, if that much of it is sound."""
    with suppress(Refusal, ValidationError):
        if isinstance(document := parse_frame(data), dict):
            return _REQUEST_ID.validate_python(document.get("request_id"))
    return None


def _key_of(text: str, frame: object) -> Key:
    """A frame is the same request as the POST with its fields, so either can retry the other."""
    assert isinstance(frame, dict)
    body = {name: frame[name] for name in ("action", "expected_version") if name in frame}
    route = "actions" if frame["type"] == "action" else "restart"
    return Key.of(unquote_key(text), fingerprint_of(route, body))
