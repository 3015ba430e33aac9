"""Gap Flip: mirror tokens in their corridors until each is on its goal."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from flipgames.engine.capabilities import Generator, Solver
from flipgames.engine.game import Game, GameModels
from flipgames.engine.search import Analysis, Budget, Guidance, Solution
from flipgames.games.gap_flip import board, models, room, rules, view, wording
from flipgames.games.gap_flip.actions import PUBLISHED, read_action
from flipgames.games.gap_flip.generator import generate, generate_to
from flipgames.games.gap_flip.level import GapFlipLevel, likeness

if TYPE_CHECKING:
    from flipgames.engine.encoding import Encoding


# NumPy is slow to import, so each of these imports its module when it is first called.
def _solve(run: rules.Run, budget: int) -> Solution:
    from flipgames.games.gap_flip.search import solve

    return solve(run.room, run.cells, Budget(budget))


def _guide(run: rules.Run, budget: Budget) -> Callable[[rules.Run], Guidance]:
    from flipgames.games.gap_flip.search import Guide

    return Guide(run.room, budget)


def _analyse(start: rules.Run, budget: Budget) -> Analysis:
    from flipgames.games.gap_flip.analysis import analyse

    return analyse(start.room, budget)


def _encoding(options: Mapping[str, int]) -> "Encoding":
    from flipgames.games.gap_flip.encoding import encoding

    return encoding(options)


class GapFlip(Game[GapFlipLevel, room.Room, rules.Run, rules.Outcome]):
    id = "gap-flip"
    title = "Gap Flip"
    summary = (
        "A token's corridor is the unbroken floor on an axis, up to a wall, an edge or a token.",
        "A flip mirrors the token in its corridor, so the gaps on its two sides change places.",
        "A room is solved while every token is on its own goal; goals neither lock nor block.",
        "Undo takes back a flip, and restart resets the current room.",
        "next-room leaves a solved room, and finish leaves the last one.",
    )
    rules_version = 1
    is_built_in = True
    campaign = ()
    actions = ("A h", "A v", "undo", "next-room", "finish")
    outcomes = rules.OUTCOMES
    models = GameModels(
        level=GapFlipLevel,
        state=models.GapFlipState,
        effect=models.GapFlipEffect,
        session=models.GapFlipSession,
        action=models.Action,
        legal_action=models.LegalAction,
    )
    example_level = GapFlipLevel(name="Mirror", start=["#.A...."], goal=["#....A."], par=1)
    wording = wording.WORDING

    build_level = staticmethod(room.build_room)
    start = staticmethod(rules.start)
    read_action = staticmethod(read_action)
    reduce = staticmethod(rules.reduce)
    restart = staticmethod(rules.restart)
    legal_actions = staticmethod(rules.legal_actions)
    arrangement = staticmethod(rules.arrangement)
    describe = staticmethod(view.describe)
    moves_by_level = staticmethod(view.moves_by_level)
    narrate = staticmethod(view.narrate)
    publish_action = staticmethod(PUBLISHED.__getitem__)
    board_text = staticmethod(board.board_text)
    board_picture = staticmethod(board.board_picture)

    solver = Solver(_solve, _guide, _analyse)
    generator = Generator(generate, generate_to, ("width", "height", "walls", "tokens", "par"))
    encoder = staticmethod(_encoding)

    def likeness(self, level: GapFlipLevel) -> str:
        return likeness(level)

    def par(self, level: room.Room) -> int | None:
        return level.par
