"""Seeded rooms with a proven par.

Seeds are a promise: any change to the random draws or the recipes needs a new generator version.
"""

from collections.abc import Mapping
from math import perm
from operator import ne
from typing import NamedTuple

from flipgames.engine.game import Difficulty
from flipgames.engine.search import DEFAULT_BUDGET, Budget
from flipgames.engine.seeded_random import SeededRandom
from flipgames.errors.refusal import no_such_level
from flipgames.games.gap_flip.level import LETTERS, GapFlipLevel
from flipgames.games.gap_flip.room import Cells, draw, floor_of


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
# A layer of a tiny room takes as long as this many states do, and is counted so.
_COST_OF_A_LAYER = 600


def generate(rng: SeededRandom, difficulty: Difficulty) -> GapFlipLevel:
    recipe = _RECIPES[difficulty]
    par = rng.pick(recipe.pars)
    for _ in range(_MAX_ATTEMPTS):
        if level := _attempt(rng, recipe, par):
            return level
    raise RuntimeError(f"No {difficulty} room was found")


def _attempt(rng: SeededRandom, recipe: _Recipe, par: int) -> GapFlipLevel | None:
    """Scatter walls and tokens, then choose a goal that lies exactly `par` flips away."""
    grid, start = _scatter(rng, recipe.side, recipe.side, recipe.walls, recipe.tokens)
    goals = [
        goal for goal in _positions_at(floor_of(grid), start, par) if all(map(ne, start, goal))
    ]
    return _level(grid, start, rng.pick(goals), par) if goals else None


def generate_to(
    rng: SeededRandom, difficulty: Difficulty, figures: Mapping[str, int], budget: Budget
) -> GapFlipLevel:
    """Generator 2. The budget decides only whether a room is made, and never which."""
    from flipgames.games.gap_flip.space import Space

    recipe = _RECIPES[difficulty]
    width, height = figures.get("width", recipe.side), figures.get("height", recipe.side)
    walls = figures.get("walls", min(recipe.walls, width * height // 4))
    tokens, par = figures.get("tokens", recipe.tokens), figures.get("par", rng.pick(recipe.pars))
    if walls + tokens >= width * height:
        detail = (
            f"{walls} walls and {tokens} tokens leave no free cell in a room of {width} by "
            f"{height}. Ask for fewer, or for a larger room."
        )
        raise no_such_level("walls" if "walls" in figures else "tokens", detail)
    # Each flip of a shortest way reaches a new position.
    if par >= (positions := perm(width * height - walls, tokens)):
        detail = (
            f"Such a room has only {positions} positions, so its par cannot be {par}. Ask for a "
            "lower par, fewer walls or a larger room."
        )
        raise no_such_level("par", detail)
    deepest, first_left = 0, budget.left
    while budget:
        left = budget.left
        grid, start = _scatter(rng, width, height, walls, tokens)
        space = Space(floor_of(grid), tokens)
        layers = space.layers_from(start, budget, par)
        if len(layers) <= par and budget:
            # A farthest position is usually at an end of the room's longest way, so start there.
            start = space.cells_of(layers[-1][0])
            layers = space.layers_from(start, budget, par)
        if len(layers) > par:
            moved = (space.places(layers[par]) != space.places(layers[0])).sum(0)
            goals = layers[par][moved == moved.max()]
            return _level(grid, start, space.cells_of(goals[rng.below(len(goals))]), par)
        if not budget and left > first_left // 2:
            detail = (
                f"Such rooms have too many positions to prove a par of {par}. Ask for a lower par, "
                "fewer tokens, more walls or a smaller room."
            )
            raise no_such_level("par", detail)
        deepest = max(deepest, len(layers) - 1)
        budget.spend(_COST_OF_A_LAYER * (len(layers) + 2))
    detail = (
        f"No such room with a par of {par} was found, and the deepest had {deepest}. Ask for a "
        "lower par, a larger room or more tokens, with walls on about a quarter of the cells."
    )
    raise no_such_level("par", detail)


def _scatter(
    rng: SeededRandom, width: int, height: int, wall_count: int, tokens: int
) -> tuple[list[str], Cells]:
    columns, rows = range(width), range(height)
    walls = set(rng.sample([(x, y) for y in rows for x in columns], wall_count))
    grid = ["".join("#" if (x, y) in walls else "." for x in columns) for y in rows]
    floor = [cell for cell, is_floor in enumerate(floor_of(grid)) if is_floor]
    return grid, tuple(rng.sample(floor, tokens))


def _level(grid: list[str], start: Cells, goal: Cells, par: int) -> GapFlipLevel:
    letters = LETTERS[: len(start)]
    return GapFlipLevel(start=draw(grid, letters, start), goal=draw(grid, letters, goal), par=par)


def _positions_at(floor: bytes, start: Cells, distance: int) -> list[Cells]:
    """The positions that are exactly this many flips from the start, sorted."""
    from flipgames.games.gap_flip.space import Space

    space = Space(floor, len(start))
    layers = space.layers_from(start, Budget(DEFAULT_BUDGET), distance)
    return [space.cells_of(one) for layer in layers[distance:] for one in layer.tolist()]
