"""The same operations as in `game.py`, as coroutines. A test holds the two alike."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Generic, Literal, Unpack

from flipgames.client.async_live import AsyncLive, watch
from flipgames.client.calls import AsyncSender
from flipgames.client.game_calls import (
    ActionT,
    EffectT,
    GameCalls,
    LevelT,
    SessionOrId,
    SessionT,
    StateT,
)
from flipgames.contract.answers import (
    BatchResult,
    GameDescription,
    Hint,
    LevelCheck,
    NewScorecard,
    Progress,
    RankedRecord,
    ReplayResult,
    Result,
    Scorecard,
)
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Difficulty, Figures
from flipgames.engine.permissions import Permission


class AsyncGameClient(Generic[SessionT, StateT, ActionT, EffectT, LevelT]):
    """One game's operations, to be awaited."""

    def __init__(self, game: AnyGame, sender: AsyncSender) -> None:
        self._calls = GameCalls[SessionT, StateT, ActionT, EffectT, LevelT](game)
        self._sender = sender
        self._send = sender.send

    async def describe(self) -> GameDescription[LevelT, ActionT]:
        """The rules in brief, and the campaign."""
        return await self._send(self._calls.describe())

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
        **figures: Unpack[Figures],
    ) -> SessionT:
        """Start a session on the campaign, your `levels`, a `save`, or levels from a `seed`.

        Giving `max_actions` makes it ranked too. `figures`, such as `par`, go with a seed.
        """
        generate = {"seed": seed, "difficulty": difficulty, "count": count, **figures}
        return await self._send(
            self._calls.create(
                generate, ranked, max_actions, levels=levels, save=save, forbid=forbid
            )
        )

    async def get(self, session: SessionOrId) -> SessionT:
        """The session as it is now."""
        return await self._send(self._calls.get(session))

    async def delete(self, session: SessionOrId) -> None:
        """Remove the session."""
        await self._send(self._calls.delete(session))

    async def act(
        self,
        session: SessionOrId,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
    ) -> Result[SessionT, EffectT]:
        """Play an action."""
        return await self._send(self._calls.act(session, action, expected_version))

    async def preview(
        self, session: SessionOrId, action: ActionT | str | Json
    ) -> Result[SessionT, EffectT]:
        """What an action would do."""
        return await self._send(self._calls.preview(session, action))

    async def batch(
        self,
        session: SessionOrId,
        actions: Iterable[ActionT | str | Json],
        *,
        expected_version: int | None = None,
    ) -> BatchResult[SessionT]:
        """Play up to 1,000 actions as one change."""
        return await self._send(self._calls.batch(session, actions, expected_version))

    async def restart(
        self, session: SessionOrId, *, expected_version: int | None = None
    ) -> Result[SessionT, EffectT]:
        """Restart, as far back as the game's rules say."""
        return await self._send(self._calls.restart(session, expected_version))

    def connect(self, session: SessionOrId) -> AsyncLive[SessionT, ActionT, EffectT]:
        """The session's WebSocket, which is the fastest way to play. Use it in a `with` block."""
        return AsyncLive(self._calls.socket(session), self._sender)

    def watch(self, session: SessionOrId) -> AsyncIterator[SessionT]:
        """The session now and after each change, until it is gone. A slow reader may skip some."""
        return watch(self._calls.events(session), self._sender)

    async def save(self, session: SessionOrId) -> Json:
        """The run as plain JSON values, ready for `json.dump`."""
        return await self._send(self._calls.save(session))

    async def load(
        self, session: SessionOrId, save: Json, *, expected_version: int | None = None
    ) -> Result[SessionT, EffectT]:
        """Replace the run with a save."""
        return await self._send(self._calls.load(session, save, expected_version))

    async def fork(self, session: SessionOrId) -> SessionT:
        """An independent session in the same state."""
        return await self._send(self._calls.fork(session))

    async def board(
        self, session: SessionOrId, format: Literal["text", "svg", "prompt"] = "text"
    ) -> str:
        """The board, drawn for a person, or as a prompt for a language model."""
        return await self._send(self._calls.board(session, format))

    async def board_png(self, session: SessionOrId) -> bytes:
        """The board as a PNG file."""
        return await self._send(self._calls.board_png(session))

    async def progress(self, session: SessionOrId) -> Progress:
        """The run, level by level."""
        return await self._send(self._calls.progress(session))

    async def record(self, session: SessionOrId) -> RankedRecord:
        """What was played in a ranked session, and its score."""
        return await self._send(self._calls.record(session))

    async def frames(
        self, session: SessionOrId, *, first_frame: int = 0, distances: bool = False
    ) -> ReplayResult[StateT]:
        """A replay of the session itself, with up to 1,000 frames."""
        return await self._send(self._calls.frames(session, first_frame, distances))

    async def records(self, sessions: Iterable[SessionOrId]) -> list[RankedRecord | Problem]:
        """The records of up to 1,000 ranked sessions, in order."""
        return await self._send(self._calls.records(sessions))

    async def permissions(self, session: SessionOrId) -> list[str]:
        """Those of the words that `forbid` takes which this client would not be refused."""
        return await self._send(self._calls.permissions(session))

    async def share(self, session: SessionOrId) -> str:
        """A watch-only id, which stands for the session in the operations that only show it."""
        return await self._send(self._calls.share(session))

    async def revoke_share(self, session: SessionOrId) -> None:
        """End the watch-only id and its streams."""
        await self._send(self._calls.revoke_share(session))

    async def hint(self, session: SessionOrId) -> Hint[ActionT]:
        """A shortest way to clear the current level."""
        return await self._send(self._calls.hint(session))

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
        **figures: Unpack[Figures],
    ) -> NewScorecard:
        """A ranked session for each level of a `suite`, of your `levels`, or from a `seed`."""
        generate = {"seed": seed, "difficulty": difficulty, "count": count, **figures}
        call = self._calls.create_scorecard(
            generate, suite=suite, levels=levels, name=name, max_actions=max_actions, forbid=forbid
        )
        return await self._send(call)

    async def scorecard(self, scorecard: NewScorecard | str) -> Scorecard:
        """A scorecard's results so far."""
        return await self._send(self._calls.scorecard(scorecard))

    async def steps(
        self, steps: Iterable[tuple[SessionOrId, ActionT | str | Json]]
    ) -> list[Result[SessionT, EffectT] | Problem]:
        """Play an action in each of up to 1,000 sessions.

        This route takes no idempotency key, so once the request is sent it is never repeated.
        """
        return await self._send(self._calls.steps(steps))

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
        call = self._calls.replay(
            actions,
            levels=levels,
            save=save,
            frames=frames,
            first_frame=first_frame,
            distances=distances,
        )
        return await self._send(call)

    async def check_levels(
        self, levels: Sequence[LevelT | Json], *, analysis: bool = False
    ) -> list[LevelCheck]:
        """Whether each level can be solved, and its par."""
        return await self._send(self._calls.check_levels(levels, analysis))
