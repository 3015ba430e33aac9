"""Adding episodes up."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean

from typing_extensions import TypedDict

from flipgames.engine.game import Difficulty
from flipgames.scoring.judge import Episode

_Z = NormalDist().inv_cdf(0.975)


class Score(TypedDict):
    """One bot on some levels. `moves` and `par` add up the solved episodes only."""

    difficulty: Difficulty | None
    bot: str
    episodes: int
    solved: int
    moves: int
    par: int
    moves_per_par: float | None
    errors: int
    score: float | None
    score_interval: tuple[float, float] | None
    progress: float | None
    solved_share: float
    unreadable_share: float | None
    """Of the replies. Like the next, it is null for a bot that gave none."""
    cut_off_share: float | None


def summarize(episodes: Sequence[Episode], by_difficulty: bool) -> list[Score]:
    groups: dict[tuple[str, Difficulty | None], list[Episode]] = {}
    for episode in episodes:
        difficulty = episode.difficulty if by_difficulty else None
        groups.setdefault((episode.bot, difficulty), []).append(episode)
    return [_score(bot, difficulty, group) for (bot, difficulty), group in groups.items()]


def _score(bot: str, difficulty: Difficulty | None, episodes: Sequence[Episode]) -> Score:
    solved = [episode for episode in episodes if episode.result == "solved"]
    moves, par = sum(one.moves for one in solved), sum(one.par or 0 for one in solved)
    score = _mean([episode.score for episode in episodes])
    replies = sum(len(move) for one in episodes for move in one.replies)
    notes = [note or {} for one in episodes for move in one.notes for note in move]
    cut_off = sum(bool(note.get("cut_off")) for note in notes)
    played = sum(action is not None for one in episodes for action in one.actions)
    return {
        "difficulty": difficulty,
        "bot": bot,
        "episodes": len(episodes),
        "solved": len(solved),
        "moves": moves,
        "par": par,
        "moves_per_par": round(moves / par, 3) if solved and score is not None else None,
        "errors": sum(episode.error is not None for episode in episodes),
        "score": score,
        "score_interval": None if score is None else wilson_interval(score, len(episodes)),
        "progress": _mean([episode.progress for episode in episodes]),
        "solved_share": round(len(solved) / len(episodes), 4),
        "unreadable_share": round((replies - played - cut_off) / replies, 4) if replies else None,
        "cut_off_share": round(cut_off / replies, 4) if replies else None,
    }


def wilson_interval(mean: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion.

    Scores between 0 and 1 vary no more than wins and losses with the same mean do, so it serves
    for them too. Unlike a t interval, it does not shrink to nothing when all scores are equal.
    """
    weight = _Z**2 / count
    centre = mean + weight / 2
    spread = _Z * math.sqrt((mean * (1 - mean) + weight / 4) / count)
    low, high = ((centre + sign * spread) / (1 + weight) for sign in (-1, 1))
    return max(0.0, min(round(low, 4), mean)), min(1.0, max(round(high, 4), mean))


def _mean(numbers: Sequence[float | None]) -> float | None:
    known = [number for number in numbers if number is not None]
    return fmean(known) if len(known) == len(numbers) else None
