"""An author's `encode` as an encoding. The campaign's first position decides its shape."""

from collections.abc import Mapping

import numpy as np

from flipgames.engine.encoding import Encoding, Observations
from flipgames.games.authored.models import as_shown
from flipgames.games.authored.rules import Rules


def encoding(rules: Rules, actions: tuple[str, ...]) -> Encoding:
    puzzle = rules.puzzle
    first = rules.seen(rules.opening(puzzle.campaign[0]))
    shown = as_shown(type(first))
    shape = np.array(puzzle.encode(first), np.float32).shape

    def observe(state: Mapping[str, object]) -> Observations:
        numbers = np.array(puzzle.encode(shown.model_validate(state["position"])), np.float32)
        if numbers.shape != shape:
            raise ValueError(f"encode gave the shape {numbers.shape}, and at first {shape}")
        if not 0 <= numbers.min() <= numbers.max() <= 1:
            raise ValueError("encode gave a number that is not from 0 to 1")
        return numbers

    return Encoding(actions, shape, np.float32, observe)
