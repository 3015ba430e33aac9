"""The level generator, from its description alone: python generator.py VECTORS"""

import json
import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Cell = tuple[int, int]
"""Its y and then its x, so that cells sort in reading order."""
Position = tuple[Cell, ...]
Figures = dict[str, int] | None
"""None for generator 1."""

RECIPES = {
    "easy": (5, 4, 2, range(3, 7)),
    "medium": (6, 6, 2, range(7, 13)),
    "hard": (6, 6, 3, range(13, 21)),
    "expert": (7, 10, 3, range(21, 29)),
}
OBSTACLES = {"easy": 6, "medium": 12, "hard": 24, "expert": 48}


class Random:
    def __init__(self, text: str) -> None:
        self.state = text.encode()

    def below(self, bound: int) -> int:
        self.state = sha256(self.state).digest()
        return int.from_bytes(self.state, "big") % bound

    def draw(self, items: Iterable[T], count: int = 1) -> tuple[T, ...]:
        left = list(items)
        return tuple(left.pop(self.below(len(left))) for _ in range(count))


def flips(floor: set[Cell], position: Position) -> Iterator[Position]:
    for (index, (y, x)), (dy, dx) in product(enumerate(position), [(0, 1), (1, 0)]):
        shift = 0
        for sign in 1, -1:
            steps = sign
            while (cell := (y + steps * dy, x + steps * dx)) in floor and cell not in position:
                steps += sign
            shift += steps
        yield (*position[:index], (y + shift * dy, x + shift * dx), *position[index + 1 :])


def layers_from(floor: set[Cell], start: Position, par: int) -> list[list[Position]]:
    seen, layers = {start}, [[start]]
    while len(layers) <= par:
        if not (new := {to for one in layers[-1] for to in flips(floor, one)} - seen):
            break
        seen |= new
        layers.append(sorted(new))
    return layers


def gap_flip(random: Random, difficulty: str, figures: Figures) -> dict[str, object]:
    side, walls, tokens, pars = RECIPES[difficulty]
    given = figures or {}
    width, height = given.get("width", side), given.get("height", side)
    tokens, par = given.get("tokens", tokens), given.get("par", random.draw(pars)[0])
    cells = list(product(range(height), range(width)))
    walls = given.get("walls", min(walls, len(cells) // 4))
    goals: list[Position] = []
    while not goals:
        floor = set(cells) - set(random.draw(cells, walls))
        layers = layers_from(floor, random.draw(sorted(floor), tokens), par)
        if figures is not None and len(layers) <= par:
            layers = layers_from(floor, layers[-1][0], par)
        start, far = layers[0][0], layers[par] if len(layers) > par else []
        moved = {one: sum(a != b for a, b in zip(one, start, strict=True)) for one in far}
        most = tokens if figures is None else max(moved.values(), default=0)
        goals = [one for one in far if moved[one] == most]

    def picture(position: Position) -> list[str]:
        marks = dict.fromkeys(floor, ".") | dict(zip(position, "ABCDEFGH", strict=False))
        return ["".join(marks.get((y, x), "#") for x in range(width)) for y in range(height)]

    return {"start": picture(start), "goal": picture(random.draw(goals)[0]), "par": par}


def gravity_flip(random: Random, difficulty: str, figures: Figures) -> dict[str, object]:
    count = (figures or {}).get("obstacles", OBSTACLES[difficulty])
    return {"obstacles": [random.draw(["floor", "ceiling"])[0] for _ in range(count)]}


if __name__ == "__main__":
    vectors = json.loads(Path(sys.argv[1]).read_bytes())
    for vector in vectors["random_numbers"]:
        random = Random(vector["state"])
        assert [random.below(vector["below"]) for _ in vector["numbers"]] == vector["numbers"]
    of_levels = vectors["levels"] + vectors["levels_of_version_2"]
    for vector in of_levels:
        game, difficulty, seed = vector["game"], vector["difficulty"], vector["seed"]
        make = gap_flip if game == "gap-flip" else gravity_flip
        for number, level in enumerate(vector["levels"], start=1):
            state = f"{game} {difficulty} {seed} {number}" + " v2" * ("figures" in vector)
            made = make(Random(state), difficulty, vector.get("figures"))
            assert level == {"name": f"{difficulty.title()} {seed}.{number}", **made}
    print(f"All {len(vectors['random_numbers']) + len(of_levels)} vectors agree.")
