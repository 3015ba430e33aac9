"""Tasks for Inspect: `inspect eval flipgames/play` and `inspect eval flipgames/plan`."""

from collections import Counter
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from flipgames.agents import reward
from flipgames.engine.prompts import PLAN_PROMPT_VERSION, PROMPT_VERSION
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.files.arguments import naming_the_cause
from flipgames.inspect_tasks.moves import CUT_OFF, episode_score, move_by_move, sample_of
from flipgames.inspect_tasks.options import selection_of
from flipgames.scoring.tasks import candidate, distinct

__all__ = ["plan", "play"]


@task
def play(
    game: str = "gap-flip",
    suite: str | None = None,
    seeds: int | str | None = None,
    difficulty: str | list[str] | None = None,
    levels: str | None = None,
    figures: dict[str, int] | None = None,
    max_moves: int | None = None,
    retries: int = 2,
    image: bool = False,
) -> Task:
    """One prompt for each move, scored as `flipgames eval` scores it."""
    with naming_the_cause():
        selection = selection_of(game, suite, seeds, difficulty, levels, figures)
        selection = selection.with_pars(DEFAULT_BUDGET)
    max_moves = selection.usual_max_moves if max_moves is None else max_moves
    for name, value, least in ("max_moves", max_moves, 1), ("retries", retries, 0):
        if type(value) is not int or value < least:
            raise ValueError(f"{name} must be a whole number, from {least}.")
    return Task(
        [sample_of(selection.maker(puzzle), max_moves) for puzzle in selection.puzzles()],
        solver=move_by_move(retries, image),
        scorer=episode_score(),
        version=PROMPT_VERSION,
    )


@task
def plan(
    game: str = "gap-flip",
    suite: str | None = None,
    seeds: int | str | None = None,
    difficulty: str | list[str] | None = None,
    levels: str | None = None,
    figures: dict[str, int] | None = None,
) -> Task:
    """One prompt for the whole plan. Its samples are the rows of `flipgames tasks`."""
    selection = selection_of(game, suite, seeds, difficulty, levels, figures)
    with naming_the_cause():
        made = [candidate(selection.maker(one), DEFAULT_BUDGET) for one in selection.puzzles()]
    left_out = Counter[str]()
    samples = [
        Sample(
            row.prompt,
            id=row.id,
            target=", ".join(row.solution),
            metadata=row.model_dump(include={"game", "level", "par", "par_proven"}),
        )
        for row in distinct(made, set(), left_out)
    ]
    about: dict[str, Any] = {"left_out": dict(left_out)}
    return Task(
        samples, solver=generate(), scorer=plan_score(), version=PLAN_PROMPT_VERSION, metadata=about
    )


@scorer(metrics=[mean(), stderr()])
def plan_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        # A plan that a token limit cut off might have gone on.
        is_whole = state.output.choices and state.output.stop_reason not in CUT_OFF
        return Score(value=reward(state.metadata, state.output.completion) if is_whole else 0.0)

    return score
