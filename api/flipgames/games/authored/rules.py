"""What every authored game gets around its own moves: levels in order, undo and restart."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from flipgames.engine.game import Status
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.engine.value import Value

UNDO, NEXT_LEVEL = "undo", "next-level"

# Moves stop only when both are reached. With the limits on the length of an action and of a level,
# this keeps every save small enough to load.
MAX_MOVES_IN_RUN = 30_000
MAX_MOVES_IN_LEVEL = 200
MAX_ACTION_LENGTH = 32
MAX_LEVEL_BYTES = 16 * 1024

# A move may have no inverse, and keeping every position would take too much memory. So a run keeps
# one position in this many, and undo plays forward from there.
_SPACING = 16
_MOVES_IN_A_NOTE = 200

_Change = Literal["moved", "solved", "completed", "lost", "undone", "next_level"]
_NoOp = Literal[
    "illegal_action", "nothing_to_undo", "not_solved", "unknown_action", "frozen", "limit_reached"
]
Outcome = Literal[_Change, _NoOp]
OUTCOMES: dict[Outcome, bool] = {name: name in get_args(_Change) for name in get_args(Outcome)}
_AFTER_A_MOVE: dict[Status, Outcome] = {
    "playing": "moved",
    "solved": "solved",
    "completed": "completed",
    "deadlocked": "lost",
}


class Stage(Value):
    """A level. It is kept as JSON, whose size is known, and read when a run enters it."""

    name: str | None
    par: int | None
    json: bytes


class Run(Value):
    pack: Pack[Stage]
    history: History
    level: int
    status: Status
    moves_by_level: tuple[int, ...]
    marks: tuple[State, ...]
    """This level's position after 0 moves, after `_SPACING` moves, and so on."""
    recent: tuple[State, ...]
    """The last few positions, ending with the current one."""

    @property
    def stage(self) -> Stage:
        return self.pack.levels[self.level - 1]

    @property
    def state(self) -> State:
        return self.recent[-1]

    @property
    def moves(self) -> int:
        return self.moves_by_level[-1]

    @property
    def kept_positions(self) -> tuple[tuple[State, ...], ...]:
        return self.marks, self.recent


class Rules:
    def __init__(
        self, puzzle: Puzzle[Any, Any], level_model: type[Level], view: type[State] | None
    ) -> None:
        self.puzzle = puzzle
        self._view_model = view
        self._level_model = level_model
        self._places = {action: place for place, action in enumerate(puzzle.actions)}

    def start(self, pack: Pack[Stage]) -> Run:
        return self._enter(pack, History(), ())

    def restart(self, run: Run) -> Run:
        history, moves, first = run.history.drop(run.moves), run.moves_by_level[:-1], run.marks[:1]
        return Run(run.pack, history, run.level, "playing", (*moves, 0), first, first)

    def seen(self, state: State) -> State:
        if not self._view_model:
            return state
        # A subclass could carry more fields than players are promised.
        if type(view := self.puzzle.view(state)) is not self._view_model:
            raise TypeError(f"view must give a {self._view_model.__name__}")
        return view

    def _can_undo(self, run: Run) -> bool:
        """With a secret, taking a move back would be a way to try it for free."""
        return bool(run.moves) and not self._view_model

    def moves_in(self, state: State) -> list[str]:
        """The author's legal actions, in the order of `actions` even if they came as a set."""
        legal = set(self.puzzle.legal_actions(self.seen(state)))
        if unlisted := legal - self._places.keys():
            raise ValueError(f"legal_actions gave {unlisted.pop()!r}, which is not in actions")
        return sorted(legal, key=self._places.__getitem__)

    def legal_actions(self, run: Run) -> list[str]:
        if run.status == "completed":
            return []
        legal = self.moves_in(run.state) if run.status == "playing" and not _at_limit(run) else []
        return legal + [UNDO] * self._can_undo(run) + [NEXT_LEVEL] * (run.status == "solved")

    def reduce(self, run: Run, action: str | None) -> tuple[Run, Outcome]:
        try:
            return self._reduce(run, action)
        except Exception as error:
            moves = [*run.history, str(action)][-run.moves - 1 :]
            self.note_on(error, f"level {run.level}", moves)
            raise

    def note_on(self, error: Exception, place: str, moves: Sequence[str]) -> None:
        """Add what the author needs to meet the error again."""
        last = ", ".join(moves[-_MOVES_IN_A_NOTE:])
        error.add_note(f"In {place} of {self.puzzle.id}, at move {len(moves):,} of: {last}")

    def _reduce(self, run: Run, action: str | None) -> tuple[Run, Outcome]:
        if run.status == "completed":
            return run, "frozen"
        if action is None:
            return run, "unknown_action"
        if action == UNDO:
            if self._can_undo(run):
                return self._undo(run), "undone"
            return run, "illegal_action" if self._view_model else "nothing_to_undo"
        if action == NEXT_LEVEL:
            if run.status != "solved":
                return run, "not_solved"
            return self._enter(run.pack, run.history.push(action), run.moves_by_level), "next_level"
        if run.status != "playing" or action not in self.puzzle.legal_actions(self.seen(run.state)):
            return run, "illegal_action"
        if _at_limit(run):
            return run, "limit_reached"
        after = self._move(run, action)
        return after, _AFTER_A_MOVE[after.status]

    def _enter(self, pack: Pack[Stage], history: History, earlier: tuple[int, ...]) -> Run:
        level = self._level_model.model_validate_json(pack.levels[len(earlier)].json)
        first = (self.puzzle.start(level),)
        return Run(pack, history, len(earlier) + 1, "playing", (*earlier, 0), first, first)

    def _move(self, run: Run, action: str) -> Run:
        state, moves = self.puzzle.step(run.state, action), run.moves + 1
        return Run(
            run.pack,
            run.history.push(action),
            run.level,
            self._status(state, is_last_level=run.level == len(run.pack.levels)),
            (*run.moves_by_level[:-1], moves),
            run.marks if moves % _SPACING else (*run.marks, state),
            (*run.recent[1 - _SPACING :], state),
        )

    def _status(self, state: State, is_last_level: bool) -> Status:
        match status := self.puzzle.status(state):
            case "playing":
                return "playing"
            case "won":
                return "completed" if is_last_level else "solved"
            case "lost":
                return "deadlocked"
        raise ValueError(f"status gave {status!r}, and not playing, won or lost")

    def _undo(self, run: Run) -> Run:
        history, moves = run.history.drop(1), run.moves - 1
        marks, recent = run.marks[: moves // _SPACING + 1], run.recent[:-1]
        if not recent:
            recent = marks[-1:]
            for later in reversed(range(moves % _SPACING)):
                recent += (self.puzzle.step(recent[-1], history.drop(later).last),)
        by_level = (*run.moves_by_level[:-1], moves)
        return Run(run.pack, history, run.level, "playing", by_level, marks, recent)


def _at_limit(run: Run) -> bool:
    return run.moves >= MAX_MOVES_IN_LEVEL and sum(run.moves_by_level) >= MAX_MOVES_IN_RUN
