"""A Gap Flip bot that reads only the visible state, and plans by breadth-first search.

python examples/gap_bot.py [URL]                  plays the campaign on a server
flipgames eval gap-flip examples.gap_bot:choose   scores it
"""

import sys
from collections import deque
from collections.abc import Iterator

from flipgames.client import Client
from flipgames.models import GapFlipSession, GapFlipState

Cell = tuple[int, int]
Position = tuple[Cell, ...]

_plans: dict[str, list[str]] = {}


def flips(floor: set[Cell], position: Position) -> Iterator[tuple[int, str, Position]]:
    free = floor.difference(position)
    for index, (x, y) in enumerate(position):
        for axis, dx, dy in ("h", 1, 0), ("v", 0, 1):
            ahead = behind = 1
            while (x + ahead * dx, y + ahead * dy) in free:
                ahead += 1
            while (x - behind * dx, y - behind * dy) in free:
                behind += 1
            cell = (x + (ahead - behind) * dx, y + (ahead - behind) * dy)
            yield index, axis, (*position[:index], cell, *position[index + 1 :])


def plan(state: GapFlipState) -> list[str]:
    floor = {
        (x, y) for y, row in enumerate(state.grid) for x, cell in enumerate(row) if cell == "."
    }
    start = tuple((token.position.x, token.position.y) for token in state.tokens)
    goal = tuple((token.goal.x, token.goal.y) for token in state.tokens)
    ways: dict[Position, list[str]] = {start: []}
    waiting = deque([start])
    while goal not in ways:
        position = waiting.popleft()
        for index, axis, reached in flips(floor, position):
            if reached not in ways:
                ways[reached] = [*ways[position], f"{state.tokens[index].id} {axis}"]
                waiting.append(reached)
    return ways[goal]


def choose(session: GapFlipSession) -> str:
    state = session.state
    if state.status == "solved":
        return "finish" if state.level == state.level_count else "next-room"
    if not _plans.get(session.id):
        _plans[session.id] = plan(state)
    return _plans[session.id].pop(0)


if __name__ == "__main__":
    with Client(*sys.argv[1:]) as client:
        session = client.gap_flip.create()
        while session.legal_actions:
            session = client.gap_flip.act(session, choose(session)).session
    print(session.status_text)
