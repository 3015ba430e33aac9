"""The scores and warnings that `eval` and `verify` print."""

from collections.abc import Iterator, Sequence

from flipgames.cli.shared import table
from flipgames.scoring.judge import LOSSES, Episode
from flipgames.scoring.plan import Plan
from flipgames.scoring.summary import Score, summarize

_HEADER = (
    "difficulty",
    "bot",
    "solved",
    "moves",
    "par",
    "moves/par",
    "errors",
    "score",
    "95%",
    "progress",
    "unreadable",
    "cut off",
)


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
        None if row["progress"] is None else f"{row['progress']:.3f}",
        *(
            None if one is None else f"{one:.1%}"
            for one in (row["unreadable_share"], row["cut_off_share"])
        ),
    ]


def warnings_of(plan: Plan, episodes: Sequence[Episode]) -> Iterator[str]:
    """Whatever made a score say less about a bot's play than it seems to."""
    if unread := sum(episode.actions.count(None) for episode in episodes):
        yield f"Moves lost to replies that could not be read: {unread}"
    notes = [note for episode in episodes for move in episode.notes for note in move]
    for mark, fate in LOSSES.items():
        if lost := notes.count({mark: True}):
            yield f"Replies that {fate}: {lost}"
    if beyond := [*{one.place: 0 for one in episodes if (one.par or 0) > plan.max_moves}]:
        more = f" and {len(beyond) - 20} more" if beyond[20:] else ""
        names = ", ".join(beyond[:20]) + more
        yield f"No bot can clear these within --max-moves {plan.max_moves}: {names}."
    if unproven := {episode.level for episode in episodes if episode.par_proven is False}:
        yield f"Levels whose par is the length of their solution, and not proven: {len(unproven)}"
