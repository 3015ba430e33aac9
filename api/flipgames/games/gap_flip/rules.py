"""The rules of Gap Flip. No other module decides anything about play."""

from collections.abc import Container
from typing import ClassVar, Literal, get_args

from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.value import Value, replace
from flipgames.games.gap_flip.actions import FINISH, FLIPS, NEXT_ROOM, UNDO, Flip
from flipgames.games.gap_flip.models import Status
from flipgames.games.gap_flip.room import Cells, Room

# Flips stop only when both are reached. The first keeps every save small enough to load; the
# second keeps a long run from making its later rooms unplayable.
MAX_FLIPS_IN_RUN = 100_000
MAX_FLIPS_IN_ROOM = 1_000

_Change = Literal["flipped", "solved", "undone", "next_room", "completed"]
_NoOp = Literal[
    "equal_gaps",
    "unknown_token",
    "nothing_to_undo",
    "not_solved",
    "last_room",
    "not_last_room",
    "unknown_action",
    "frozen",
    "limit_reached",
]
Outcome = Literal[_Change, _NoOp]
OUTCOMES: dict[Outcome, bool] = {name: name in get_args(_Change) for name in get_args(Outcome)}


class Run(Value):
    pack: Pack[Room]
    history: History
    level: int
    cells: Cells
    moves: int = 0
    completed: bool = False
    kept_positions: ClassVar[tuple[()]] = ()
    history_bytes: ClassVar[int] = 0

    @property
    def room(self) -> Room:
        return self.pack.levels[self.level - 1]

    @property
    def status(self) -> Status:
        if self.completed:
            return "completed"
        return "solved" if self.cells == self.room.goal else "playing"


def start(pack: Pack[Room]) -> Run:
    return _open_room(pack, History(), 1)


def restart(run: Run) -> Run:
    taken_back = run.moves + 1 if run.completed else run.moves
    return _open_room(run.pack, run.history.drop(taken_back), run.level)


def _open_room(pack: Pack[Room], history: History, level: int) -> Run:
    return Run(pack, history, level, pack.levels[level - 1].start)


Corridor = tuple[int, int, int]
"""The two cells that end a token's corridor, and where a flip in it lands."""


def corridor(floor: bytes, cells: Container[int], cell: int, step: int) -> Corridor:
    """That of the token on `cell`. With equal gaps, it lands on `cell` itself."""
    before, after = cell - step, cell + step
    while floor[before] and before not in cells:
        before -= step
    while floor[after] and after not in cells:
        after += step
    return before, after, before + after - cell


def flipped(floor: bytes, cells: Cells, index: int, step: int) -> Cells:
    moved = list(cells)
    moved[index] = corridor(floor, cells, cells[index], step)[2]
    return tuple(moved)


def at_limit(run: Run) -> bool:
    # Each room left behind put one action on the history that is not a flip.
    return (
        run.moves >= MAX_FLIPS_IN_ROOM and run.history.length - (run.level - 1) >= MAX_FLIPS_IN_RUN
    )


def exit_action(run: Run) -> str:
    """The action that leaves this room once it is solved."""
    return FINISH if run.level == len(run.pack.levels) else NEXT_ROOM


def legal_actions(run: Run, moving: list[str] | None = None) -> list[str]:
    """A caller that has already found which flips are `moving` can save doing that again."""
    if run.completed:
        return []
    room, cells = run.room, run.cells
    if moving is None:
        moving = [
            action
            for action, index, step in room.flips
            if corridor(room.floor, cells, cells[index], step)[2] != cells[index]
        ]
    legal = [] if at_limit(run) else moving
    if run.moves:
        legal.append(UNDO)
    if cells == room.goal:
        legal.append(exit_action(run))
    return legal


def arrangement(run: Run) -> tuple[int, Cells, bool]:
    return run.level, run.cells, run.completed


def reduce(run: Run, action: str | None) -> tuple[Run, Outcome]:
    if run.completed:
        return run, "frozen"
    if action in FLIPS:
        return _flip(run, action, FLIPS[action])
    if action == UNDO:
        return _undo(run)
    if action in (NEXT_ROOM, FINISH):
        return _leave(run, action)
    return run, "unknown_action"


def _flip(run: Run, action: str, flip: Flip) -> tuple[Run, Outcome]:
    room, before = run.room, run.cells
    if flip.token not in room.letters:
        return run, "unknown_token"
    cells = flipped(room.floor, before, room.letters.index(flip.token), flip.step)
    if cells == before:
        return run, "equal_gaps"
    if at_limit(run):
        return run, "limit_reached"
    after = Run(run.pack, run.history.push(action), run.level, cells, run.moves + 1)
    return after, "solved" if cells == room.goal else "flipped"


def _undo(run: Run) -> tuple[Run, Outcome]:
    if not run.moves:
        return run, "nothing_to_undo"
    # A flip is its own inverse, so undo needs no snapshot.
    room, flip = run.room, FLIPS[run.history.last]
    cells = flipped(room.floor, run.cells, room.letters.index(flip.token), flip.step)
    return Run(run.pack, run.history.drop(1), run.level, cells, run.moves - 1), "undone"


def _leave(run: Run, action: str) -> tuple[Run, Outcome]:
    if run.status != "solved":
        return run, "not_solved"
    if action != exit_action(run):
        return run, "last_room" if action == NEXT_ROOM else "not_last_room"
    history = run.history.push(action)
    if action == FINISH:
        return replace(run, history=history, completed=True), "completed"
    return _open_room(run.pack, history, run.level + 1), "next_room"
