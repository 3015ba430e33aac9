"""Many boards as arrays, stepped by looking moves up in tables that the reducers fill in.

A move depends on very little: a flip on one line of its room, and a step on the next column. So a
table of all such cases is small, and serves every level.
"""

from functools import cache
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.games.gap_flip import rules as gap_flip
from flipgames.games.gap_flip.room import ACROSS, DOWN, floor_of
from flipgames.games.gravity_flip import rules as gravity_flip
from flipgames.games.gravity_flip.models import Side
from flipgames.gym.tasks import GAP_FLIP, GRAVITY_FLIP, ROOM_SIDE, SIDES, TOKENS, Planes

Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]


class Stepped(NamedTuple):
    outcomes: NDArray[np.object_]
    won: Flags
    lost: Flags


class Boards(Protocol):
    planes: Planes
    """The observation of each board. It is changed in place."""

    def __init__(self, count: int) -> None: ...

    def load(self, boards: Numbers, starts: Planes) -> None:
        """Put these boards at the start of the levels that have these first observations."""

    def step(self, actions: Numbers) -> Stepped:
        """Play one action on each board. A finished board holds nonsense until it is reloaded."""

    def action_masks(self) -> Planes: ...


_CELLS = ROOM_SIDE**2
_BITS = 1 << np.arange(_CELLS, dtype=np.int64)
_TRANSPOSED = np.arange(_CELLS).reshape(ROOM_SIDE, ROOM_SIDE).T.ravel()
_LINE = (1 << ROOM_SIDE) - 1
_FLIP_OUTCOMES = np.array(["equal_gaps", "flipped", "solved", "unknown_token"], object)


@cache
def _shifts() -> Numbers:
    """How far a flip moves a token along a row or a column.

    The first index has a bit for each free cell of that line. The second is the token's place.
    """
    shifts = np.zeros((_LINE + 1, ROOM_SIDE), np.intp)
    for free, place in product(range(_LINE + 1), range(ROOM_SIDE)):
        floor = floor_of(["".join("#."[free >> x & 1] for x in range(ROOM_SIDE))])
        cell = DOWN + place
        shifts[free, place] = gap_flip.flipped(floor, (cell,), 0, ACROSS)[0] - cell
    return shifts


class Rooms(Boards):
    """Gap Flip boards. Cells are numbered row by row, and a missing token stays on cell 0."""

    def __init__(self, count: int) -> None:
        self.planes = np.zeros((count, *GAP_FLIP.shape), np.int8)
        self._flat = self.planes.reshape(count, -1, _CELLS)
        self._all = np.arange(count)
        self._has_token = np.zeros((count, len(TOKENS)), bool)
        self._cells, self._goals = np.zeros((2, count, len(TOKENS)), np.intp)
        # Both have a bit for each free cell. `_rows` orders them by row and `_columns` by column,
        # so that one shift picks out any line.
        self._rows, self._columns = np.zeros((2, count), np.int64)
        self._moves: Numbers | None = None

    def load(self, boards: Numbers, starts: Planes) -> None:
        self.planes[boards] = starts
        flat = starts.reshape(len(starts), -1, _CELLS)
        floor, tokens, goals = flat[:, 0], flat[:, 1:4], flat[:, 4:]
        self._has_token[boards] = tokens.any(2)
        self._cells[boards], self._goals[boards] = tokens.argmax(2), goals.argmax(2)
        free = floor > tokens.any(1)
        self._rows[boards], self._columns[boards] = free @ _BITS, free @ _BITS[_TRANSPOSED]
        self._moves = None

    def step(self, actions: Numbers) -> Stepped:
        boards, token = self._all, actions // 2
        has_token, left = self._has_token[boards, token], self._cells[boards, token]
        landed = self._cells[boards, token] = left + self._all_moves()[boards, actions]
        self._flat[boards, 1 + token, left] = 0
        self._flat[boards, 1 + token, landed] = has_token
        self._rows ^= _BITS[left] ^ _BITS[landed]
        self._columns ^= _BITS[_TRANSPOSED[left]] ^ _BITS[_TRANSPOSED[landed]]
        self._moves = None
        won = (self._cells == self._goals).all(1)
        outcomes = np.where(has_token, won + (landed != left).astype(np.intp), -1)
        return Stepped(_FLIP_OUTCOMES[outcomes], won, np.zeros_like(won))

    def action_masks(self) -> Planes:
        return np.not_equal(self._all_moves(), 0).astype(np.int8)

    def _all_moves(self) -> Numbers:
        """What each action would add to its token's cell."""
        if self._moves is None:
            y, x = np.divmod(self._cells, ROOM_SIDE)
            across = _shifts()[self._rows[:, None] >> y * ROOM_SIDE & _LINE, x]
            down = _shifts()[self._columns[:, None] >> x * ROOM_SIDE & _LINE, y] * ROOM_SIDE
            moves = np.stack([across, down], 2) * self._has_token[:, :, None]
            self._moves = moves.reshape(len(moves), -1)
        return self._moves


_NO_FAILURE, _FAILED_HERE, _FAILED_EARLIER = range(3)
_STEP = np.dtype(
    [
        ("outcome", np.intp),
        ("side", np.intp),
        ("failure", np.intp),
        *((flag, bool) for flag in ("advanced", "collided", "won", "lost")),
    ]
)
_STEP_OUTCOMES = np.array(list(gravity_flip.OUTCOMES), object)


@cache
def _steps() -> NDArray[Any]:
    """What a Gravity Flip action does in each case.

    The indexes are the runner's side, the next obstacle's side, where the runner has collided
    before, whether that obstacle is the last, and the action.
    """
    steps = np.zeros((2, 2, 3, 2, 2), _STEP)
    for case in np.ndindex(steps.shape):
        side, obstacle, failure, is_last, action = case
        run = _run_facing(SIDES[side], SIDES[obstacle], failure, bool(is_last))
        after, outcome = gravity_flip.reduce(run, GRAVITY_FLIP.actions[action])
        failures = [
            _FAILED_HERE if one.column == after.column else _FAILED_EARLIER
            for one in after.failures
        ]
        steps[case] = (
            list(_STEP_OUTCOMES).index(outcome),
            SIDES.index(after.side),
            failures[0] if failures else _NO_FAILURE,
            after.column > run.column,
            after.failures != run.failures,
            after.status == "completed",
            after.status == "deadlocked",
        )
    return steps


def _run_facing(side: Side, obstacle: Side, failure: int, is_last: bool) -> gravity_flip.Run:
    obstacles = (gravity_flip.OPPOSITE[side], obstacle, *(() if is_last else (obstacle,)))
    pack = Pack("", b"", (gravity_flip.Corridor(None, obstacles),))
    fatal = gravity_flip.ADVANCE if side == obstacle else gravity_flip.FLIP_ADVANCE
    collision = gravity_flip.Failure(1, 2 if failure == _FAILED_HERE else 1, fatal)
    failures = () if failure == _NO_FAILURE else (collision,)
    return gravity_flip.Run(pack, History(), column=2, side=side, failures=failures)


class Corridors(Boards):
    def __init__(self, count: int) -> None:
        self.planes = np.zeros((count, *GRAVITY_FLIP.shape), np.int8)
        self._all = np.arange(count)
        self._side, self._column, self._last, self._failure = np.zeros((4, count), np.intp)
        self._is_over = np.zeros(count, bool)

    def load(self, boards: Numbers, starts: Planes) -> None:
        self.planes[boards] = starts
        self._side[boards] = starts[:, 1, :, 0].argmax(1)
        self._last[boards] = starts[:, 0].sum((1, 2))
        self._column[boards], self._failure[boards], self._is_over[boards] = 0, _NO_FAILURE, False

    def step(self, actions: Numbers) -> Stepped:
        boards, planes = self._all, self.planes
        ahead = np.minimum(self._column + 1, self._last)
        obstacle, is_last = planes[boards, 0, 1, ahead], (ahead == self._last).view(np.int8)
        step = _steps()[self._side, obstacle, self._failure, is_last, actions]
        planes[boards, 1, self._side, self._column] = 0
        self._side, self._failure = step["side"], step["failure"]
        self._column = np.where(step["advanced"], ahead, self._column)
        planes[boards, 1, self._side, self._column] = 1
        planes[boards, 2, obstacle, ahead] |= step["collided"]
        self._is_over = step["won"] | step["lost"]
        return Stepped(_STEP_OUTCOMES[step["outcome"]], step["won"], step["lost"])

    def action_masks(self) -> Planes:
        return np.repeat(~self._is_over[:, None], 2, 1).astype(np.int8)
