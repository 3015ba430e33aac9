"""What every authored game gets around its own moves: levels in order, undo and restart."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, Literal, get_args

from flipgames.engine.actions import Illegal
from flipgames.engine.game import Status
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.value import Value, replace
from flipgames.games.authored.actions import NEXT_LEVEL, UNDO, Typed, actions_of
from flipgames.games.authored.definition import overrides, takes_random, view_model

# Moves stop only when both are reached. With the limits on the length of an action and of a level,
# this keeps every save small enough to load.
MAX_MOVES_IN_RUN = 30_000
MAX_MOVES_IN_LEVEL = 200
MAX_LEVEL_BYTES = 16 * 1024
# Typed actions may be long, so they also stop when both of these are reached.
_MAX_TEXT_IN_RUN = 1_500_000
_MAX_TEXT_IN_LEVEL = 4_000

_MAX_SCORE = 1e100
_MAX_DEALS = 100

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
    chance_seed: int = 0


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
    chance: str = ""
    """A digest of the level's seed and of its moves so far, from which the next draws follow."""
    history_bytes: int = 0
    earlier_bytes: int = 0
    """The part of `history_bytes` that the levels before this one took."""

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
    def __init__(self, puzzle: Puzzle[Any, Any]) -> None:
        self.puzzle = puzzle
        self.actions = actions_of(puzzle)
        self.is_typed = isinstance(self.actions, Typed)
        self.lists_actions = not self.is_typed or overrides(puzzle, "legal_actions")
        self.view_model = view_model(puzzle)
        self.has_score = overrides(puzzle, "score")
        self.start_draws, self.step_draws = takes_random(puzzle.start), takes_random(puzzle.step)
        self.has_chance = self.start_draws or self.step_draws
        self.has_secrets = self.has_chance or bool(self.view_model)
        self.level_model: type[Level]  # It checks levels with these rules, so it is set later.

    def start(self, pack: Pack[Stage]) -> Run:
        return self._enter(pack, History(), (), 0)

    def opening(self, level: Level) -> State:
        if not self.start_draws:
            return self.puzzle.start(level)  # type: ignore[no-any-return]
        random = SeededRandom(f"start {chance_seed_of(level)}")
        # A shuffle that happens to come out solved is dealt again.
        for _ in range(_MAX_DEALS):
            state: State = self.puzzle.start(level, random=random)
            if self.puzzle.status(state) == "playing":
                break
        return state

    def restart(self, run: Run) -> Run:
        return replace(
            run,
            history=run.history.drop(run.moves),
            status="playing",
            moves_by_level=(*run.moves_by_level[:-1], 0),
            marks=run.marks[:1],
            recent=run.marks[:1],
            chance="",
            history_bytes=run.earlier_bytes,
        )

    def seen(self, state: State) -> State:
        if not self.view_model:
            return state
        # A subclass could carry more fields than players are promised.
        if type(view := self.puzzle.view(state)) is not self.view_model:
            raise TypeError(f"view must give a {self.view_model.__name__}")
        return view

    def score(self, run: Run) -> float:
        score = float(self.puzzle.score(run.state))
        if not abs(score) <= _MAX_SCORE:
            raise ValueError(f"score must give a number from -{_MAX_SCORE} to {_MAX_SCORE}")
        return score

    def _can_undo(self, run: Run) -> bool:
        """With a secret, taking a move back would be a way to try it for free."""
        return bool(run.moves) and not self.has_secrets

    def moves_in(self, state: State) -> list[str]:
        return self.actions.in_order(self.puzzle.legal_actions(self.seen(state)))

    def legal_actions(self, run: Run) -> list[str]:
        # A list of only `undo` would pass for all that can be played.
        if run.status == "completed" or (run.status == "playing" and not self.lists_actions):
            return []
        legal = self.moves_in(run.state) if run.status == "playing" and not _at_limit(run) else []
        return legal + [UNDO] * self._can_undo(run) + [NEXT_LEVEL] * (run.status == "solved")

    def allows(self, state: State, action: str) -> bool:
        if not self.lists_actions:
            return True
        return self.actions.for_author(action) in self.puzzle.legal_actions(self.seen(state))

    def step(self, state: State, action: str, chance: str = "") -> State:
        """It raises the author's `Illegal`."""
        draws = {"random": SeededRandom(chance)} if self.step_draws else {}
        return self.puzzle.step(state, self.actions.for_author(action), **draws)  # type: ignore[no-any-return]

    def objection(self, run: Run, action: str) -> str | None:
        """The author's words against a refused action. Steps are pure, so it asks again."""
        try:
            if action != UNDO and run.status == "playing" and self.allows(run.state, action):
                self._move(run, action)
        except Illegal as objection:
            return str(objection)
        return None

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
            return run, "illegal_action" if self.has_secrets else "nothing_to_undo"
        if action == NEXT_LEVEL:
            if run.status != "solved":
                return run, "not_solved"
            history = run.history.push(action)
            after = self._enter(run.pack, history, run.moves_by_level, run.history_bytes)
            return after, "next_level"
        if run.status != "playing" or not self.allows(run.state, action):
            return run, "illegal_action"
        if _at_limit(run):
            return run, "limit_reached"
        try:
            after = self._move(run, action)
        except Illegal:
            return run, "illegal_action"
        return after, _AFTER_A_MOVE[after.status]

    def _enter(
        self, pack: Pack[Stage], history: History, earlier: tuple[int, ...], size: int
    ) -> Run:
        level = self.level_model.model_validate_json(pack.levels[len(earlier)].json)
        first, moves = (self.opening(level),), (*earlier, 0)
        return Run(pack, history, len(moves), "playing", moves, first, first, "", size, size)

    def _move(self, run: Run, action: str) -> Run:
        chance, moves = "", run.moves + 1
        if self.step_draws:
            chance = sha256(f"{run.chance or run.stage.chance_seed} {action}".encode()).hexdigest()
        state = self.step(run.state, action, chance)
        return Run(
            run.pack,
            run.history.push(action),
            run.level,
            self._status(state, is_last_level=run.level == len(run.pack.levels)),
            (*run.moves_by_level[:-1], moves),
            run.marks if moves % _SPACING else (*run.marks, state),
            (*run.recent[1 - _SPACING :], state),
            chance,
            run.history_bytes + self._size_of(action),
            run.earlier_bytes,
        )

    def _size_of(self, action: str) -> int:
        """At least its bytes in memory and in a save, and the same in every version of Python."""
        if not self.is_typed:
            return 0
        return 64 + len(json.dumps(action)) * (1 if action.isascii() else 4)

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
                recent += (self.step(recent[-1], history.drop(later).last),)
        return replace(
            run,
            history=history,
            status="playing",
            moves_by_level=(*run.moves_by_level[:-1], moves),
            marks=marks,
            recent=recent,
            history_bytes=run.history_bytes - self._size_of(run.history.last),
        )


def chance_seed_of(level: Level) -> int:
    return getattr(level, "chance_seed", None) or 0


def _at_limit(run: Run) -> bool:
    if run.history_bytes >= max(_MAX_TEXT_IN_RUN, run.earlier_bytes + _MAX_TEXT_IN_LEVEL):
        return True
    return run.moves >= MAX_MOVES_IN_LEVEL and sum(run.moves_by_level) >= MAX_MOVES_IN_RUN
