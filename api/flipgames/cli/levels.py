"""`flipgames levels check` and `flipgames levels generate`."""

import json
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from flipgames.cli.shared import (
    Commands,
    add_budget,
    add_game,
    add_games,
    add_seed,
    between,
    generated_by,
    say,
    table,
)
from flipgames.contract.dicts import AnalysisDict
from flipgames.engine.fields import MAX_LOCAL_LEVELS, MAX_SOLUTION_MOVES, Json
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.needs import solver_of
from flipgames.engine.pars import Finding, needs_par
from flipgames.engine.stated import stated_par, stated_solution, takes_solution
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import installed_games
from flipgames.files.reading import read_levels, update_levels
from flipgames.service.checks import check_levels


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("levels", help="check or generate a level file")
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    check = actions.add_parser("check", help="report each level's solvability and par")
    check.add_argument("file", metavar="FILE", type=Path, help="a level file")
    add_games(check, "any that is installed")
    check.add_argument("--explain", action="store_true", help="say what can be reached in each")
    check.add_argument(
        "--write", action="store_true", help="put each level's par and solution into the file"
    )
    add_budget(check)
    check.set_defaults(run=_check)

    generate = actions.add_parser("generate", help="make a level file from a seed")
    add_game(generate)
    add_seed(generate, "default: 0", default=0)
    generate.add_argument(
        "--count", type=between(1, MAX_LOCAL_LEVELS), default=1, help="default: 1"
    )
    generate.add_argument("-o", "--output", type=Path, help="a new file (default: standard output)")
    generate.set_defaults(run=_generate)


def _check(options: Namespace) -> int:
    game, levels = read_levels(options.file, options.game or installed_games())
    if game.scorer or options.explain:
        solver_of(game)
    rows: list[list[object]] = [["level", "name", "status", "par", ""]]
    sound, explanations, updates = True, [], {}
    for index, level in enumerate(levels):
        [check] = check_levels(game, [level], options.budget, options.explain)
        finding, shortest, analysis = check
        if options.write and (fields := _found_fields(game, level, finding, shortest)):
            updates[index], level = fields, level.model_copy(update=fields)
            finding = finding._replace(flaw=None)
        fault = _fault_in(game, level, finding)
        sound = sound and finding.status == "solvable" and not fault
        unproven = "by its solution; not proven" if finding.par and not finding.is_proven else ""
        rows.append([index + 1, level.name, finding.status, finding.par, fault or unproven])
        if analysis:
            explanations += [f"\nLevel {index + 1}", *_explained(analysis)]
    say("\n".join([table(rows), *explanations]))
    if updates:
        update_levels(options.file, updates)
        say(f"Levels whose par or solution was written to {options.file}: {len(updates)}")
    return 0 if sound else 1


def _found_fields(game: AnyGame, level: Level, finding: Finding, shortest: Sequence[str]) -> Json:
    """What the file lacks. A request's levels share one budget, so any may need its solution."""
    fields: Json = {}
    if finding.par and needs_par(game) and finding.par != stated_par(level):
        fields["par"] = finding.par
    is_needed = finding.flaw or len(stated_solution(level) or ()) != len(shortest)
    if is_needed and len(shortest) <= MAX_SOLUTION_MOVES and takes_solution(type(level)):
        fields["solution"] = [*shortest]
    return fields


def _fault_in(game: AnyGame, level: Level, finding: Finding) -> str | None:
    if finding.flaw:
        return f"its solution is wrong: {finding.flaw}"
    if finding.status == "unknown":
        return "the search gave up; raise --budget, or give it a solution"
    stated = stated_par(level)
    return None if stated in (None, finding.par) else f"but the file says par {stated}"


def _explained(found: AnalysisDict) -> Iterator[str]:
    for name, count in (
        ("Positions", found["positions"]),
        ("Shortest solutions", found["solutions"]),
    ):
        yield f"  {name}: {'not known; raise --budget' if count is None else f'{count:,}'}"
    if found["stuck"] is not None:
        together = "none, but they cannot all be on their goals at once"
        yield f"  Tokens that can never reach their goals: {', '.join(found['stuck']) or together}"
    if found["nearest"]:
        yield "  The nearest goal that can be reached:"
        yield from (f"    {row}" for row in found["nearest"])
    if farthest := found["farthest"]:
        yield f"  The hardest goal, with a par of {farthest['distance']}:"
        yield from (f"    {row}" for row in farthest["goal"])


def _generate(options: Namespace) -> int:
    if options.output and options.output.exists():
        raise UsageError(f"{options.output} already exists. Remove it or choose another name.")
    levels = generated_by(options, options.count)
    text = json.dumps(
        {"levels": [level.model_dump(exclude_none=True) for level in levels]}, indent=2
    )
    if options.output:
        options.output.write_text(text + "\n", encoding="utf-8")
        say(f"Wrote {options.output}")
    else:
        say(text)
    return 0
