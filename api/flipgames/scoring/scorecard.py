"""Running bots over many levels, and adding up."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import product

from typing_extensions import TypedDict

from flipgames.engine.game import AnyGame, Difficulty
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.scoring.episodes import EpisodeResult, Puzzle
from flipgames.scoring.sandbox import Sandbox


class Episode(TypedDict):
    bot: str
    difficulty: Difficulty
    seed: int
    par: int
    result: EpisodeResult
    moves: int | None
    error: str | None


class Score(TypedDict):
    """One bot at one difficulty. `moves` and `par` add up the solved episodes only."""

    difficulty: Difficulty
    bot: str
    episodes: int
    solved: int
    moves: int
    par: int
    moves_per_par: float | None
    errors: int


def play_episodes(
    game: AnyGame,
    bots: Sequence[str],
    difficulties: Sequence[Difficulty],
    seeds: range,
    max_moves: int,
    seconds: float,
) -> Iterator[Episode]:
    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox(bot, max_moves, seconds)) for bot in bots]
        for difficulty, seed in product(difficulties, seeds):
            run = game.start(make_pack(game, generate_levels(game, seed, difficulty, 1)))
            solution = game.solve(run, DEFAULT_BUDGET).actions
            for sandbox in sandboxes:
                ending = sandbox.play(Puzzle(game, difficulty, seed, run, solution))
                yield {
                    "bot": sandbox.bot,
                    "difficulty": difficulty,
                    "seed": seed,
                    "par": len(solution),
                    "result": ending.result,
                    "moves": ending.moves,
                    "error": ending.error,
                }


def summarize(episodes: Sequence[Episode]) -> list[Score]:
    groups: dict[tuple[str, Difficulty], list[Episode]] = {}
    for episode in episodes:
        groups.setdefault((episode["bot"], episode["difficulty"]), []).append(episode)
    return [_score(bot, difficulty, group) for (bot, difficulty), group in groups.items()]


def _score(bot: str, difficulty: Difficulty, episodes: Sequence[Episode]) -> Score:
    solved = [episode for episode in episodes if episode["result"] == "solved"]
    moves = sum(episode["moves"] or 0 for episode in solved)
    par = sum(episode["par"] for episode in solved)
    return {
        "difficulty": difficulty,
        "bot": bot,
        "episodes": len(episodes),
        "solved": len(solved),
        "moves": moves,
        "par": par,
        "moves_per_par": round(moves / par, 3) if solved else None,
        "errors": sum(episode["error"] is not None for episode in episodes),
    }
