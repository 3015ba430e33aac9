"""Gap Flip again, from the written rules and on purpose unlike the reducer.

It imports nothing from flipgames, so that the two cannot share a mistake.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

Json = dict[str, Any]
Picture = tuple[str, ...]
MayMove = Callable[[Picture, str], bool]

COLORS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #f0e442 #999999".split()  # noqa: SIM905


def find(picture: Sequence[str], letter: str) -> dict[str, int] | None:
    for y, row in enumerate(picture):
        if letter in row:
            return {"x": row.index(letter), "y": y}
    return None


def letters_in(picture: Sequence[str]) -> list[str]:
    return sorted(filter(str.isalpha, "".join(picture)))


def flip(picture: Picture, letter: str, axis: str) -> Picture:
    """The picture in which the dots on the letter's two sides have changed places."""
    if axis == "vertical":
        return _turn(flip(_turn(picture), letter, "horizontal"))
    return tuple([_swap_gaps(row, letter) for row in picture])


@cache
def _swap_gaps(row: str, letter: str) -> str:
    return re.sub(rf"(\.*){letter}(\.*)", rf"\2{letter}\1", row)


@lru_cache(16)
def _turn(picture: Picture) -> Picture:
    return tuple(map("".join, zip(*picture, strict=True)))


def _span(picture: Picture, letter: str) -> Json:
    (found,) = (found for row in picture for found in re.finditer(rf"\.*{letter}\.*", row))
    return {"first": found.start(), "last": found.end() - 1}


def ways_from(
    start: Sequence[str], may_move: MayMove = lambda picture, letter: True
) -> Iterator[tuple[Picture, list[str]]]:
    """Plain breadth-first search: each picture in reach, with a shortest way to it."""
    seen, letters = {tuple(start)}, letters_in(start)
    queue: deque[tuple[Picture, list[str]]] = deque([(tuple(start), [])])
    while queue:
        picture, way = queue.popleft()
        yield picture, way
        for letter in letters:
            for axis in ("horizontal", "vertical") if may_move(picture, letter) else ():
                if (after := flip(picture, letter, axis)) not in seen:
                    seen.add(after)
                    queue.append((after, [*way, f"{letter} {axis[0]}"]))


def shortest(start: Sequence[str], goal: Sequence[str]) -> list[str] | None:
    """Search from both ends in turn, one flip further each time, until the two searches meet."""
    ahead: dict[Picture, list[str]] = {}
    behind: dict[Picture, list[str]] = {}
    searches = [groupby(ways_from(end), lambda found: len(found[1])) for end in (start, goal)]
    for layers in zip(*searches, strict=False):
        for ways, (_, layer) in zip((ahead, behind), layers, strict=True):
            ways.update(layer)
            if met := ahead.keys() & behind.keys():
                # A flip undoes itself, so a way from the goal leads back to it when reversed.
                return min(ahead[picture] + behind[picture][::-1] for picture in met)
    return None


class GapOracle:
    game = "gap-flip"

    def __init__(self, levels: list[Json]) -> None:
        self.levels, self.index, self.earlier_flips = levels, 0, 0
        self.earlier: list[str] = []
        self.restart()

    def restart(self) -> None:
        self.picture = tuple(self.levels[self.index]["start"])
        self.snapshots: list[tuple[Picture, str]] = []
        self.finished = False

    @property
    def standing(self) -> list[str]:
        return self.earlier + [text for _, text in self.snapshots] + ["finish"] * self.finished

    def _solved(self) -> bool:
        return self.picture == tuple(self.levels[self.index]["goal"])

    def _limited(self) -> bool:
        here = len(self.snapshots)
        return here >= 1000 and here + self.earlier_flips >= 100_000

    def play(self, action: Any) -> str:
        self.effect: Json | None = None
        if self.finished:
            return "frozen"
        if isinstance(action, dict):
            if action["type"] == "flip":
                return self._flip(action["token"].upper(), action["axis"])
            action = action["type"]
        text = action.strip().lower()
        if found := re.fullmatch(r"([a-z])\s+(h|horizontal|v|vertical)", text):
            return self._flip(found[1].upper(), "horizontal" if found[2][0] == "h" else "vertical")
        if text == "undo":
            return self._undo()
        if re.fullmatch(r"next(-|\s+)room|finish", text):
            return self._leave("finish" if text == "finish" else "next-room")
        return "unknown_action"

    def _move(self, action: Json, letter: str, after: Picture) -> None:
        cells = {"from": find(self.picture, letter), "to": find(after, letter)}
        self.effect, self.picture = {"action": action, "token": letter, **cells}, after

    def _flip(self, letter: str, axis: str) -> str:
        if letter not in letters_in(self.picture):
            return "unknown_token"
        after = flip(self.picture, letter, axis)
        if after == self.picture:
            return "equal_gaps"
        if self._limited():
            return "limit_reached"
        self.snapshots.append((self.picture, f"{letter} {axis[0]}"))
        self._move({"type": "flip", "token": letter, "axis": axis}, letter, after)
        return "solved" if self._solved() else "flipped"

    def _undo(self) -> str:
        if not self.snapshots:
            return "nothing_to_undo"
        picture, text = self.snapshots.pop()
        self._move({"type": "undo"}, text[0], picture)
        return "undone"

    def _leave(self, how: str) -> str:
        is_last = self.index + 1 == len(self.levels)
        if not self._solved():
            return "not_solved"
        if is_last != (how == "finish"):
            return "last_room" if is_last else "not_last_room"
        self.effect = {"action": {"type": how}, "token": None, "from": None, "to": None}
        if is_last:
            self.finished = True
            return "completed"
        self.earlier = [*self.standing, "next-room"]
        self.earlier_flips += len(self.snapshots)
        self.index += 1
        self.restart()
        return "next_room"

    def _token(self, letter: str) -> Json:
        position, goal = find(self.picture, letter), find(self.levels[self.index]["goal"], letter)
        lands = {a: find(flip(self.picture, letter, a), letter) for a in ("horizontal", "vertical")}
        return {
            "id": letter,
            "color": COLORS[ord(letter) - ord("A")],
            "position": position,
            "goal": goal,
            "matched": position == goal,
            "flips": {axis: None if cell == position else cell for axis, cell in lands.items()},
            "corridors": {
                "horizontal": _span(self.picture, letter),
                "vertical": _span(_turn(self.picture), letter),
            },
        }

    def state(self) -> Json:
        level = self.levels[self.index]
        return {
            "status": "completed" if self.finished else "solved" if self._solved() else "playing",
            "level": self.index + 1,
            "level_count": len(self.levels),
            "name": level.get("name"),
            "width": len(self.picture[0]),
            "height": len(self.picture),
            "grid": [re.sub("[A-H]", ".", row) for row in self.picture],
            "tokens": [self._token(letter) for letter in letters_in(self.picture)],
            "moves": len(self.snapshots),
            "par": level.get("par"),
            "can_undo": bool(self.snapshots) and not self.finished,
        }

    def legal(self) -> list[Any]:
        if self.finished:
            return []
        actions = [
            {"type": "flip", "token": token["id"], "axis": axis}
            for token in self.state()["tokens"]
            for axis, cell in token["flips"].items()
            if cell and not self._limited()
        ]
        if self.snapshots:
            actions.append({"type": "undo"})
        if self._solved():
            actions.append(
                {"type": "finish" if self.index + 1 == len(self.levels) else "next-room"}
            )
        return actions

    def solution(self) -> list[str] | None:
        return shortest(self.picture, self.levels[self.index]["goal"])
