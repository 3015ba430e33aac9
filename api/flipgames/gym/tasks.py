"""Each game as a learning task: its numbered actions, its observations and its rewards."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipgames.drawing.pixels import draw_image
from flipgames.engine.game import AnyGame, Run, as_any_game
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gap_flip import dicts as gap_flip
from flipgames.games.gravity_flip import GravityFlip
from flipgames.games.gravity_flip import dicts as gravity_flip
from flipgames.games.gravity_flip.models import Side

Planes = NDArray[np.int8]

WIN, LOSS, STEP = 1.0, -1.0, -0.01
RENDER_MODES = ["ansi", "rgb_array"]

SIDES: tuple[Side, Side] = ("ceiling", "floor")
COLUMNS = 49
TOKENS = ("A", "B", "C")
ROOM_SIDE = 7


class Task(NamedTuple):
    game: AnyGame
    actions: tuple[str, ...]
    shape: tuple[int, int, int]
    draw: Callable[[Any, Planes], None]
    """Marks the game's state on blank planes. A level that does not fit is a ValueError."""

    def observe(self, run: Run) -> Planes:
        planes = np.zeros(self.shape, np.int8)
        self.draw(self.game.describe(run).state, planes)
        return planes

    def action_mask(self, run: Run) -> Planes:
        legal = self.game.legal_actions(run)
        return np.array([action in legal for action in self.actions], np.int8)

    def render(self, run: Run, mode: str | None) -> Any:
        if mode == "rgb_array":
            # Without the heading, a frame's size cannot change during an episode.
            return np.array(draw_image(self.game.board_picture(run)._replace(heading="")))
        return self.game.board_text(run) if mode == "ansi" else None


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError("render_mode must be None, 'ansi' or 'rgb_array'")
    return mode


def _draw_corridor(state: gravity_flip.StateDict, planes: Planes) -> None:
    if state["column_count"] > COLUMNS:
        obstacles = state["column_count"] - 1
        raise ValueError(f"it has {obstacles} obstacles, and the observation holds {COLUMNS - 1}")
    for column, side in enumerate(state["corridor"][1:], start=1):
        planes[0, SIDES.index(side), column] = 1
    planes[1, SIDES.index(state["side"]), state["column"] - 1] = 1
    for failure in state["failures"]:
        planes[2, :, failure["column"]] = planes[0, :, failure["column"]]


def _draw_room(state: gap_flip.StateDict, planes: Planes) -> None:
    width, height = state["width"], state["height"]
    if max(width, height) > ROOM_SIDE:
        limit = f"{ROOM_SIDE} by {ROOM_SIDE}"
        raise ValueError(f"it is {width} by {height} cells, and the observation holds {limit}")
    planes[0, :height, :width] = [[cell == "." for cell in row] for row in state["grid"]]
    for token in state["tokens"]:
        if token["id"] not in TOKENS:
            raise ValueError(f"it has token {token['id']}, and the observation holds A, B and C")
        index = TOKENS.index(token["id"])
        planes[1 + index, token["position"]["y"], token["position"]["x"]] = 1
        planes[4 + index, token["goal"]["y"], token["goal"]["x"]] = 1


GRAVITY_FLIP = Task(
    as_any_game(GravityFlip()), ("advance", "flip-advance"), (3, 2, COLUMNS), _draw_corridor
)
GAP_FLIP = Task(
    as_any_game(GapFlip()),
    ("A h", "A v", "B h", "B v", "C h", "C v"),
    (7, ROOM_SIDE, ROOM_SIDE),
    _draw_room,
)
