"""`flipgames eval`."""

import json
import re
import sys
from argparse import ArgumentTypeError, Namespace

from tqdm import tqdm

from flipgames.cli.shared import Commands, add_game, between, say, table
from flipgames.engine.fields import tidy_word
from flipgames.engine.game import DIFFICULTIES
from flipgames.scoring.episodes import BASELINES
from flipgames.scoring.scorecard import Score, play_episodes, summarize

_ERRORS_SHOWN = 5


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("eval", help="score a bot against par")
    add_game(parser)
    add = parser.add_argument
    add("bots", metavar="BOT", nargs="+", help="module:function, random or optimal")
    add("--seeds", type=_seeds, default="0-19", help="FIRST-LAST or one seed (default: 0-19)")
    add(
        "--difficulty",
        type=tidy_word,
        choices=DIFFICULTIES,
        action="append",
        help="repeatable (default: all)",
    )
    add("--max-moves", type=between(1), default=500, help="for an episode (default: 500)")
    add("--timeout", type=between(1, 86_400), default=10, help="seconds an episode (default: 10)")
    add("--no-baselines", action="store_true", help="leave out the random and optimal bots")
    add("--json", action="store_true", help="print JSON, with every episode")
    parser.set_defaults(run=_run)


def _seeds(text: str) -> range:
    found = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", text)
    if not found or not (seeds := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise ArgumentTypeError("expected a seed such as 7, or a range such as 0-19")
    return seeds


def _run(options: Namespace) -> int:
    bots = list(dict.fromkeys([*options.bots, *(() if options.no_baselines else BASELINES)]))
    difficulties = [name for name in DIFFICULTIES if name in (options.difficulty or DIFFICULTIES)]
    playing = play_episodes(
        options.game, bots, difficulties, options.seeds, options.max_moves, options.timeout
    )
    total = len(bots) * len(difficulties) * len(options.seeds)
    episodes = list(tqdm(playing, total=total, unit="episode", leave=False, disable=None))
    rows = summarize(episodes)
    if options.json:
        say(json.dumps({"game": options.game.id, "scores": rows, "episodes": episodes}, indent=2))
        return 0
    header = ["difficulty", "bot", "solved", "moves", "par", "moves/par", "errors"]
    say(table([header, *map(_cells, rows)]))
    for episode in [episode for episode in episodes if episode["error"]][:_ERRORS_SHOWN]:
        say("{bot}, {difficulty} seed {seed}: {error}".format_map(episode), sys.stderr)
    return 0


def _cells(row: Score) -> list[object]:
    ratio = row["moves_per_par"] and f"{row['moves_per_par']:.2f}"
    solved = f"{row['solved']}/{row['episodes']}"
    return [row["difficulty"], row["bot"], solved, row["moves"], row["par"], ratio, row["errors"]]
