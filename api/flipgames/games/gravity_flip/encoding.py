"""Corridors as planes of [side, column]: the obstacles, the runner, and the places it has hit.

A step depends only on the next column. So many boards are stepped by looking their cases up in a
small table, which the reducer fills in.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipgames.engine.encoding import (
    Boards,
    Encoding,
    Masks,
    Numbers,
    Observations,
    Stepped,
    size_in,
)
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.games.gravity_flip import rules
from flipgames.games.gravity_flip.dicts import StateDict
from flipgames.games.gravity_flip.models import MAX_OBSTACLES, Side

_SIDES: tuple[Side, Side] = ("ceiling", "floor")


def encoding(options: Mapping[str, int]) -> Encoding:
    columns = size_in(
        options, "columns", max(49, options.get("obstacles", 0) + 1), MAX_OBSTACLES + 1
    )
    observe, boards = partial(_observe, columns), partial(_Corridors, columns)
    return Encoding(rules.ACTIONS, (3, 2, columns), np.int8, observe, boards, ("columns",))


def _observe(columns: int, state: StateDict) -> Observations:
    if state["column_count"] > columns:
        obstacles = state["column_count"] - 1
        limit = f"{columns - 1}; give columns={obstacles + 1}"
        raise ValueError(f"it has {obstacles} obstacles, and the observation holds {limit}")
    planes = np.zeros((3, 2, columns), np.int8)
    for column, side in enumerate(state["corridor"][1:], start=1):
        planes[0, _SIDES.index(side), column] = 1
    planes[1, _SIDES.index(state["side"]), state["column"] - 1] = 1
    for failure in state["failures"]:
        planes[2, :, failure["column"]] = planes[0, :, failure["column"]]
    return planes


_NO_FAILURE, _FAILED_HERE, _FAILED_EARLIER = range(3)
_STEP = np.dtype(
    [
        ("outcome", np.intp),
        ("side", np.intp),
        ("failure", np.intp),
        *((flag, bool) for flag in ("advanced", "collided", "won", "lost")),
    ]
)
_STEP_OUTCOMES = np.array(list(rules.OUTCOMES), object)


@cache
def _steps() -> NDArray[Any]:
    """What a Gravity Flip action does in each case.

    The indexes are the runner's side, the next obstacle's side, where the runner has collided
    before, whether that obstacle is the last, and the action.
    """
    steps = np.zeros((2, 2, 3, 2, 2), _STEP)
    for case in np.ndindex(steps.shape):
        side, obstacle, failure, is_last, action = case
        run = _run_facing(_SIDES[side], _SIDES[obstacle], failure, bool(is_last))
        after, outcome = rules.reduce(run, rules.ACTIONS[action])
        failures = [
            _FAILED_HERE if one.column == after.column else _FAILED_EARLIER
            for one in after.failures
        ]
        steps[case] = (
            list(_STEP_OUTCOMES).index(outcome),
            _SIDES.index(after.side),
            failures[0] if failures else _NO_FAILURE,
            after.column > run.column,
            after.failures != run.failures,
            after.status == "completed",
            after.status == "deadlocked",
        )
    return steps


def _run_facing(side: Side, obstacle: Side, failure: int, is_last: bool) -> rules.Run:
    obstacles = (rules.OPPOSITE[side], obstacle, *(() if is_last else (obstacle,)))
    pack = Pack("", b"", (rules.Corridor(None, obstacles),))
    fatal = rules.ADVANCE if side == obstacle else rules.FLIP_ADVANCE
    collision = rules.Failure(1, 2 if failure == _FAILED_HERE else 1, fatal)
    failures = () if failure == _NO_FAILURE else (collision,)
    return rules.Run(pack, History(), column=2, side=side, failures=failures)


class _Corridors(Boards):
    def __init__(self, columns: int, count: int) -> None:
        self.planes = np.zeros((count, 3, 2, columns), np.int8)
        self._all = np.arange(count)
        self._side, self._column, self._last, self._failure = np.zeros((4, count), np.intp)
        self._is_over = np.zeros(count, bool)

    def load(self, boards: Numbers, starts: Observations) -> None:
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

    def action_masks(self) -> Masks:
        return np.repeat(~self._is_over[:, None], 2, 1).astype(np.int8)
