"""Seeded rooms with a proven par.

Seeds are a promise: any change to the random draws or the recipes needs a new generator version.
"""

from operator import ne
from typing import NamedTuple

from flipgames.engine.game import Difficulty
from flipgames.engine.search import DEFAULT_BUDGET, Budget
from flipgames.engine.seeded_random import SeededRandom
from flipgames.games.gap_flip.level import LETTERS, GapFlipLevel
from flipgames.games.gap_flip.room import Cells, draw, flips_of, floor_of
from flipgames.games.gap_flip.solver import moves


class _Recipe(NamedTuple):
    side: int
    walls: int
    tokens: int
    pars: range


_RECIPES: dict[Difficulty, _Recipe] = {
    "easy": _Recipe(side=5, walls=4, tokens=2, pars=range(3, 7)),
    "medium": _Recipe(side=6, walls=6, tokens=2, pars=range(7, 13)),
    "hard": _Recipe(side=6, walls=6, tokens=3, pars=range(13, 21)),
    "expert": _Recipe(side=7, walls=10, tokens=3, pars=range(21, 29)),
}

# Most attempts succeed, so no seed comes near this bound. It only guards against an endless loop.
_MAX_ATTEMPTS = 200


def generate(rng: SeededRandom, difficulty: Difficulty) -> GapFlipLevel:
    recipe = _RECIPES[difficulty]
    par = rng.pick(recipe.pars)
    for _ in range(_MAX_ATTEMPTS):
        if level := _attempt(rng, recipe, par):
            return level
    raise RuntimeError(f"No {difficulty} room was found")


def _attempt(rng: SeededRandom, recipe: _Recipe, par: int) -> GapFlipLevel | None:
    """Scatter walls and tokens, then choose a goal that lies exactly `par` flips away."""
    side = range(recipe.side)
    walls = rng.sample([(x, y) for y in side for x in side], recipe.walls)
    grid = ["".join("#" if (x, y) in walls else "." for x in side) for y in side]
    floor = floor_of(grid)
    letters = LETTERS[: recipe.tokens]
    start = tuple(rng.sample([cell for cell, free in enumerate(floor) if free], recipe.tokens))
    goals = [goal for goal in _positions_at(floor, start, par) if all(map(ne, start, goal))]
    if not goals:
        return None
    goal = rng.pick(goals)
    return GapFlipLevel(start=draw(grid, letters, start), goal=draw(grid, letters, goal), par=par)


def _positions_at(floor: bytes, start: Cells, distance: int) -> list[Cells]:
    """In order. Two tokens have so few positions that NumPy is not worth importing for them."""
    if len(start) <= 2:
        flips, seen, layer = flips_of(tuple(LETTERS[: len(start)])), {start}, {start}
        for _ in range(distance):
            layer = {to for cells in layer for _, to in moves(floor, flips, cells)} - seen
            seen |= layer
        return sorted(layer)
    from flipgames.games.gap_flip.space import Space

    space = Space(floor, len(start))
    layers = space.layers_from(start, Budget(DEFAULT_BUDGET), distance)
    return [space.cells_of(one) for layer in layers[distance:] for one in layer.tolist()]
