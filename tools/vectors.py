"""Test vectors for ports of the level generator."""

from collections.abc import Sequence
from itertools import product

from flipgames.engine.fields import Json
from flipgames.engine.game import DIFFICULTIES, AnyGame
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels
from flipgames.engine.needs import figures_of
from flipgames.engine.seeded_random import SeededRandom

# The largest seed catches a port that prints it as a float. A second level catches a shared state.
_SEEDS_AND_COUNTS = ((0, 2), (2**53 - 1, 1))
_FIGURES: list[dict[str, int]] = [
    {},
    {"obstacles": 9},
    {"width": 4, "height": 3, "tokens": 3, "par": 2},
    {"width": 7, "height": 4, "walls": 6, "par": 17},
    {"width": 16, "height": 16, "walls": 60, "tokens": 1, "par": 20},
]


def generator_vectors(games: Sequence[AnyGame]) -> Json:
    numbers = []
    for state, bound in ("gravity-flip easy 0 1", 2), ("gap-flip easy 0 1", 1000):
        rng = SeededRandom(state)
        numbers.append(
            {"state": state, "below": bound, "numbers": [rng.below(bound) for _ in range(6)]}
        )
    levels = []
    for game, difficulty, (seed, count) in product(games, DIFFICULTIES, _SEEDS_AND_COUNTS):
        made = [
            one.model_dump(exclude={"solution"})
            for one in generate_levels(
                game, Generate(seed=seed, difficulty=difficulty, count=count)
            )
        ]
        levels.append({"game": game.id, "difficulty": difficulty, "seed": seed, "levels": made})
    second = []
    for game in games:
        for figures in (one for one in _FIGURES if one.keys() <= {*figures_of(game)}):
            made = [
                one.model_dump(exclude={"solution"})
                for one in generate_levels(
                    game, Generate(seed=7, difficulty="easy", count=2, version=2, **figures)
                )
            ]
            request = {"game": game.id, "difficulty": "easy", "seed": 7, "figures": figures}
            second.append({**request, "levels": made})
    return {"random_numbers": numbers, "levels": levels, "levels_of_version_2": second}
