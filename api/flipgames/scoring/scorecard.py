"""Running bots over many levels, and adding up."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import product

from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Difficulty
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.scoring.episodes import Puzzle
from flipgames.scoring.sandbox import Sandbox


def play_episodes(
    game: AnyGame,
    bots: Sequence[str],
    difficulties: Sequence[Difficulty],
    seeds: range,
    max_moves: int,
    seconds: float,
) -> Iterator[Json]:
    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox(bot, max_moves, seconds)) for bot in bots]
        for difficulty, seed in product(difficulties, seeds):
            run = game.start(make_pack(game, generate_levels(game, seed, difficulty, 1)))
            solution = game.solve(run, DEFAULT_BUDGET).actions
            for sandbox in sandboxes:
                ending = sandbox.play(Puzzle(game, difficulty, seed, run, solution))
                level = {"difficulty": difficulty, "seed": seed, "par": len(solution)}
                yield {"bot": sandbox.bot, **level, **ending._asdict()}


def summarize(episodes: Sequence[Json]) -> list[Json]:
    """A row for each bot and difficulty. `moves` and `par` add up the solved episodes only."""
    groups: dict[tuple[str, str], list[Json]] = {}
    for episode in episodes:
        groups.setdefault((episode["bot"], episode["difficulty"]), []).append(episode)
    rows = []
    for (bot, difficulty), group in groups.items():
        solved = [episode for episode in group if episode["result"] == "solved"]
        moves, par = (sum(episode[field] for episode in solved) for field in ("moves", "par"))
        rows.append(
            {
                "difficulty": difficulty,
                "bot": bot,
                "episodes": len(group),
                "solved": len(solved),
                "moves": moves,
                "par": par,
                "moves_per_par": round(moves / par, 3) if solved else None,
                "errors": sum(episode["error"] is not None for episode in group),
            }
        )
    return rows
