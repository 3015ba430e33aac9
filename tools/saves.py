"""Saves of the states that take long to reach, for front-end tests."""

from itertools import product

from flipgames.engine.dicts import SaveDict
from flipgames.engine.game import AnyGame, Run
from flipgames.engine.levels import make_pack
from flipgames.engine.needs import solve
from flipgames.engine.runs import play
from flipgames.engine.saves import write_save
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.files.reading import campaign_of

_MAX_ACTIONS_TO_LOSE = 4


def named_saves(game: AnyGame) -> dict[str, SaveDict]:
    start = game.start(make_pack(game, campaign_of(game)))
    way = _best_way(game, start)
    runs = {
        "one-step-from-the-end": next(run for run in reversed(way) if run.status == "playing"),
        "last-room-solved": way[-2] if way[-2].status == "solved" else None,
        "completed": way[-1],
        "deadlocked": _quickest_deadlock(game, start),
    }
    return {name: write_save(game, run) for name, run in runs.items() if run}


def _best_way(game: AnyGame, start: Run) -> list[Run]:
    """Every run on a shortest way through the campaign."""
    way = [start]
    while way[-1].status != "completed":
        # In a solved level there is nothing to search for, and one action leads out of it.
        actions = solve(game, way[-1], DEFAULT_BUDGET).actions or [_exit(game, way[-1])]
        for action in actions:
            way.append(game.reduce(way[-1], action)[0])
    return way


def _exit(game: AnyGame, run: Run) -> str:
    last = game.describe(run).legal_actions[-1]
    return next(action for action in game.actions if game.publish_action(action) == last)


def _quickest_deadlock(game: AnyGame, start: Run) -> Run | None:
    for length in range(1, _MAX_ACTIONS_TO_LOSE + 1):
        for actions in product(game.actions, repeat=length):
            if (run := play(game, start, actions)[0]).status == "deadlocked":
                return run
    return None
