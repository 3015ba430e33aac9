"""Test vectors for ports of the level generator."""

from collections.abc import Sequence
from itertools import product

from flipgames.engine.fields import Json
from flipgames.engine.game import DIFFICULTIES, AnyGame
from flipgames.engine.levels import generate_levels
from flipgames.engine.seeded_random import SeededRandom

# The largest seed catches a port that prints it as a float. A second level catches a shared state.
_SEEDS_AND_COUNTS = ((0, 2), (2**53 - 1, 1))


def generator_vectors(games: Sequence[AnyGame]) -> Json:
    numbers = []
    for state, bound in ("gravity-flip easy 0 1", 2), ("gap-flip easy 0 1", 1000):
        rng = SeededRandom(state)
        numbers.append(
            {"state": state, "below": bound, "numbers": [rng.below(bound) for _ in range(6)]}
        )
    levels = []
    for game, difficulty, (seed, count) in product(games, DIFFICULTIES, _SEEDS_AND_COUNTS):
        made = [one.model_dump() for one in generate_levels(game, seed, difficulty, count)]
        levels.append({"game": game.id, "difficulty": difficulty, "seed": seed, "levels": made})
    return {"random_numbers": numbers, "levels": levels}
