"""A Gravity Flip bot that reads only the visible state.

python examples/gravity_bot.py [URL]                      plays the campaign on a server
flipgames eval gravity-flip examples.gravity_bot:choose   scores it
"""

import sys

from flipgames.client import Client
from flipgames.models import GravityFlipSession


def choose(session: GravityFlipSession) -> str:
    state = session.state
    ahead = state.corridor[state.column]  # Columns count from 1, so this is the next one.
    return "flip-advance" if ahead == state.side else "advance"


if __name__ == "__main__":
    with Client(*sys.argv[1:]) as client:
        session = client.gravity_flip.create()
        while session.legal_actions:
            session = client.gravity_flip.act(session, choose(session)).session
    print(session.status_text)
