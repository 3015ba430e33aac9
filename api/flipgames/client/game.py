"""The blocking operations. Each is spelt out, so that `help` and editors show its types."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, Literal, Unpack

from flipgames.client.calls import Sender
from flipgames.client.game_calls import (
    ActionT,
    EffectT,
    GameCalls,
    LevelT,
    SessionOrId,
    SessionT,
    StateT,
)
from flipgames.client.live import Live, watch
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


class GameClient(Generic[SessionT, StateT, ActionT, EffectT, LevelT]):
    """One game's operations."""

    def __init__(self, game: AnyGame, sender: Sender) -> None:
        self._calls = GameCalls[SessionT, StateT, ActionT, EffectT, LevelT](game)
        self._sender = sender
        self._send = sender.send

    def describe(self) -> GameDescription[LevelT, ActionT]:
        """The rules in brief, and the campaign."""
        return self._send(self._calls.describe())

    def create(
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
        return self._send(
            self._calls.create(
                generate, ranked, max_actions, levels=levels, save=save, forbid=forbid
            )
        )

    def get(self, session: SessionOrId) -> SessionT:
        """The session as it is now."""
        return self._send(self._calls.get(session))

    def delete(self, session: SessionOrId) -> None:
        """Remove the session."""
        self._send(self._calls.delete(session))

    def act(
        self,
        session: SessionOrId,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
    ) -> Result[SessionT, EffectT]:
        """Play an action."""
        return self._send(self._calls.act(session, action, expected_version))

    def preview(
        self, session: SessionOrId, action: ActionT | str | Json
    ) -> Result[SessionT, EffectT]:
        """What an action would do."""
        return self._send(self._calls.preview(session, action))

    def batch(
        self,
        session: SessionOrId,
        actions: Iterable[ActionT | str | Json],
        *,
        expected_version: int | None = None,
    ) -> BatchResult[SessionT]:
        """Play up to 1,000 actions as one change."""
        return self._send(self._calls.batch(session, actions, expected_version))

    def restart(
        self, session: SessionOrId, *, expected_version: int | None = None
    ) -> Result[SessionT, EffectT]:
        """Restart, as far back as the game's rules say."""
        return self._send(self._calls.restart(session, expected_version))

    def connect(self, session: SessionOrId) -> Live[SessionT, ActionT, EffectT]:
        """The session's WebSocket, which is the fastest way to play. Use it in a `with` block."""
        return Live(self._calls.socket(session), self._sender)

    def watch(self, session: SessionOrId) -> Iterator[SessionT]:
        """The session now and after each change, until it is gone. A slow reader may skip some."""
        return watch(self._calls.events(session), self._sender)

    def save(self, session: SessionOrId) -> Json:
        """The run as plain JSON values, ready for `json.dump`."""
        return self._send(self._calls.save(session))

    def load(
        self, session: SessionOrId, save: Json, *, expected_version: int | None = None
    ) -> Result[SessionT, EffectT]:
        """Replace the run with a save."""
        return self._send(self._calls.load(session, save, expected_version))

    def fork(self, session: SessionOrId) -> SessionT:
        """An independent session in the same state."""
        return self._send(self._calls.fork(session))

    def board(self, session: SessionOrId, format: Literal["text", "svg", "prompt"] = "text") -> str:
        """The board, drawn for a person, or as a prompt for a language model."""
        return self._send(self._calls.board(session, format))

    def board_png(self, session: SessionOrId) -> bytes:
        """The board as a PNG file."""
        return self._send(self._calls.board_png(session))

    def progress(self, session: SessionOrId) -> Progress:
        """The run, level by level."""
        return self._send(self._calls.progress(session))

    def record(self, session: SessionOrId) -> RankedRecord:
        """What was played in a ranked session, and its score."""
        return self._send(self._calls.record(session))

    def frames(
        self, session: SessionOrId, *, first_frame: int = 0, distances: bool = False
    ) -> ReplayResult[StateT]:
        """A replay of the session itself, with up to 1,000 frames."""
        return self._send(self._calls.frames(session, first_frame, distances))

    def records(self, sessions: Iterable[SessionOrId]) -> list[RankedRecord | Problem]:
        """The records of up to 1,000 ranked sessions, in order."""
        return self._send(self._calls.records(sessions))

    def permissions(self, session: SessionOrId) -> list[str]:
        """Those of the words that `forbid` takes which this client would not be refused."""
        return self._send(self._calls.permissions(session))

    def share(self, session: SessionOrId) -> str:
        """A watch-only id, which stands for the session in the operations that only show it."""
        return self._send(self._calls.share(session))

    def revoke_share(self, session: SessionOrId) -> None:
        """End the watch-only id and its streams."""
        self._send(self._calls.revoke_share(session))

    def hint(self, session: SessionOrId) -> Hint[ActionT]:
        """A shortest way to clear the current level."""
        return self._send(self._calls.hint(session))

    def create_scorecard(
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
        return self._send(call)

    def scorecard(self, scorecard: NewScorecard | str) -> Scorecard:
        """A scorecard's results so far."""
        return self._send(self._calls.scorecard(scorecard))

    def steps(
        self, steps: Iterable[tuple[SessionOrId, ActionT | str | Json]]
    ) -> list[Result[SessionT, EffectT] | Problem]:
        """Play an action in each of up to 1,000 sessions.

        This route takes no idempotency key, so once the request is sent it is never repeated.
        """
        return self._send(self._calls.steps(steps))

    def replay(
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
        return self._send(call)

    def check_levels(
        self, levels: Sequence[LevelT | Json], *, analysis: bool = False
    ) -> list[LevelCheck]:
        """Whether each level can be solved, and its par."""
        return self._send(self._calls.check_levels(levels, analysis))
