"""What an environment renders."""

from functools import cached_property
from typing import Any

import numpy as np
from PIL import ImageOps

from flipgames.drawing.pixels import draw_image
from flipgames.engine.game import AnyGame, Run
from flipgames.engine.pictures import PAPER, Picture
from flipgames.gym.levels import Levels

RENDER_MODES = ["ansi", "rgb_array"]


class Frames:
    def __init__(self, game: AnyGame, levels: Levels, mode: str | None) -> None:
        if mode not in (None, *RENDER_MODES):
            raise ValueError("render_mode must be None, 'ansi' or 'rgb_array'")
        self._game, self._levels, self._mode = game, levels, mode

    def render(self, run: Run) -> Any:
        if self._mode == "rgb_array":
            return np.array(ImageOps.pad(draw_image(self._picture(run)), self._size, color=PAPER))
        return self._game.board_text(run) if self._mode == "ansi" else None

    @cached_property
    def _size(self) -> tuple[int, int]:
        """Videos and batches need one size, so every picture is scaled to fit this."""
        sizes = [self._picture(start.run).size for start in self._levels.examples()]
        return max(width for width, _ in sizes), max(height for _, height in sizes)

    def _picture(self, run: Run) -> Picture:
        return self._game.board_picture(run)._replace(heading="")
