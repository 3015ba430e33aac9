"""`flipgames show`."""

import json
from argparse import Namespace
from itertools import islice
from pathlib import Path
from textwrap import indent

from flipgames.cli.scores import score_text
from flipgames.cli.shared import Commands, add_games, between, say
from flipgames.engine.saves import write_save
from flipgames.errors.fatal import FileError
from flipgames.scoring.log import Log
from flipgames.service import turns


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("show", help="print one episode of a run, move by move")
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder of eval --out")
    parser.add_argument("number", metavar="N", type=between(1), help="the episode, from 1")
    parser.add_argument("--save", metavar="FILE", type=Path, help="a new file, for a replay")
    add_games(parser, "the installed one that the run names")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    log = Log(options.folder)
    plan = log.read_plan()
    if options.number > len(results := log.read_results(plan)):
        raise FileError(log.folder, f"It has only {len(results)} episodes.")
    bot, level = results[options.number - 1].bot, results[options.number - 1].level
    episode = next(one for one in log.read_episodes() if (one.bot, one.level) == (bot, level))
    if level < 1 or not (puzzle := next(islice(plan.puzzles(), level - 1, None), None)):
        raise FileError(log.folder, f"Level {level} is not in the run.")
    game, run = plan.rules, plan.maker(puzzle).start()
    say(f"{bot}, {episode.place}\n\n{game.board_text(run)}")
    # After its last move, a bot may have replied some more before it failed.
    for index in range(max(len(episode.actions), len(episode.replies))):
        for reply in episode.replies[index] if index < len(episode.replies) else ():
            say(indent(reply or "(nothing)", "> ", lambda _: True))
        if index < len(episode.actions):
            turn = turns.act(action := episode.actions[index], game, run)
            played = f"{action}. {turn.message}" if action else "No reply could be read."
            run = turn.run
            say(f"Move {index + 1}: {played}\n\n{game.board_text(run)}")
    score = "" if episode.score is None else f", score {score_text(episode.score)}"
    say(f"Result: {episode.result}{score}. {episode.error or ''}".strip())
    if options.save:
        with options.save.open("x", encoding="utf-8") as file:
            json.dump(write_save(game, run), file, indent=2)
    return 0
