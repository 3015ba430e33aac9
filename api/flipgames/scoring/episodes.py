"""One bot on one level."""

import importlib
import random
import traceback
from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from flipgames.contract.answers import Session
from flipgames.contract.api_models import api_models
from flipgames.engine.game import CLEARED, AnyGame, Difficulty, Run
from flipgames.service import views

Bot = Callable[[Session[object, object]], object]

EpisodeResult = Literal["solved", "lost", "out_of_moves", "timeout", "error"]

BASELINES = ("random", "optimal")


class Puzzle(NamedTuple):
    game: AnyGame
    difficulty: Difficulty
    seed: int
    run: Run
    solution: tuple[str, ...]


class Ending(NamedTuple):
    result: EpisodeResult
    moves: int | None = None
    error: str | None = None


def load_bot(name: str) -> Bot:
    module, _, function = name.partition(":")
    if not module or not function:
        raise ValueError("a bot is named module:function, or is random or optimal")
    bot: Bot = getattr(importlib.import_module(module), function)
    if not callable(bot):
        raise TypeError(f"{function} is not a function")
    return bot


def _bot_for(name: str, puzzle: Puzzle) -> Bot:
    if name == "random":
        return lambda session: random.choice(session.legal_actions)
    if name == "optimal":
        return lambda session: puzzle.solution[session.version]
    return load_bot(name)


def play_episode(name: str, puzzle: Puzzle, max_moves: int) -> Ending:
    """Every action that the bot returns is a move, even one that changes nothing."""
    game, run, version = puzzle.game, puzzle.run, 0
    models, bot = api_models(game), _bot_for(name, puzzle)
    label = f"{puzzle.difficulty}-{puzzle.seed}"
    random.seed(label)  # A bot that uses `random` then gets the same score each time.
    moves = 0
    while True:
        session = cast(
            Session[object, object],
            models.session.model_validate(views.session(game, label, run, version)),
        )
        if run.status != "playing":
            return Ending("solved" if run.status in CLEARED else "lost", moves)
        if moves == max_moves:
            return Ending("out_of_moves", moves)
        try:
            choice = bot(session)
        except Exception as error:
            return Ending("error", moves, describe_error(error))
        try:
            action = game.read_action(models.action_request(action=choice).action)
        except ValueError:
            action = None
        if action is None:
            return Ending("error", moves, f"The bot returned {choice!r:.60}, which is no action")
        after, _ = game.reduce(run, action)
        run, version, moves = after, version + (after is not run), moves + 1


def describe_error(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error!s:.200} ({last.filename}, line {last.lineno})"
