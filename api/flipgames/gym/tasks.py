"""A game as a learning task: its encoding and its rewards."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from flipgames.engine.encoding import Encoding, Masks, Observations
from flipgames.engine.game import AnyGame, Run
from flipgames.engine.needs import encoder_of, figures_of, solver_of
from flipgames.engine.search import DEFAULT_BUDGET, Budget, Guidance
from flipgames.files.arguments import generate_request
from flipgames.files.installed import game_named

WIN, LOSS, STEP = 1.0, -1.0, -0.01
NO_SOLUTION = -1

Guide = Callable[[Run], Guidance]


class Task(NamedTuple):
    game: AnyGame
    encoding: Encoding
    figures: dict[str, int] | None
    """For generator 2."""

    @staticmethod
    def of(game_id: str, given: Mapping[str, int | None]) -> "Task":
        game = game_named(game_id)
        encoder = encoder_of(game)
        usual = encoder({})
        options: dict[str, int] = {}
        for name, value in given.items():
            if name not in (*usual.sizes, *figures_of(game)):
                raise TypeError(f"{game.title} takes no argument {name!r}")
            if value is not None and not is_integer(value):
                raise ValueError(f"{name} must be a whole number")
            options |= {} if value is None else {name: operator.index(value)}
        # By itself, a size that is also a figure only makes room, and the levels stay the same.
        figures = {name: options[name] for name in figures_of(game) if name in options}
        figures = figures if options.keys() - usual.sizes else {}
        generate_request(0, None, figures)
        return Task(game, encoder(options), figures or None)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.encoding.actions

    def observe(self, run: Run) -> Observations:
        return self.encode(self.game.describe(run).state)

    def encode(self, state: Mapping[str, object]) -> Observations:
        try:
            return self.encoding.observe(state)
        except ValueError as cause:
            raise ValueError(f"The level does not fit: {cause}") from None

    def action_mask(self, run: Run) -> Masks:
        legal = self.game.legal_actions(run)
        return np.array([action in legal for action in self.actions], np.int8)

    def guide(self, start: Run) -> Guide:
        if self.game.has_secrets:
            raise ValueError(f"{self.game.title} has secrets, which distance=True would give away")
        return solver_of(self.game).guide(start, Budget(DEFAULT_BUDGET))

    def advice(self, guide: Guide, run: Run) -> dict[str, Any]:
        distance, best = guide(run)
        return {
            "distance": NO_SOLUTION if distance is None else distance,
            "optimal_actions": np.array([action in best for action in self.actions], np.int8),
        }


def is_integer(value: object) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, bool)
