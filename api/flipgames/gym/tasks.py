"""A game as a learning task: its encoding, its rewards and its frames."""

from typing import Any, NamedTuple

import numpy as np

from flipgames.drawing.pixels import draw_image
from flipgames.engine.encoding import Encoding, Masks, Observations
from flipgames.engine.game import AnyGame, Run
from flipgames.files.installed import game_named

WIN, LOSS, STEP = 1.0, -1.0, -0.01
RENDER_MODES = ["ansi", "rgb_array"]


class Task(NamedTuple):
    game: AnyGame
    encoding: Encoding

    @staticmethod
    def of(game_id: str) -> "Task":
        game = game_named(game_id)
        if not (encoding := game.encoding()):
            raise ValueError(f"{game.title} has no encode method, which Gymnasium needs")
        return Task(game, encoding)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.encoding.actions

    def observe(self, run: Run) -> Observations:
        return self.encoding.observe(self.game.describe(run).state)

    def action_mask(self, run: Run) -> Masks:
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
