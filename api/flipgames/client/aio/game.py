"""One game's operations."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property, partial
from typing import Any, Generic, Literal, TypeVar, Unpack, cast
from urllib.parse import quote, urlencode
from uuid import UUID

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json

from flipgames.client.aio.live import ActionT, AsyncLive, EffectT, SessionT, watch
from flipgames.client.aio.sender import AsyncSender
from flipgames.client.calls import Call, T
from flipgames.client.exchange import Socket
from flipgames.contract.answers import (
    BatchResult,
    CheckResult,
    Contest,
    ContestList,
    ContestSummary,
    GameDescription,
    Hint,
    LevelCheck,
    NewContest,
    NewScorecard,
    OwnStanding,
    Permissions,
    PlayerEntries,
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
from flipgames.engine.dicts import Figures
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Difficulty
from flipgames.engine.permissions import Permission

StateT = TypeVar("StateT")
LevelT = TypeVar("LevelT")

ModelT = TypeVar("ModelT", bound=BaseModel)

SessionOrId = Session[Any, Any] | str
ContestOrId = NewContest | ContestSummary | str
PlayerId = str | int | UUID


class AsyncGameClient(Generic[SessionT, StateT, ActionT, EffectT, LevelT]):
    """One game's operations."""

    def __init__(self, game: AnyGame, sender: AsyncSender) -> None:
        self._url = game_path(game)
        self._models = api_models(game)
        # The caller names the session's class in the type parameters, which mypy cannot check.
        self._read_session = cast(Callable[[bytes], SessionT], _reader(self._models.session))
        self._sender = sender
        self._send = sender.send

    async def describe(self) -> GameDescription[LevelT, ActionT]:
        """The rules in brief, and the campaign."""
        return await self._send(Call("GET", self._url, _reader(self._models.description)))

    async def create(
        self,
        *,
        levels: Sequence[LevelT | Json] | None = None,
        save: Json | None = None,
        seed: int | None = None,
        difficulty: Difficulty | None = None,
        count: int | None = None,
        ranked: bool = False,
        max_actions: int | None = None,
        forbid: Sequence[Permission] | None = None,
        idempotency_key: str | None = None,
        **figures: Unpack[Figures],
    ) -> SessionT:
        """Start a session on the campaign, your `levels`, a `save`, or levels from a `seed`.

        Giving `max_actions` makes it ranked too. `figures`, such as `par`, go with a seed.
        """
        generate = _given(seed=seed, difficulty=difficulty, count=count, **figures) or None
        body = _given(levels=levels, save=save, forbid=forbid, generate=generate)
        if ranked or max_actions is not None:
            body["ranked"] = _given(max_actions=max_actions)
        path = f"{self._url}/sessions"
        return await self._send(
            Call("POST", path, self._read_session, body, "with_key", idempotency_key)
        )

    async def get(self, session: SessionOrId) -> SessionT:
        """The session as it is now."""
        return await self._send(Call("GET", self._path(session), self._read_session))

    async def delete(self, session: SessionOrId) -> None:
        """Remove the session."""
        await self._send(Call("DELETE", self._path(session), bytes))

    async def act(
        self,
        session: SessionOrId,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Result[SessionT, EffectT]:
        """Play an action."""
        answer = self._models.result
        return await self._change(
            session, "actions", answer, expected_version, idempotency_key, action=action
        )

    async def preview(
        self, session: SessionOrId, action: ActionT | str | Json
    ) -> Result[SessionT, EffectT]:
        """What an action would do."""
        path, read = f"{self._path(session)}/preview", _reader(self._models.result)
        return await self._send(Call("POST", path, read, {"action": action}))

    async def batch(
        self,
        session: SessionOrId,
        actions: Iterable[ActionT | str | Json],
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> BatchResult[SessionT]:
        """Play up to 1,000 actions as one change."""
        answer = self._models.batch_result
        return await self._change(
            session, "batch", answer, expected_version, idempotency_key, actions=[*actions]
        )

    async def restart(
        self,
        session: SessionOrId,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Result[SessionT, EffectT]:
        """Restart, as far back as the game's rules say."""
        return await self._change(
            session, "restart", self._models.result, expected_version, idempotency_key
        )

    def connect(self, session: SessionOrId) -> AsyncLive[SessionT, ActionT, EffectT]:
        """The session's WebSocket, which is the fastest way to play. Use it in a `with` block."""
        return AsyncLive(Socket(f"{self._path(session)}/ws", self._read_frame), self._sender)

    def watch(self, session: SessionOrId) -> AsyncIterator[SessionT]:
        """The session now and after each change, until it is gone. A slow reader may skip some."""
        return watch(Call("GET", f"{self._path(session)}/events", self._read_session), self._sender)

    async def save(self, session: SessionOrId) -> Json:
        """The run as plain JSON values, ready for `json.dump`."""
        save: Json = await self._get(session, "save", from_json)
        return save

    async def load(
        self,
        session: SessionOrId,
        save: Json,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Result[SessionT, EffectT]:
        """Replace the run with a save."""
        return await self._change(
            session, "load", self._models.result, expected_version, idempotency_key, save=save
        )

    async def fork(self, session: SessionOrId, *, idempotency_key: str | None = None) -> SessionT:
        """An independent session in the same state."""
        path = f"{self._path(session)}/fork"
        return await self._send(
            Call("POST", path, self._read_session, {}, "with_key", idempotency_key)
        )

    async def board(
        self, session: SessionOrId, format: Literal["text", "svg", "prompt"] = "text"
    ) -> str:
        """The board, drawn for a person, or as a prompt for a language model."""
        return await self._get(session, f"board?format={quote(format)}", bytes.decode)

    async def board_png(self, session: SessionOrId) -> bytes:
        """The board as a PNG file."""
        return await self._get(session, "board.png", bytes)

    async def progress(self, session: SessionOrId) -> Progress:
        """The run, level by level."""
        return await self._get(session, "progress", _reader(Progress))

    async def record(self, session: SessionOrId) -> RankedRecord:
        """What was played in a ranked session, and its score."""
        return await self._get(session, "record", _reader(RankedRecord))

    async def frames(
        self, session: SessionOrId, *, first_frame: int = 0, distances: bool = False
    ) -> ReplayResult[StateT]:
        """A replay of the session itself, with up to 1,000 frames."""
        query = urlencode({"first_frame": first_frame, "distances": str(distances).lower()})
        return await self._get(session, f"replay?{query}", _reader(self._models.replay_result))

    async def records(self, sessions: Iterable[SessionOrId]) -> list[RankedRecord | Problem]:
        """The records of up to 1,000 ranked sessions, in order."""
        read, body = _reader(self._models.records_result), {"session_ids": [*map(_id, sessions)]}
        return (await self._send(Call("POST", f"{self._url}/records", read, body))).records

    async def permissions(self, session: SessionOrId) -> list[str]:
        """Those of the words that `forbid` takes which this client would not be refused."""
        return (await self._get(session, "permissions", _reader(Permissions))).allowed

    async def share(self, session: SessionOrId) -> str:
        """A watch-only id, which stands for the session in the operations that only show it."""
        call = Call("POST", f"{self._path(session)}/share", _reader(Share))
        return (await self._send(call)).share_id

    async def revoke_share(self, session: SessionOrId) -> None:
        """End the watch-only id and its streams."""
        await self._send(Call("DELETE", f"{self._path(session)}/share", bytes))

    async def hint(self, session: SessionOrId) -> Hint[ActionT]:
        """A shortest way to clear the current level."""
        return await self._get(session, "hint", _reader(self._models.hint))

    async def create_scorecard(
        self,
        *,
        suite: str | None = None,
        levels: Sequence[LevelT | Json] | None = None,
        seed: int | None = None,
        difficulty: Difficulty | None = None,
        count: int | None = None,
        name: str | None = None,
        max_actions: int | None = None,
        forbid: Sequence[Permission] | None = None,
        idempotency_key: str | None = None,
        **figures: Unpack[Figures],
    ) -> NewScorecard:
        """A ranked session for each level of a `suite`, of your `levels`, or from a `seed`."""
        body = _given(suite=suite, levels=levels, name=name, max_actions=max_actions, forbid=forbid)
        if generate := _given(seed=seed, difficulty=difficulty, count=count, **figures):
            body["generate"] = generate
        path = f"{self._url}/scorecards"
        return await self._send(
            Call("POST", path, _reader(NewScorecard), body, "with_key", idempotency_key)
        )

    async def scorecard(self, scorecard: NewScorecard | str) -> Scorecard:
        """A scorecard's results so far."""
        path = f"{self._url}/scorecards/{_segment(scorecard)}"
        return await self._send(Call("GET", path, _reader(Scorecard)))

    async def create_contest(
        self,
        *,
        suite: str | None = None,
        levels: Sequence[LevelT | Json] | None = None,
        seed: int | None = None,
        difficulty: Difficulty | None = None,
        count: int | None = None,
        name: str | None = None,
        max_actions: int | None = None,
        opens_at: datetime | None = None,
        closes_at: datetime | None = None,
        open: bool | None = None,
        idempotency_key: str | None = None,
        **figures: Unpack[Figures],
    ) -> NewContest:
        """A contest on a `suite` or your `levels`, or else on generated levels.

        If those have no `seed`, the server picks a secret one.
        """
        generate = _given(seed=seed, difficulty=difficulty, count=count, **figures)
        terms = _given(
            name=name, max_actions=max_actions, opens_at=opens_at, closes_at=closes_at, open=open
        )
        body, path = _contest_levels(suite, levels, generate) | terms, f"{self._url}/contests"
        return await self._send(
            Call("POST", path, _reader(NewContest), body, "with_key", idempotency_key)
        )

    async def put_contest(
        self,
        contest: ContestOrId,
        *,
        suite: str | None = None,
        levels: Sequence[LevelT | Json] | None = None,
        seed: int | None = None,
        difficulty: Difficulty | None = None,
        count: int | None = None,
        name: str | None = None,
        max_actions: int | None = None,
        opens_at: datetime | None = None,
        closes_at: datetime | None = None,
        open: bool | None = None,
        **figures: Unpack[Figures],
    ) -> Contest[LevelT]:
        """Make or replace the contest of this id or date. Other levels remove its entries."""
        generate = _given(seed=seed, difficulty=difficulty, count=count, **figures)
        terms = _given(
            name=name, max_actions=max_actions, opens_at=opens_at, closes_at=closes_at, open=open
        )
        body = _contest_levels(suite, levels, generate) | terms
        return await self._send(
            Call("PUT", self._contest_path(contest), _reader(self._models.contest), body)
        )

    async def close_contest(
        self, contest: ContestOrId, at: datetime | None = None
    ) -> Contest[LevelT]:
        """Close a contest now, or at another time."""
        path, body = self._contest_path(contest), {"closes_at": at or "now"}
        return await self._send(Call("PATCH", path, _reader(self._models.contest), body))

    async def delete_contest(self, contest: ContestOrId) -> None:
        """Remove a contest and its standings."""
        await self._send(Call("DELETE", self._contest_path(contest), bytes))

    async def contests(self, *, cursor: str | None = None, limit: int | None = None) -> ContestList:
        """A page of the game's contests."""
        path = f"{self._url}/contests?{urlencode(_given(cursor=cursor, limit=limit))}"
        return await self._send(Call("GET", path, _reader(ContestList)))

    async def contest(
        self, contest: ContestOrId, *, cursor: str | None = None, limit: int | None = None
    ) -> Contest[LevelT]:
        """A page of a contest's standings. `"today"` and a past date name a daily contest."""
        path = f"{self._contest_path(contest)}?{urlencode(_given(cursor=cursor, limit=limit))}"
        return await self._send(Call("GET", path, _reader(self._models.contest)))

    async def enter(
        self,
        contest: ContestOrId,
        *,
        name: str | None = None,
        player: PlayerId | None = None,
        idempotency_key: str | None = None,
    ) -> SessionT:
        """A ranked session in a contest. The same `player` always gets the same one."""
        path, body = (
            f"{self._contest_path(contest)}/entries",
            _given(name=name) | _as_player(player),
        )
        return await self._send(
            Call("POST", path, self._read_session, body, "with_key", idempotency_key)
        )

    async def standing(self, session: SessionOrId) -> OwnStanding:
        """An entry's own rank."""
        return await self._get(session, "standing", _reader(OwnStanding))

    async def entries(
        self, player: PlayerId, *, cursor: str | None = None, limit: int | None = None
    ) -> PlayerEntries:
        """A page of a player's entries, the newest first."""
        query = urlencode(_given(cursor=cursor, limit=limit))
        return await self._send(
            Call(
                "GET",
                f"{self._url}/players/{_segment(str(player))}/entries?{query}",
                _reader(PlayerEntries),
            )
        )

    async def rename_entry(
        self,
        contest: ContestOrId,
        entry_id: str,
        name: str | None,
        *,
        player: PlayerId | None = None,
    ) -> OwnStanding:
        """Change an entry's name. Without the API key, give the `player` who made it."""
        path, body = self._entry_path(contest, entry_id), {"name": name} | _as_player(player)
        return await self._send(Call("PATCH", path, _reader(OwnStanding), body))

    async def entry_record(self, contest: ContestOrId, entry_id: str) -> RankedRecord:
        """The record of an entry in a contest that has closed."""
        return await self._send(
            Call("GET", self._entry_path(contest, entry_id), _reader(RankedRecord))
        )

    async def entry_replay(
        self, contest: ContestOrId, entry_id: str, *, first_frame: int = 0
    ) -> ReplayResult[StateT]:
        """The replay of an entry in a contest that has closed."""
        path = f"{self._entry_path(contest, entry_id)}/replay?first_frame={first_frame}"
        return await self._send(Call("GET", path, _reader(self._models.replay_result)))

    async def remove_entry(self, contest: ContestOrId, entry_id: str) -> None:
        """Take an entry out of the standings. It needs the server's API key."""
        await self._send(Call("DELETE", self._entry_path(contest, entry_id), bytes))

    async def steps(
        self, steps: Iterable[tuple[SessionOrId, ActionT | str | Json]]
    ) -> list[Result[SessionT, EffectT] | Problem]:
        """Play an action in each of up to 1,000 sessions.

        This route takes no idempotency key, so once the request is sent it is never repeated.
        """
        body = {"steps": [{"session_id": _id(one), "action": action} for one, action in steps]}
        call = Call("POST", f"{self._url}/steps", _reader(self._models.steps_result), body, "never")
        return (await self._send(call)).results

    async def replay(
        self,
        actions: Iterable[ActionT | str | Json] | None = None,
        *,
        levels: Sequence[LevelT | Json] | None = None,
        save: Json | None = None,
        frames: bool | None = None,
        first_frame: int | None = None,
        distances: bool | None = None,
    ) -> ReplayResult[StateT]:
        """Play a `save`, or actions from the start of the campaign or `levels`, with no session."""
        body = _given(actions=None if actions is None else [*actions], levels=levels, save=save)
        body |= _given(frames=frames, first_frame=first_frame, distances=distances)
        read = _reader(self._models.replay_result)
        return await self._send(Call("POST", f"{self._url}/replay", read, body))

    async def check_levels(
        self, levels: Sequence[LevelT | Json], *, analysis: bool = False
    ) -> list[LevelCheck]:
        """Whether each level can be solved, and its par."""
        body = _given(levels=levels, analysis=analysis or None)
        call = Call("POST", f"{self._url}/levels/check", _reader(CheckResult), body)
        return (await self._send(call)).levels

    @cached_property
    def _read_frame(self) -> Callable[[bytes], Any]:
        return partial(TypeAdapter(self._models.server_frame).validate_json, extra="allow")

    def _path(self, session: SessionOrId) -> str:
        place = "shared" if is_share_id(_id(session)) else "sessions"
        return f"{self._url}/{place}/{_segment(session)}"

    def _contest_path(self, contest: ContestOrId) -> str:
        return f"{self._url}/contests/{_segment(contest)}"

    def _entry_path(self, contest: ContestOrId, entry_id: str) -> str:
        return f"{self._contest_path(contest)}/entries/{_segment(entry_id)}"

    async def _get(self, session: SessionOrId, route: str, read: Callable[[bytes], T]) -> T:
        return await self._send(Call("GET", f"{self._path(session)}/{route}", read))

    async def _change(
        self,
        session: SessionOrId,
        route: str,
        answer: type[ModelT],
        version: int | None,
        idempotency_key: str | None,
        **fields: object,
    ) -> ModelT:
        path, body = f"{self._path(session)}/{route}", fields | _given(expected_version=version)
        return await self._send(
            Call("POST", path, _reader(answer), body, "with_key", idempotency_key)
        )


def _id(one: SessionOrId | ContestOrId | NewScorecard) -> str:
    return one if isinstance(one, str) else one.id


def _as_player(player: PlayerId | None) -> Json:
    return {} if player is None else {"player": str(player)}


def _segment(one: SessionOrId | ContestOrId | NewScorecard) -> str:
    """Its id as one part of a path, so that a slash in it cannot lead to another route."""
    return quote(_id(one), safe="")


def _contest_levels(suite: str | None, levels: object, generate: Json) -> Json:
    is_generated = generate or (suite is None and levels is None)
    return _given(suite=suite, levels=levels, generate=generate if is_generated else None)


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _reader(model: type[ModelT]) -> Callable[[bytes], ModelT]:
    # Answers are open objects, so a field from a later release is kept rather than refused.
    return partial(model.model_validate_json, extra="allow")
