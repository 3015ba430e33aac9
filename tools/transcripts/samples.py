"""The built-in games as samples, whose oracles share no code with the server."""

from flipgames.conformance.sample import Ending, Sample
from flipgames.engine.fields import Json
from flipgames.files.installed import game_named
from tools.samples import MIRROR, save_of
from tools.transcripts.gap_oracle import GapOracle
from tools.transcripts.gravity_oracle import GravityOracle

A, F = "advance", "flip-advance"
CORRIDORS: list[Json] = [
    {"name": "One", "obstacles": ["ceiling", "floor", "floor"]},
    {"obstacles": ["floor", "ceiling"]},
]
ROOMS: list[Json] = [
    {"name": "One", **MIRROR, "par": 1},
    {"start": ["#.A...B"], "goal": ["#...A.B"]},
]


def _save_of(oracle: GravityOracle | GapOracle) -> Json:
    return save_of(oracle.game, oracle.levels, list(oracle.standing))


GRAVITY = Sample(
    game_named("gravity-flip"), GravityOracle, _save_of, CORRIDORS, [A, F, A], Ending(3)
)
GAP = Sample(game_named("gap-flip"), GapOracle, _save_of, ROOMS, ["A h", "next-room"], Ending(1))
