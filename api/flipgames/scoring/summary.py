"""Adding episodes up."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from typing_extensions import TypedDict

from flipgames.engine.game import AnyGame, Difficulty
from flipgames.engine.tally import rewards_stopping
from flipgames.scoring.intervals import t_interval, wilson_interval
from flipgames.scoring.judge import Episode


class Score(TypedDict):
    """One bot on some levels. `moves` and `par` add up the solved episodes only."""

    difficulty: Difficulty | None
    bot: str
    knows_secrets: bool
    """True of `optimal` in a game with secrets. No bot can be expected to match it."""
    episodes: int
    solved: int
    moves: int
    par: int
    moves_per_par: float | None
    errors: int
    second_chances: int
    """The episodes that `--retry-errors` played again."""
    score: float | None
    score_interval: tuple[float, float] | None
    progress: float | None
    solved_share: float
    unreadable_share: float | None
    """Of the replies. Like the next, it is null for a bot that gave none."""
    cut_off_share: float | None


def unended_score(scores: Iterable[float | None]) -> float | None:
    """What an episode that did not end counts as, in a game with its own score.

    `scores` are all that will be shown side by side, of whichever bot. As on a scorecard it is 0,
    but None if that would beat an episode that ended, or if none ended to show whether it would.
    """
    ended = [score for score in scores if score is not None]
    return 0.0 if ended and not rewards_stopping(ended) else None


def summarize(game: AnyGame, episodes: Sequence[Episode], by_difficulty: bool) -> list[Score]:
    groups: dict[tuple[str, Difficulty | None], list[Episode]] = {}
    for episode in episodes:
        difficulty = episode.difficulty if by_difficulty else None
        groups.setdefault((episode.bot, difficulty), []).append(episode)
    unended = unended_score(one.score for one in episodes) if game.scorer else None
    return [_score(game, *key, group, unended) for key, group in groups.items()]


def _score(
    game: AnyGame,
    bot: str,
    difficulty: Difficulty | None,
    episodes: Sequence[Episode],
    unended: float | None,
) -> Score:
    solved = [episode for episode in episodes if episode.result == "solved"]
    moves, par = sum(one.moves for one in solved), sum(one.par or 0 for one in solved)
    scores = [unended if one.score is None else one.score for one in episodes]
    score, interval = _mean(scores), None
    if score is not None and game.scorer:
        interval = t_interval([one or 0.0 for one in scores])
    elif score is not None:
        interval = wilson_interval(score, len(episodes))
    replies = sum(len(move) for one in episodes for move in one.replies)
    notes = [note or {} for one in episodes for move in one.notes for note in move]
    cut_off = sum(bool(note.get("cut_off")) for note in notes)
    played = sum(action is not None for one in episodes for action in one.actions)
    return {
        "difficulty": difficulty,
        "bot": bot,
        "knows_secrets": bot == "optimal" and game.has_secrets,
        "episodes": len(episodes),
        "solved": len(solved),
        "moves": moves,
        "par": par,
        "moves_per_par": round(moves / par, 3) if par and score is not None else None,
        "errors": sum(episode.error is not None for episode in episodes),
        "second_chances": sum(episode.second_chances > 0 for episode in episodes),
        "score": score,
        "score_interval": interval,
        "progress": _mean([episode.progress for episode in episodes]),
        "solved_share": round(len(solved) / len(episodes), 4),
        "unreadable_share": round((replies - played - cut_off) / replies, 4) if replies else None,
        "cut_off_share": round(cut_off / replies, 4) if replies else None,
    }


def _mean(numbers: Sequence[float | None]) -> float | None:
    known = [number for number in numbers if number is not None]
    return fmean(known) if len(known) == len(numbers) else None
