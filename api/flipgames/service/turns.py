"""What each kind of request does to a run. All of it is pure."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

from flipgames.contract.dicts import BatchResultDict, OutcomeDict, ResultDict, SessionDict
from flipgames.engine.game import AnyGame, Outcome, Run
from flipgames.engine.runs import RESTART, play
from flipgames.engine.value import Value
from flipgames.service import views
from flipgames.stores.base import Appended, Edit, Replaced

AnswerT = TypeVar("AnswerT", bound=Mapping[str, object], covariant=True)


class Turn(Protocol[AnswerT]):
    """What one request did to a run."""

    @property
    def run(self) -> Run: ...
    @property
    def edit(self) -> Edit: ...
    @property
    def changed(self) -> bool: ...
    @property
    def outcomes(self) -> Sequence[Outcome]: ...

    def trail(self, game: AnyGame, before: Run) -> list[Run]:
        """The run after each action."""

    def answer(self, session: SessionDict) -> AnswerT: ...


Play = Callable[[AnyGame, Run], Turn[AnswerT]]


class SingleTurn(Value):
    """An action, a restart or a load."""

    run: Run
    edit: Edit
    changed: bool
    outcome: Outcome
    message: str
    effect: Mapping[str, object] | None = None

    @property
    def outcomes(self) -> Sequence[Outcome]:
        return (self.outcome,)

    def trail(self, game: AnyGame, before: Run) -> list[Run]:
        return [self.run]

    def answer(self, session: SessionDict) -> ResultDict:
        return {
            "outcome": self.outcome,
            "changed": self.changed,
            "message": self.message,
            "effect": self.effect,
            "session": session,
        }


class BatchTurn(Value):
    run: Run
    edit: Edit
    changed: bool
    outcomes: Sequence[Outcome]
    shown_outcomes: list[OutcomeDict]
    values: Sequence[object]

    def trail(self, game: AnyGame, before: Run) -> list[Run]:
        """Only ranked play needs this, so it is worked out again and not kept."""
        runs = [before]
        for action in map(game.read_action, self.values):
            runs.append(game.reduce(runs[-1], action)[0])
        return runs[1:]

    def answer(self, session: SessionDict) -> BatchResultDict:
        return {"outcomes": self.shown_outcomes, "session": session}


def act(value: object, game: AnyGame, run: Run) -> SingleTurn:
    action = game.read_action(value)
    after, outcome = game.reduce(run, action)
    message, effect = game.narrate(run, action, after, outcome)
    changed = after is not run
    edit = Appended((action,) if action and changed else ())
    return SingleTurn(after, edit, changed, outcome, message, effect)


def batch(values: Sequence[object], game: AnyGame, run: Run) -> BatchTurn:
    after, outcomes, changes = play(game, run, values)
    shown = views.outcomes(game, outcomes)
    return BatchTurn(after, Appended(changes), bool(changes), outcomes, shown, values)


def restart(game: AnyGame, run: Run) -> SingleTurn:
    return SingleTurn(game.restart(run), Appended((RESTART,)), True, "restarted", "Restarted.")


def load(saved: Run, game: AnyGame, run: Run) -> SingleTurn:
    return SingleTurn(saved, Replaced(), True, "loaded", "The save is loaded.")
