"""Levels, saves and seeds as a Python caller gives them. A bad one is a ValueError."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from flipgames.contract.api_models import api_models
from flipgames.contract.reading import refusal_of
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.saves import restore
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Refusal
from flipgames.files.reading import read_levels, read_save

File = str | PathLike[str]
LevelsOrFile = Sequence[Level | Mapping[str, Any]] | File


def levels_in(game: AnyGame, levels: LevelsOrFile) -> list[Level]:
    """A list may be longer than a pack, since a training set is played one level at a time."""
    if isinstance(levels, str | PathLike):
        with naming_the_cause():
            return read_levels(Path(levels), [game])[1]
    if not levels or isinstance(levels, Mapping):
        raise ValueError(
            "levels must be a list of one or more levels, or the path of a level file."
        )
    checked = []
    for index, level in enumerate(levels):
        with naming_the_cause(level, f"levels[{index}]: "):
            checked.append(game.models.level.model_validate(level))
    return checked


def run_in(game: AnyGame, save: Mapping[str, Any] | File) -> Run:
    with naming_the_cause({"save": save}):
        if isinstance(save, str | PathLike):
            checked = read_save(Path(save), game)
        else:
            checked = api_models(game).load_request.model_validate({"save": save}).save
        return restore(game, checked)


def generate_request(seed: object, difficulty: object, figures: Mapping[str, object]) -> Generate:
    fields = {"seed": seed, "difficulty": difficulty, **figures}
    with naming_the_cause(fields):
        return Generate.model_validate(fields)


@contextmanager
def naming_the_cause(document: object = None, place: str = "") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValueError(place + refusal_of(document, error.errors()).detail) from None
    except (FileError, Refusal) as error:
        raise ValueError(str(error)) from None
