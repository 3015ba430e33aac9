"""One game's operations, each written once as the call that it makes."""

from collections.abc import Callable, Coroutine, Iterable, Sequence
from functools import partial, wraps
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar, overload
from urllib.parse import quote

from pydantic_core import from_json

from flipgames.client.calls import Call
from flipgames.contract.answers import (
    BatchResult,
    CheckResult,
    GameDescription,
    Hint,
    LevelCheck,
    ReplayResult,
    Result,
    Session,
)
from flipgames.contract.api_models import api_models
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Difficulty

P = ParamSpec("P")
T = TypeVar("T")
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")
LevelT = TypeVar("LevelT")

SessionOrId = Session[Any, Any] | str


class Blocking:
    """Marks a game client whose operations return their answers."""


class Awaiting:
    """Marks a game client whose operations must be awaited."""


class _Operation(Generic[P, T]):
    """Turns a method that describes a call into one that makes it, in its client's manner."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, game: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, game: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, game: Any, owner: type) -> Any:
        if game is None:
            return self._describe
        describe = self._describe.__get__(game)

        @wraps(describe)
        def operation(*args: Any, **kwargs: Any) -> Any:
            return game._send(describe(*args, **kwargs))

        return operation


class _Game(Generic[StateT, ActionT, EffectT, LevelT]):
    def __init__(self, game: AnyGame, send: Callable[[Call[Any]], Any]) -> None:
        self._url = f"/v1/games/{game.id}"
        self._models = api_models(game)
        self._send = send

    @_Operation
    def describe(self) -> Call[GameDescription[LevelT, ActionT]]:
        """The rules in brief, and the campaign."""
        return Call("GET", self._url, _reader(self._models.description))

    @_Operation
    def create(
        self,
        *,
        levels: Sequence[LevelT | Json] | None = None,
        save: Json | None = None,
        seed: int | None = None,
        difficulty: Difficulty | None = None,
        count: int | None = None,
    ) -> Call[Session[StateT, ActionT]]:
        """Start a session on the campaign, your `levels`, a `save`, or levels from a `seed`."""
        generate = _given(seed=seed, difficulty=difficulty, count=count) or None
        body = _given(levels=levels, save=save, generate=generate)
        return Call(
            "POST", f"{self._url}/sessions", _reader(self._models.session), body, "with_key"
        )

    @_Operation
    def get(self, session: SessionOrId) -> Call[Session[StateT, ActionT]]:
        """The session as it is now."""
        return Call("GET", self._path(session), _reader(self._models.session))

    @_Operation
    def delete(self, session: SessionOrId) -> Call[None]:
        """Remove the session."""
        return Call("DELETE", self._path(session), lambda _: None)

    @_Operation
    def act(
        self,
        session: SessionOrId,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
    ) -> Call[Result[Session[StateT, ActionT], EffectT]]:
        """Play an action."""
        return self._change(
            session, "actions", self._models.result, expected_version, action=action
        )

    @_Operation
    def preview(
        self, session: SessionOrId, action: ActionT | str | Json
    ) -> Call[Result[Session[StateT, ActionT], EffectT]]:
        """What an action would do."""
        path = f"{self._path(session)}/preview"
        return Call("POST", path, _reader(self._models.result), {"action": action})

    @_Operation
    def batch(
        self,
        session: SessionOrId,
        actions: Iterable[ActionT | str | Json],
        *,
        expected_version: int | None = None,
    ) -> Call[BatchResult[Session[StateT, ActionT]]]:
        """Play up to 1,000 actions as one change."""
        answer = self._models.batch_result
        return self._change(session, "batch", answer, expected_version, actions=list(actions))

    @_Operation
    def restart(
        self, session: SessionOrId, *, expected_version: int | None = None
    ) -> Call[Result[Session[StateT, ActionT], EffectT]]:
        """Restart, as far back as the game's rules say."""
        return self._change(session, "restart", self._models.result, expected_version)

    @_Operation
    def save(self, session: SessionOrId) -> Call[Json]:
        """The run as plain JSON values, ready for `json.dump`."""
        return Call("GET", f"{self._path(session)}/save", from_json)

    @_Operation
    def load(
        self, session: SessionOrId, save: Json, *, expected_version: int | None = None
    ) -> Call[Result[Session[StateT, ActionT], EffectT]]:
        """Replace the run with a save."""
        return self._change(session, "load", self._models.result, expected_version, save=save)

    @_Operation
    def fork(self, session: SessionOrId) -> Call[Session[StateT, ActionT]]:
        """An independent session in the same state."""
        return self._change(session, "fork", self._models.session, None)

    @_Operation
    def board(self, session: SessionOrId, format: Literal["text", "svg"] = "text") -> Call[str]:
        """The board, drawn for a person."""
        return Call("GET", f"{self._path(session)}/board?format={quote(format)}", bytes.decode)

    @_Operation
    def hint(self, session: SessionOrId) -> Call[Hint[ActionT]]:
        """A shortest way to clear the current level."""
        return Call("GET", f"{self._path(session)}/hint", _reader(self._models.hint))

    @_Operation
    def steps(
        self, steps: Iterable[tuple[SessionOrId, ActionT | str | Json]]
    ) -> Call[list[Result[Session[StateT, ActionT], EffectT] | Problem]]:
        """Play an action in each of up to 1,000 sessions.

        This route takes no idempotency key, so once the request is sent it is never repeated.
        """
        body = {"steps": [{"session_id": _id(one), "action": action} for one, action in steps]}
        read = _reader(self._models.steps_result)
        return Call("POST", f"{self._url}/steps", lambda data: read(data).results, body, "never")

    @_Operation
    def replay(
        self,
        actions: Iterable[ActionT | str | Json],
        *,
        levels: Sequence[LevelT | Json] | None = None,
    ) -> Call[ReplayResult[StateT]]:
        """Play actions from the start of the campaign or of `levels`, with no session."""
        body = _given(actions=list(actions), levels=levels)
        return Call("POST", f"{self._url}/replay", _reader(self._models.replay_result), body)

    @_Operation
    def check_levels(self, levels: Sequence[LevelT | Json]) -> Call[list[LevelCheck]]:
        """Whether each level can be solved, and its par."""
        read, path = _reader(CheckResult), f"{self._url}/levels/check"
        return Call("POST", path, lambda data: read(data).levels, {"levels": levels})

    def _path(self, session: SessionOrId) -> str:
        return f"{self._url}/sessions/{quote(_id(session), safe='')}"

    def _change(
        self, session: SessionOrId, route: str, answer: Any, version: int | None, **fields: object
    ) -> Call[Any]:
        body = fields | _given(expected_version=version)
        return Call("POST", f"{self._path(session)}/{route}", _reader(answer), body, "with_key")


class GameClient(_Game[StateT, ActionT, EffectT, LevelT], Blocking):
    """One game's operations."""


class AsyncGameClient(_Game[StateT, ActionT, EffectT, LevelT], Awaiting):
    """One game's operations, to be awaited."""


def _id(session: SessionOrId) -> str:
    return session if isinstance(session, str) else session.id


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _reader(model: Any) -> Callable[[bytes], Any]:
    # Answers are open objects, so a field from a later release is kept rather than refused.
    return partial(model.model_validate_json, extra="allow")
