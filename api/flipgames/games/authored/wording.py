"""An authored game in words."""

import re
from collections.abc import Mapping
from typing import Any

from flipgames.engine.prompts import Phrase, Wording
from flipgames.engine.puzzle import Puzzle
from flipgames.games.authored.rules import Outcome, Run

_ENDINGS = {"playing": "", "solved": ", won", "completed": ", won", "deadlocked": ", lost"}
MESSAGES: dict[Outcome, str] = {
    "moved": "Played {action}.",
    "solved": "Played {action}, and the level is won.",
    "completed": "Played {action}, and the last level is won.",
    "lost": "Played {action}, and the level is lost.",
    "undone": "The last move is taken back.",
    "next_level": "The next level is open.",
    "illegal_action": "{action} cannot be played in this position.",
    "nothing_to_undo": "No move stands in this level, so there is nothing to undo.",
    "not_solved": "The level is not won yet.",
    "unknown_action": "Unknown action; send one of the legal actions.",
    "frozen": "The run is completed, so only a restart or a load changes it.",
    "limit_reached": "Too many moves stand in this run; undo some or restart the level.",
}


def status_text(run: Run) -> str:
    moves = "1 move" if run.moves == 1 else f"{run.moves} moves"
    return f"Level {run.level} of {len(run.pack.levels)}{_ENDINGS[run.status]} after {moves}."


def wording_of(
    puzzle: Puzzle[Any, Any], rules: str, spellings: Mapping[str, str], can_undo: bool
) -> Wording:
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = re.compile(rf"(?:{longest_first})(?!(?<=\w)\w)", re.IGNORECASE)
    undo = '"undo" takes back a move' if can_undo else "No move can be taken back"
    return Wording(
        f"You are playing {puzzle.title}. Win in as few actions as you can.\n\n{rules}\n\n"
        f'{undo}, and "next-level" leaves a level that is won.\n',
        _position,
        [Phrase(pattern, lambda found: spellings.get(found[0].lower()))],
    )


def _position(state: Mapping[str, Any]) -> str:
    place = f"level {state['level']} of {state['level_count']}{_ENDINGS[state['status']]}"
    return f"Position: {place}.\n{state['board']}"
