"""Gravity Flip again, from the written rules and on purpose unlike the reducer.

It imports nothing from flipgames, so that the two cannot share a mistake.
"""

import re
from typing import Any

Json = dict[str, Any]


class GravityOracle:
    game = "gravity-flip"

    def __init__(self, levels: list[Json]) -> None:
        self.levels = levels
        self.restart()

    def restart(self) -> None:
        self.status, self.index, self.score = "playing", 0, 0
        self.path = ["floor"]
        self.failures: list[Json] = []
        self.standing: list[str] = []

    def play(self, text: Any) -> str:
        self.effect: Json | None = None
        if self.status != "playing":
            return "frozen"
        action = re.sub(r"\s*\+\s*", "-", text.strip().lower()) if type(text) is str else ""
        if action not in ("advance", "flip-advance"):
            return "unknown_action"
        upside_down = (self.path[-1] == "ceiling") ^ (action == "flip-advance")
        side = "ceiling" if upside_down else "floor"
        corridor = self.state()["corridor"]
        signature = {"level": self.index + 1, "column": len(self.path), "action": action}
        if signature in self.failures:
            return "collided_again"
        self.standing.append(action)
        self.effect = {**signature, "column": len(self.path) + 1, "side": side}
        if corridor[len(self.path)] == side:
            self.failures.append(signature)
            if len(self.failures) == 1:
                return "collided"
            self.status = "deadlocked"
            return "deadlocked"
        self.path.append(side)
        if len(self.path) < len(corridor):
            return "advanced"
        self.score += 200
        if self.index + 1 == len(self.levels):
            self.status = "completed"
            return "completed"
        self.index, self.path, self.failures = self.index + 1, ["floor"], []
        return "level_cleared"

    def state(self) -> Json:
        level = self.levels[self.index]
        return {
            "status": self.status,
            "level": self.index + 1,
            "level_count": len(self.levels),
            "name": level.get("name"),
            "column": len(self.path),
            "column_count": len(level["obstacles"]) + 1,
            "side": self.path[-1],
            "gravity": "down" if self.path[-1] == "floor" else "up",
            "score": self.score,
            "corridor": [None, *level["obstacles"]],
            "path": list(self.path),
            "failures": list(self.failures),
        }

    def legal(self) -> list[Any]:
        return ["advance", "flip-advance"] if self.status == "playing" else []

    def solution(self) -> list[str]:
        ahead = self.levels[self.index]["obstacles"][len(self.path) - 1 :]
        blocked_now = "floor" if self.path[-1] == "ceiling" else "ceiling"
        before = [blocked_now, *ahead]
        return [
            "advance" if a == b else "flip-advance" for a, b in zip(before, ahead, strict=False)
        ]
