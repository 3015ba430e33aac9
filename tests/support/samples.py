"""Levels and runs that several tests use."""

from pathlib import Path

import pytest
from pydantic_core import to_jsonable_python

from flipgames.contract.api_models import api_models
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import restore, write_save
from flipgames.games import GAMES
from tools.samples import ENDLESS, MIRROR, UNSOLVABLE, campaign, save_of  # noqa: F401

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
GRAVITY, GAP = GAMES
G = "/v1/games/gravity-flip"
P = "/v1/games/gap-flip"

STAIRS = {"start": ["A.#", "#.."], "goal": ["..#", "#.A"]}
"""Its par is 3."""
DETOUR = ["A h", "A h", "A h", "A v", "A h"]
"""It solves STAIRS, in more moves than it takes."""

# Open, full of tokens and far from solved: no search gets to the end of it.
WORST = {
    "start": ["ABCD" + "." * 12, "EFGH" + "." * 12, *["." * 16] * 14],
    "goal": [
        *["." * 16] * 6,
        ".H.G.F.E........",
        *["." * 16] * 4,
        "......D.C.B.A...",
        *["." * 16] * 4,
    ],
}


def open_run(game, *levels):
    return game.start(make_pack(game, [game.models.level.model_validate(one) for one in levels]))


def step(game, run, value):
    return game.reduce(run, game.read_action(value))


def after(game, run, *values):
    for value in values:
        run, _ = step(game, run, value)
    return run


def state_of(game, run):
    return to_jsonable_python(game.describe(run).state)


def random_room(rng, width, height, tokens):
    cells = [rng.choice("....#") for _ in range(width * height)]
    for index in rng.sample(range(len(cells)), tokens + 1):
        cells[index] = "."
    floor = [index for index, cell in enumerate(cells) if cell == "."]
    letters = rng.sample("ABCDEFGH", tokens)

    def picture():
        placed = dict(zip(rng.sample(floor, tokens), letters, strict=True))
        text = "".join(placed.get(index, cell) for index, cell in enumerate(cells))
        return [text[y * width : (y + 1) * width] for y in range(height)]

    start, goal = picture(), picture()
    return (
        {"start": start, "goal": goal} if start != goal else random_room(rng, width, height, tokens)
    )


def largest_save():
    """As many flips as can stand, on 100 of the largest rooms with the longest names."""
    rest = ["." * 16] * 14 + ["BCDEFGH" + "." * 9]
    room = {"start": ["A" + "." * 15, *rest], "goal": ["." * 15 + "A", *rest], "par": 1}
    solved = {"start": [".A" + "." * 14, *rest], "goal": ["." * 14 + "A.", *rest], "par": 1}
    levels = [
        {"name": f"{n:02}" + "\U0001f9e9" * 78, **(solved if n % 2 else room)} for n in range(100)
    ]
    actions = ["A h"] * 99_999 + ["next-room", *["A h"] * 999] * 99 + ["A h"]
    return save_of("gap-flip", levels, actions)


on_a_cluster_too = pytest.mark.parametrize(
    "two_servers", ["memory", "sqlite", "redis", "cluster"], indirect=True
)
"""For a route that touches keys of several slots, or whose news passes between servers."""


def restored(game, pack, actions):
    """The run that a save of these levels and actions gives."""
    save = write_save(game, game.start(pack)) | {"actions": [*actions]}
    return restore(game, api_models(game).save.model_validate(save))
