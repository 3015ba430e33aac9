"""Tasks for Inspect: `inspect eval flipgames/play` and `inspect eval flipgames/plan`."""

import logging
from collections import Counter
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from flipgames.agents import read_plan, reward
from flipgames.engine.prompts import PLAN_PROMPT_VERSION, PROMPT_VERSION
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.files.arguments import naming_the_cause
from flipgames.inspect_tasks.asking import (
    CUT_OFF,
    METRICS,
    OWN_SCORE_METRICS,
    ask,
    count_reply,
    replies_of,
)
from flipgames.inspect_tasks.moves import episode_score, move_by_move, sample_of
from flipgames.inspect_tasks.options import selection_of
from flipgames.scoring.tasks import candidate, check_one_shot, distinct

__all__ = ["plan", "play"]

log = logging.getLogger("flipgames")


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
    with naming_the_cause():
        samples = [sample_of(selection.maker(puzzle), max_moves) for puzzle in selection.puzzles()]
    if beyond := [one.id for one in samples if ((one.metadata or {})["par"] or 0) > max_moves]:
        log.warning("No model can clear these within max_moves=%d: %s", max_moves, beyond[:20])
    return Task(
        samples,
        metadata={"beyond_max_moves": beyond, "seeds": "{}-{}".format(*selection.seeds)},
        metrics=[*OWN_SCORE_METRICS] if selection.rules.scorer else None,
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
        check_one_shot(selection.rules)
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
        samples,
        solver=whole_plan(),
        scorer=plan_score(),
        version=PLAN_PROMPT_VERSION,
        metadata=about,
    )


@solver
def whole_plan() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        reply = await ask(state, [*state.messages])
        # A plan that a token limit cut off might have gone on.
        is_whole = not any((reply.notes or {}).values())
        count_reply(
            state, reply.notes, is_whole and bool(read_plan(state.metadata["game"], reply.text))
        )
        return state

    return solve


@scorer(metrics=METRICS)
def plan_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        replies, output = replies_of(state), state.output
        # Another solver than ours counts no replies, and is only held to the token limit.
        is_lost = replies["unreadable"] or not output.choices or output.stop_reason in CUT_OFF
        value = 0.0 if is_lost else reward(state.metadata, output.completion)
        return Score(value=value, metadata={"solved": value > 0, **replies})

    return score
