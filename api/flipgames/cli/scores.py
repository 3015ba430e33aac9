"""The table of scores that `eval` and `verify` print."""

from collections.abc import Sequence

from flipgames.cli.shared import table
from flipgames.scoring.judge import Episode
from flipgames.scoring.summary import Score, summarize

_HEADER = ("difficulty", "bot", "solved", "moves", "par", "moves/par", "errors", "score", "95%")


def score_table(episodes: Sequence[Episode]) -> str:
    rows, totals = summarize(episodes, by_difficulty=True), summarize(episodes, by_difficulty=False)
    return table([_HEADER, *map(_cells, rows if len(rows) == len(totals) else rows + totals)])


def _cells(row: Score) -> list[object]:
    score, interval = row["score"], row["score_interval"]
    return [
        row["difficulty"] or "all",
        row["bot"],
        f"{row['solved']}/{row['episodes']}",
        row["moves"],
        row["par"],
        row["moves_per_par"] and f"{row['moves_per_par']:.2f}",
        row["errors"],
        None if score is None else f"{score:.3f}",
        interval and f"{interval[0]:.2f}-{interval[1]:.2f}",
    ]
