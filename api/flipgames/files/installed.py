"""Finding games: the built-in ones, those of installed packages, and those named by module."""

import logging
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import NamedTuple

from pydantic import ValidationError

from flipgames.contract.api_models import schema_prefix
from flipgames.engine.game import AnyGame, as_any_game
from flipgames.engine.puzzle import Puzzle
from flipgames.errors.fatal import GameError
from flipgames.games import GAMES

log = logging.getLogger("flipgames")

_GROUP = "flipgames.games"


class _Found(NamedTuple):
    game: AnyGame
    source: str
    """What `game_named` takes in any process."""


_known = {game.id: _Found(game, game.id) for game in GAMES}
"""By id: the built-in games, and those that this process was given as `module:name`."""


def game_named(name: str) -> AnyGame:
    """A game by its id, or by `module:name`. That imports, so never pass a stranger's text."""
    if ":" in name:
        return _from_module(name.strip())
    game_id = name.strip().lower()
    if found := _known.get(game_id):
        return found.game
    games, faults = _installed()
    if game_id in games:
        return games[game_id]
    choices = " or ".join([*_known, *games])
    raise GameError(faults.get(game_id) or f"There is no such game; use {choices}.")


def source_of(game: AnyGame) -> str:
    return _known[game.id].source if game.id in _known else game.id


@cache
def installed_games() -> Sequence[AnyGame]:
    """A broken package is reported and left out, so that it cannot stop the other games."""
    games, faults = _installed()
    for fault in faults.values():
        log.warning("%s It is left out.", fault)
    return (*GAMES, *games.values())


def chosen_games(names: Sequence[str]) -> Sequence[AnyGame]:
    """With no names, all that are installed."""
    return [*{game.id: game for game in map(game_named, names)}.values()] or installed_games()


@cache
def _installed() -> tuple[dict[str, AnyGame], dict[str, str]]:
    """The games of other packages by id, and what is wrong with the rest by entry point."""
    loaded, faults = {}, {}
    for entry in sorted(entry_points(group=_GROUP), key=lambda entry: entry.name):
        try:
            loaded[entry] = _load(entry.value, f"{entry.name} ({entry.value})")
        except GameError as error:
            faults[entry.name.lower()] = str(error)
    games = {}
    for entry, game in loaded.items():
        # Neither of two rivals is served, since one would open sessions that the other had made.
        if rival := _rival_of(game, [*GAMES, *loaded.values()]):
            faults[game.id] = _taken(f"{entry.name} ({entry.value})", game, rival)
        else:
            games[game.id] = game
    return games, faults


def _from_module(source: str) -> AnyGame:
    # As with `python -m`, a module in the working folder is found. Worker processes inherit this.
    if (folder := os.getcwd()) not in sys.path:  # noqa: PTH109 - sys.path holds text
        sys.path.append(folder)
    game = _load(source, source)
    others = [*(found.game for found in _known.values()), *_installed()[0].values()]
    if rival := _rival_of(game, others):
        raise GameError(_taken(source, game, rival))
    _known[game.id] = _Found(game, source)
    return game


def _load(source: str, name: str) -> AnyGame:
    from flipgames.games.authored import authored  # Most servers have no such game.

    try:
        kind = resolve_name(source)
        if not (isinstance(kind, type) and issubclass(kind, Puzzle)):
            raise TypeError("it is not a subclass of flipgames.puzzle.Puzzle")
        return as_any_game(authored(kind))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"a {error.title} is not valid: {' '.join(map(str, first['loc']))} {first['msg']}"
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
    raise GameError(f"The game {name} cannot be loaded: {cause.rstrip('.')}.")


def _rival_of(game: AnyGame, others: Sequence[AnyGame]) -> AnyGame | None:
    """Ids that differ only in a hyphen before a digit would give their schemas the same names."""
    prefix = schema_prefix(game.id)
    return next(
        (one for one in others if one is not game and schema_prefix(one.id) == prefix), None
    )


def _taken(name: str, game: AnyGame, rival: AnyGame) -> str:
    return f"The game {name} has the id {game.id}, which {rival.title} has taken."
