"""Small levels whose behaviour is easy to foresee."""

import json

from flipgames.engine.fields import Json
from flipgames.files.shipped import shipped

MIRROR: Json = {"start": ["#.A...."], "goal": ["#....A."]}
ENDLESS: Json = {"start": ["A...", "...."], "goal": ["....", "A..."]}
"""`A h` always moves and never solves it, so it can be played for ever."""
UNSOLVABLE: Json = {"start": ["A..."], "goal": [".A.."]}


def campaign(game_id: str) -> list[Json]:
    levels: list[Json] = json.loads((shipped("levels") / f"{game_id}.json").read_bytes())["levels"]
    return levels


def save_of(game_id: str, levels: list[Json], actions: list[str]) -> Json:
    head = {"format": "flipgames-save", "format_version": 1, "game": game_id, "rules_version": 1}
    return {**head, "levels": levels, "actions": actions}
