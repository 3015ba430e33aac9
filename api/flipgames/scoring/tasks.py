"""Levels as one-shot tasks: a prompt that asks for the whole plan, and what checks the answer."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import make_pack
from flipgames.engine.needs import solve, solver_of
from flipgames.engine.pars import finding_of, with_par
from flipgames.engine.prompts import write_plan_prompt
from flipgames.engine.stated import stated_solution, without_solution
from flipgames.errors.fatal import UsageError
from flipgames.files.reading import read_levels
from flipgames.files.suites import read_suite, suites_of
from flipgames.scoring.plan import LevelMaker


class Task(BaseModel):
    id: str
    game: str
    prompt: str
    level: Json
    par: int
    solution: list[str]
    par_proven: bool = True


class Candidate(NamedTuple):
    likeness: Hashable
    task: Task | None
    """None for a generated level that is beyond the search, and so has no par to reward against."""


def check_one_shot(game: AnyGame) -> None:
    if game.has_secrets:
        raise UsageError(
            f"{game.title} has secrets, so nobody can plan it in one shot. Play it move by move."
        )
    solver_of(game)
    if game.scorer:
        raise UsageError(
            f"{game.title} has a score of its own, and a plan is rewarded by par. "
            "Play it move by move."
        )


def candidate(maker: LevelMaker, budget: int) -> Candidate:
    game, level = maker.game, maker.level()
    run = game.start(make_pack(game, [level]))
    search = solve(game, run, budget)
    finding = finding_of(game, level, search)
    if not (finding.par or maker.given):
        return Candidate(game.likeness(level), None)
    with_par(game, level, finding, maker.puzzle.level - 1)  # It refuses a wrong one.
    solution = search.actions or stated_solution(level) or ()
    task = Task(
        id=f"{game.id}-{maker.puzzle.label}",
        game=game.id,
        prompt=write_plan_prompt(game.wording, game.describe(run).state, game.legal_actions(run)),
        level=without_solution(level).model_dump(mode="json", exclude_none=True),
        par=len(solution),
        solution=[*filter(None, map(game.read_action, solution))],
        par_proven=finding.is_proven,
    )
    return Candidate(game.likeness(level), task)


def distinct(
    candidates: Iterable[Candidate], excluded: set[Hashable], left_out: Counter[str]
) -> Iterator[Task]:
    """Those that are worth a row. `left_out` counts the others by their reasons."""
    seen = set()
    for likeness, task in candidates:
        if likeness in excluded:
            left_out["excluded"] += 1
        elif likeness in seen:
            left_out["the same as an earlier one"] += 1
        elif task is None:
            left_out["with no known solution"] += 1
        else:
            seen.add(likeness)
            yield task


def levels_named(game: AnyGame, source: str) -> Iterable[Level]:
    """Those of a suite, a file of tasks or a level file."""
    for suite in suites_of(game):
        if suite == source:
            return read_suite(game, suite)
    path = Path(source)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        first = next(filter(str.strip, file), "")
    is_of_tasks = path.suffix.lower() == ".jsonl" or '"prompt":' in first
    return _levels_of_tasks(game, path) if is_of_tasks else read_levels(path, [game])[1]


def _levels_of_tasks(game: AnyGame, path: Path) -> Iterator[Level]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                task = Task.model_validate_json(line)
                if task.game != game.id:
                    raise UsageError(f"{path}: line {number} is a task of another game.")
                yield game.models.level.model_validate(task.level)
            except ValidationError as error:
                cause = error.errors()[0]
                detail = ": ".join([*map(str, cause["loc"]), cause["msg"]])
                raise UsageError(f"{path}: line {number} is not a task. {detail}") from None
