"""The scores and warnings that `eval` and `verify` print."""

from collections.abc import Iterator, Sequence

from flipgames.cli.shared import table
from flipgames.engine.game import AnyGame
from flipgames.scoring.judge import LOSSES, Episode
from flipgames.scoring.plan import Plan
from flipgames.scoring.summary import Score, summarize, unended_score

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


def score_text(score: float, sign: str = "") -> str:
    """A game's own score may be too large or too small for three decimal places."""
    fits = not score or 1e-4 <= abs(score) < 1e9
    return f"{score:{sign}.3f}" if fits else f"{score:{sign}.3e}"


def score_table(game: AnyGame, episodes: Sequence[Episode]) -> str:
    rows, totals = (summarize(game, episodes, by_difficulty) for by_difficulty in (True, False))
    shown = rows if len(rows) == len(totals) else rows + totals
    return table([_HEADER, *(_cells(game, row) for row in shown)])


def _cells(game: AnyGame, row: Score) -> list[object]:
    score, interval = row["score"], None
    if ends := row["score_interval"]:
        # A hyphen between two own scores could be taken for a minus.
        interval = (
            " to ".join(map(score_text, ends)) if game.scorer else "{:.2f}-{:.2f}".format(*ends)
        )
    return [
        row["difficulty"] or "all",
        row["bot"] + " (knows the secrets)" * row["knows_secrets"],
        f"{row['solved']}/{row['episodes']}",
        row["moves"],
        None if game.scorer else row["par"],
        row["moves_per_par"] and f"{row['moves_per_par']:.2f}",
        row["errors"],
        None if score is None else score_text(score),
        interval,
        None if row["progress"] is None else f"{row['progress']:.3f}",
        *(
            None if one is None else f"{one:.1%}"
            for one in (row["unreadable_share"], row["cut_off_share"])
        ),
    ]


def warnings_of(plan: Plan, episodes: Sequence[Episode]) -> Iterator[str]:
    """Whatever made a score say less about a bot's play than it seems to."""
    if again := sum(episode.second_chances > 0 for episode in episodes):
        yield f"Episodes that had a second chance, with --retry-errors: {again}"
    if plan.can_be_looked_up:
        yield "A bot could guess these seeds, and look the secrets up. Without --seeds it cannot."
    scores = [episode.score for episode in episodes]
    if plan.rules.scorer and None in scores:
        fate = "count as 0" if unended_score(scores) == 0 else "leave their bot with no score"
        yield f"Episodes that did not end, and so {fate}: {scores.count(None)}"
    if unread := sum(episode.actions.count(None) for episode in episodes):
        yield f"Moves lost to replies that could not be read: {unread}"
    notes = [note for episode in episodes for move in episode.notes for note in move]
    for mark, fate in LOSSES.items():
        if lost := notes.count({mark: True}):
            yield f"Replies that {fate}: {lost}"
    if beyond := [*dict.fromkeys(one.place for one in episodes if (one.par or 0) > plan.max_moves)]:
        more = f" and {len(beyond) - 20} more" if beyond[20:] else ""
        names = ", ".join(beyond[:20]) + more
        yield f"No bot can clear these within --max-moves {plan.max_moves}: {names}."
    if unproven := {episode.level for episode in episodes if episode.par_proven is False}:
        yield f"Levels whose par is the length of their solution, and not proven: {len(unproven)}"
