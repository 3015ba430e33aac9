"""The request that each of a game's operations makes, and how its answer is read."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, Generic, TypeVar, cast
from urllib.parse import quote, urlencode

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json

from flipgames.client.calls import Call
from flipgames.client.exchange import Socket
from flipgames.contract.answers import (
    BatchResult,
    CheckResult,
    GameDescription,
    Hint,
    LevelCheck,
    NewScorecard,
    Permissions,
    Progress,
    RankedRecord,
    ReplayResult,
    Result,
    Scorecard,
    Session,
    Share,
)
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import game_path, is_share_id
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame

SessionT = TypeVar("SessionT")
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")
LevelT = TypeVar("LevelT")

ModelT = TypeVar("ModelT", bound=BaseModel)

SessionOrId = Session[Any, Any] | str


class GameCalls(Generic[SessionT, StateT, ActionT, EffectT, LevelT]):
    def __init__(self, game: AnyGame) -> None:
        self._url = game_path(game)
        self._models = api_models(game)
        # The caller names the session's class in the type parameters, which mypy cannot check.
        self._read_session = cast(Callable[[bytes], SessionT], _reader(self._models.session))

    def describe(self) -> Call[GameDescription[LevelT, ActionT]]:
        return Call("GET", self._url, _reader(self._models.description))

    def create(
        self, generate: Json, ranked: bool, max_actions: int | None, **fields: object
    ) -> Call[SessionT]:
        body = _given(**fields, generate=_given(**generate) or None)
        if ranked or max_actions is not None:
            body["ranked"] = _given(max_actions=max_actions)
        return Call("POST", f"{self._url}/sessions", self._read_session, body, "with_key")

    def get(self, session: SessionOrId) -> Call[SessionT]:
        return Call("GET", self._path(session), self._read_session)

    def delete(self, session: SessionOrId) -> Call[None]:
        return Call("DELETE", self._path(session), lambda _: None)

    def act(
        self, session: SessionOrId, action: object, version: int | None
    ) -> Call[Result[SessionT, EffectT]]:
        return self._keyed(session, "actions", self._models.result, version, action=action)

    def preview(self, session: SessionOrId, action: object) -> Call[Result[SessionT, EffectT]]:
        path = f"{self._path(session)}/preview"
        return Call("POST", path, _reader(self._models.result), {"action": action})

    def batch(
        self, session: SessionOrId, actions: Iterable[object], version: int | None
    ) -> Call[BatchResult[SessionT]]:
        return self._keyed(session, "batch", self._models.batch_result, version, actions=[*actions])

    def restart(self, session: SessionOrId, version: int | None) -> Call[Result[SessionT, EffectT]]:
        return self._keyed(session, "restart", self._models.result, version)

    def save(self, session: SessionOrId) -> Call[Json]:
        return Call("GET", f"{self._path(session)}/save", from_json)

    def load(
        self, session: SessionOrId, save: Json, version: int | None
    ) -> Call[Result[SessionT, EffectT]]:
        return self._keyed(session, "load", self._models.result, version, save=save)

    def fork(self, session: SessionOrId) -> Call[SessionT]:
        return Call("POST", f"{self._path(session)}/fork", self._read_session, {}, "with_key")

    def board(self, session: SessionOrId, format: str) -> Call[str]:
        return Call("GET", f"{self._path(session)}/board?format={quote(format)}", bytes.decode)

    def board_png(self, session: SessionOrId) -> Call[bytes]:
        return Call("GET", f"{self._path(session)}/board.png", bytes)

    def progress(self, session: SessionOrId) -> Call[Progress]:
        return Call("GET", f"{self._path(session)}/progress", _reader(Progress))

    def record(self, session: SessionOrId) -> Call[RankedRecord]:
        return Call("GET", f"{self._path(session)}/record", _reader(RankedRecord))

    def frames(
        self, session: SessionOrId, first: int, distances: bool
    ) -> Call[ReplayResult[StateT]]:
        query = urlencode({"first_frame": first, "distances": str(distances).lower()})
        path = f"{self._path(session)}/replay?{query}"
        return Call("GET", path, _reader(self._models.replay_result))

    def records(self, sessions: Iterable[SessionOrId]) -> Call[list[RankedRecord | Problem]]:
        read, body = _reader(self._models.records_result), {"session_ids": [*map(_id, sessions)]}
        return Call("POST", f"{self._url}/records", lambda data: read(data).records, body)

    def permissions(self, session: SessionOrId) -> Call[list[str]]:
        read = _reader(Permissions)
        return Call("GET", f"{self._path(session)}/permissions", lambda data: read(data).allowed)

    def share(self, session: SessionOrId) -> Call[str]:
        read = _reader(Share)
        return Call("POST", f"{self._path(session)}/share", lambda data: read(data).share_id)

    def revoke_share(self, session: SessionOrId) -> Call[None]:
        return Call("DELETE", f"{self._path(session)}/share", lambda _: None)

    def socket(self, session: SessionOrId) -> Socket:
        return Socket(f"{self._path(session)}/ws", self._read_frame)

    def events(self, session: SessionOrId) -> Call[SessionT]:
        return Call("GET", f"{self._path(session)}/events", self._read_session)

    @cached_property
    def _read_frame(self) -> Callable[[bytes], Any]:
        return partial(TypeAdapter(self._models.server_frame).validate_json, extra="allow")

    def hint(self, session: SessionOrId) -> Call[Hint[ActionT]]:
        return Call("GET", f"{self._path(session)}/hint", _reader(self._models.hint))

    def create_scorecard(self, generate: Json, **fields: object) -> Call[NewScorecard]:
        body = _given(**fields, generate=_given(**generate) or None)
        return Call("POST", f"{self._url}/scorecards", _reader(NewScorecard), body, "with_key")

    def scorecard(self, scorecard: NewScorecard | str) -> Call[Scorecard]:
        scorecard_id = quote(scorecard if isinstance(scorecard, str) else scorecard.id, safe="")
        return Call("GET", f"{self._url}/scorecards/{scorecard_id}", _reader(Scorecard))

    def steps(
        self, steps: Iterable[tuple[SessionOrId, object]]
    ) -> Call[list[Result[SessionT, EffectT] | Problem]]:
        body = {"steps": [{"session_id": _id(one), "action": action} for one, action in steps]}
        read = _reader(self._models.steps_result)
        return Call("POST", f"{self._url}/steps", lambda data: read(data).results, body, "never")

    def replay(
        self, actions: Iterable[object] | None, **fields: object
    ) -> Call[ReplayResult[StateT]]:
        body = _given(actions=None if actions is None else list(actions), **fields)
        return Call("POST", f"{self._url}/replay", _reader(self._models.replay_result), body)

    def check_levels(self, levels: Sequence[object], analysis: bool) -> Call[list[LevelCheck]]:
        read, path = _reader(CheckResult), f"{self._url}/levels/check"
        body = _given(levels=levels, analysis=analysis or None)
        return Call("POST", path, lambda data: read(data).levels, body)

    def _path(self, session: SessionOrId) -> str:
        place = "shared" if is_share_id(_id(session)) else "sessions"
        return f"{self._url}/{place}/{quote(_id(session), safe='')}"

    def _keyed(
        self,
        session: SessionOrId,
        route: str,
        answer: type[ModelT],
        version: int | None,
        **fields: object,
    ) -> Call[ModelT]:
        body = fields | _given(expected_version=version)
        return Call("POST", f"{self._path(session)}/{route}", _reader(answer), body, "with_key")


def _id(session: SessionOrId) -> str:
    return session if isinstance(session, str) else session.id


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _reader(model: type[ModelT]) -> Callable[[bytes], ModelT]:
    # Answers are open objects, so a field from a later release is kept rather than refused.
    return partial(model.model_validate_json, extra="allow")
