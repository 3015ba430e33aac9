"""A Gap Flip bot that copies the visible room into the simulator, and solves it there.

python examples/gap_bot.py [URL]                  plays the campaign on a server
flipgames eval gap-flip examples.gap_bot:choose   scores it
"""

import sys

from flipgames import sim
from flipgames.client import Client
from flipgames.models import GapFlipSession, GapFlipState

_plans: dict[str, list[str]] = {}


def simulate(state: GapFlipState) -> sim.Position:
    start, goal = ([list(row) for row in state.grid] for _ in range(2))
    for token in state.tokens:
        start[token.position.y][token.position.x] = token.id
        goal[token.goal.y][token.goal.x] = token.id
    level = {"start": list(map("".join, start)), "goal": list(map("".join, goal))}
    return sim.start("gap-flip", levels=[level])


def choose(session: GapFlipSession) -> str:
    state = session.state
    if state.status == "solved":
        return "finish" if state.level == state.level_count else "next-room"
    if not _plans.get(session.id):
        _plans[session.id] = simulate(state).solution() or []
    return _plans[session.id].pop(0)


if __name__ == "__main__":
    with Client(*sys.argv[1:]) as client:
        session = client.gap_flip.create()
        while session.legal_actions:
            session = client.gap_flip.act(session, choose(session)).session
    print(session.status_text)
