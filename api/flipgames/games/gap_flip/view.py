"""A run and its steps in JSON and in words."""

from flipgames.engine.game import View
from flipgames.games.gap_flip.actions import FLIPS, NEXT_ROOM, PUBLISHED, UNDO
from flipgames.games.gap_flip.dicts import CellDict, EffectDict, SpanDict, StateDict, TokenDict
from flipgames.games.gap_flip.level import LETTERS, MAX_SIDE
from flipgames.games.gap_flip.models import Status
from flipgames.games.gap_flip.room import ACROSS, DOWN, x_and_y
from flipgames.games.gap_flip.rules import Outcome, Run, corridor, legal_actions

# Masataka Okabe and Kei Ito's palette, which most colour-blind people can tell apart, with grey
# for its black.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#999999")
COLORS = dict(zip(LETTERS, _PALETTE, strict=True))

# All answers share these dicts, which is safe because answers are only ever serialized.
_CELLS = range(DOWN * (MAX_SIDE + 1))
_POINTS = [CellDict(x=x, y=y) for x, y in map(x_and_y, _CELLS)]
_IN_WORDS = [f"({x}, {y})" for x, y in map(x_and_y, _CELLS)]
_SPANS = [
    [SpanDict(first=first, last=last) for last in range(MAX_SIDE)] for first in range(MAX_SIDE)
]

_MESSAGES: dict[Outcome, str] = {
    "next_room": "The next room is open.",
    "completed": "The last room is finished.",
    "equal_gaps": "The gaps on both sides are equal, so this flip would not move the token.",
    "unknown_token": "This room has no such token; it has {letters}.",
    "nothing_to_undo": "No flip stands in this room, so there is nothing to undo.",
    "not_solved": "The room is not solved: every token must be on its own goal.",
    "last_room": "This is the last room; send finish.",
    "not_last_room": "This is not the last room; send next-room.",
    "unknown_action": "Unknown action; the actions are a token and an axis (A horizontal, "
    "A vertical), undo, next-room and finish.",
    "frozen": "The run is completed, so only a restart or a load changes it.",
    "limit_reached": "Too many flips stand in this run; undo some or restart the room.",
}


def describe(run: Run) -> View:
    room, cells, status = run.room, run.cells, run.status
    tokens: list[TokenDict] = []
    moving: list[str] = []
    matched = 0
    for index, cell in enumerate(cells):
        letter, goal = room.letters[index], room.goal[index]
        left, right, across = corridor(room.floor, cells, cell, ACROSS)
        above, below, down = corridor(room.floor, cells, cell, DOWN)
        tokens.append(
            {
                "id": letter,
                "color": COLORS[letter],
                "position": _POINTS[cell],
                "goal": _POINTS[goal],
                "matched": cell == goal,
                "flips": {
                    "horizontal": _POINTS[across] if across != cell else None,
                    "vertical": _POINTS[down] if down != cell else None,
                },
                "corridors": {
                    "horizontal": _SPANS[(left + 1) % DOWN][(right - 1) % DOWN],
                    "vertical": _SPANS[above // DOWN][below // DOWN - 2],
                },
            }
        )
        if across != cell:
            moving.append(f"{letter} h")
        if down != cell:
            moving.append(f"{letter} v")
        matched += cell == goal

    legal = legal_actions(run, moving)
    state: StateDict = {
        "status": status,
        "level": run.level,
        "level_count": len(run.pack.levels),
        "name": room.name,
        "width": len(room.grid[0]),
        "height": len(room.grid),
        "grid": room.grid,
        "tokens": tokens,
        "moves": run.moves,
        "par": room.par,
        "can_undo": UNDO in legal,
    }
    return View(state, [*map(PUBLISHED.get, legal)], _status_text(run, status, matched))


def _status_text(run: Run, status: Status, matched: int) -> str:
    where = f"Room {run.level} of {len(run.pack.levels)}"
    flips = "1 flip" if run.moves == 1 else f"{run.moves} flips"
    if status == "playing":
        return f"{where}: {matched} of {len(run.cells)} matched after {flips}."
    ending = ", and the run is completed." if run.completed else "."
    return f"{where} solved in {flips}{ending}"


def moves_by_level(run: Run) -> list[int]:
    actions, moves, entered = list(run.history), [], 0
    for _ in range(run.level - 1):
        left = actions.index(NEXT_ROOM, entered)
        moves.append(left - entered)
        entered = left + 1
    return [*moves, run.moves]


def narrate(
    before: Run, action: str | None, after: Run, outcome: Outcome
) -> tuple[str, EffectDict | None]:
    if action is None or after is before:
        return _MESSAGES[outcome].format(letters=", ".join(before.room.letters)), None
    flip = FLIPS.get(before.history.last if action == UNDO else action)
    if flip is None:
        return _MESSAGES[outcome], {
            "action": PUBLISHED[action],
            "token": None,
            "from": None,
            "to": None,
        }
    index = before.room.letters.index(flip.token)
    left, landed = before.cells[index], after.cells[index]
    verb = "went back" if action == UNDO else "flipped"
    ending = ", and the room is solved." if outcome == "solved" else "."
    return (
        f"{flip.token} {verb} to {_IN_WORDS[landed]}{ending}",
        {
            "action": PUBLISHED[action],
            "token": flip.token,
            "from": _POINTS[left],
            "to": _POINTS[landed],
        },
    )
