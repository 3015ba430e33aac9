"""Gravity Flip: cross a corridor on its floor or its ceiling."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from flipgames.engine.capabilities import Generator, Solver
from flipgames.engine.game import Game, GameModels
from flipgames.games.gravity_flip import board, models, puzzles, rules, view, wording
from flipgames.games.gravity_flip.models import GravityFlipLevel

if TYPE_CHECKING:
    from flipgames.engine.encoding import Encoding


def _encoding(options: Mapping[str, int]) -> "Encoding":
    from flipgames.games.gravity_flip.encoding import encoding  # NumPy is slow to import.

    return encoding(options)


class GravityFlip(Game[GravityFlipLevel, rules.Corridor, rules.Run, rules.Outcome]):
    id = "gravity-flip"
    title = "Gravity Flip"
    summary = (
        "Every column after the first has one obstacle, on the floor or the ceiling.",
        "advance enters the next column on the same side; flip-advance enters it on the other.",
        "Stepping into an obstacle is a collision, and the runner stays where it is.",
        "A second, different collision in one level deadlocks the run until a restart.",
        "Reaching a level's last column scores 200 and opens the next level.",
    )
    rules_version = 1
    is_built_in = True
    campaign = ()
    actions = rules.ACTIONS
    outcomes = rules.OUTCOMES
    models = GameModels(
        level=GravityFlipLevel,
        state=models.GravityFlipState,
        effect=models.GravityFlipEffect,
        session=models.GravityFlipSession,
        action=models.Action,
        legal_action=models.LegalAction,
    )
    example_level = GravityFlipLevel(name="Hop", obstacles=["floor", "ceiling"])
    wording = wording.WORDING

    build_level = staticmethod(rules.build_corridor)
    start = staticmethod(rules.start)
    read_action = staticmethod(rules.read_action)
    reduce = staticmethod(rules.reduce)
    restart = staticmethod(rules.restart)
    legal_actions = staticmethod(rules.legal_actions)
    arrangement = staticmethod(rules.arrangement)
    describe = staticmethod(view.describe)
    moves_by_level = staticmethod(view.moves_by_level)
    narrate = staticmethod(view.narrate)
    board_text = staticmethod(board.board_text)
    board_picture = staticmethod(board.board_picture)

    solver = Solver(puzzles.solve, puzzles.guide, puzzles.analyse)
    generator = Generator(puzzles.generate, puzzles.generate_to, ("obstacles",))
    encoder = staticmethod(_encoding)

    def publish_action(self, action: str) -> str:
        return action

    def par(self, level: rules.Corridor) -> int:
        return len(level.obstacles)
