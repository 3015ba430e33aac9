"""The suites that ship with a game."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import SUITES, Suite
from flipgames.files.reading import read_levels
from flipgames.files.shipped import shipped


def suite_file(game: AnyGame, suite: Suite) -> Path:
    return shipped("levels") / game.id / f"{suite}.json"


def suites_of(game: AnyGame) -> list[Suite]:
    return [suite for suite in SUITES if suite_file(game, suite).is_file()]


@cache
def read_suite(game: AnyGame, suite: Suite) -> Sequence[Level]:
    return read_levels(suite_file(game, suite), [game])[1]
