"""`flipgames solve`."""

import json
from argparse import Namespace

from flipgames.cli.shared import Commands, add_budget, between, say
from flipgames.cli.sources import add_level_source, chosen_levels
from flipgames.engine.levels import solve_levels
from flipgames.engine.needs import solver_of
from flipgames.engine.search import SearchStatus
from flipgames.errors.fatal import UsageError
from flipgames.files.reading import campaign_of

_FAILURES: dict[SearchStatus, str] = {
    "unsolvable": "unsolvable",
    "unknown": "unknown; raise --budget",
}


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("solve", help="print shortest solutions")
    add_level_source(parser)
    parser.add_argument("--level", type=between(1), help="only this level, counted from 1")
    add_budget(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    game = options.game
    solver_of(game)
    levels = chosen_levels(options) or campaign_of(game)
    if (options.level or 1) > len(levels):
        raise UsageError(f"There is no level {options.level}; the last is {len(levels)}.")
    solved_all, rows = True, []
    for number in [options.level] if options.level else range(1, len(levels) + 1):
        level = levels[number - 1]
        solution = solve_levels(game, [level], options.budget)[0]
        solved_all = solved_all and solution.status == "found"
        way = f"par {len(solution.actions)}: {', '.join(solution.actions)}"
        name = level.name or "Unnamed"
        par = len(solution.actions) if solution.status == "found" else None
        found = {"status": solution.status, "par": par, "solution": par and solution.actions}
        rows.append({"level": number, "name": level.name, **found})
        if not options.json:
            say(f"{number}. {name}, {_FAILURES.get(solution.status, way)}")
    if options.json:
        say(json.dumps({"levels": rows}))
    return 0 if solved_all else 1
