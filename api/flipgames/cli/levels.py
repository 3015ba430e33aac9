"""`flipgames levels check` and `flipgames levels generate`."""

import json
from argparse import Namespace
from collections.abc import Iterator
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
from flipgames.engine.fields import MAX_LOCAL_LEVELS
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import installed_games
from flipgames.files.reading import read_levels, write_pars
from flipgames.service.checks import check_levels


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("levels", help="check or generate a level file")
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    check = actions.add_parser("check", help="report each level's solvability and par")
    check.add_argument("file", metavar="FILE", type=Path, help="a level file")
    add_games(check, "any that is installed")
    check.add_argument("--explain", action="store_true", help="say what can be reached in each")
    check.add_argument("--write", action="store_true", help="put the proven pars into the file")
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
    rows: list[list[object]] = [["level", "name", "status", "par", ""]]
    sound, explanations, pars = True, [], {}
    for number, level in enumerate(levels, start=1):
        (check,) = check_levels(game, [level], options.budget, options.explain)
        note = ""
        if check["status"] == "unknown":
            note = "the search gave up; raise --budget"
        elif options.write and check["par"] and "par" in type(level).model_fields:
            if check["par"] != check["stated_par"]:
                pars[number - 1] = check["par"]
        elif check["stated_par"] not in (None, check["par"]):
            note = f"but the file says par {check['stated_par']}"
        sound = sound and check["status"] == "solvable" and not note
        rows.append([number, level.name, check["status"], check["par"], note])
        if "analysis" in check:
            explanations += [f"\nLevel {number}", *_explained(check["analysis"])]
    say("\n".join([table(rows), *explanations]))
    if pars:
        write_pars(options.file, pars)
        say(f"Pars written to {options.file}: {len(pars)}")
    return 0 if sound else 1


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
