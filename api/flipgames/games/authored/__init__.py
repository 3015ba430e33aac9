"""A whole `Game` from the few methods of a `Puzzle`."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from msgspec import json
from pydantic_core import to_json

from flipgames.contract.dicts import ControlsDict
from flipgames.engine.authors_code import register
from flipgames.engine.capabilities import Generator, Solver
from flipgames.engine.game import Difficulty, Game, Narration, View, as_any_game
from flipgames.engine.levels import make_pack, without_seed
from flipgames.engine.pack import Pack
from flipgames.engine.pars import finding_of, with_par
from flipgames.engine.pictures import Picture
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.engine.search import DEFAULT_BUDGET, Analysis, Budget, Guidance, Solution
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.stated import without_solution
from flipgames.games.authored import board, search, solver, wording
from flipgames.games.authored.definition import (
    check_definition,
    declared_models,
    overrides,
    view_model,
)
from flipgames.games.authored.dumping import shown
from flipgames.games.authored.models import models_of
from flipgames.games.authored.rules import NEXT_LEVEL, OUTCOMES, UNDO, Outcome, Rules, Run, Stage
from flipgames.games.authored.secrets import hush

if TYPE_CHECKING:
    from flipgames.engine.encoding import Encoding

_MAX_ATTEMPTS = 100


@cache
def authored(kind: type[Puzzle[Any, Any]]) -> "Authored":
    return Authored(kind)


class Authored(Game[Level, Stage, Run, Outcome]):
    is_built_in = False
    outcomes = OUTCOMES

    def __init__(self, kind: type[Puzzle[Any, Any]]) -> None:
        level, state = declared_models(kind)
        self._puzzle = puzzle = kind()
        check_definition(puzzle)
        vars(puzzle)["_is_in_play"] = True
        register(puzzle)
        self.id, self.title, self.rules_version = puzzle.id, puzzle.title, puzzle.rules_version
        self.has_own_solver = overrides(puzzle, "solve")
        if view := view_model(puzzle):
            self.has_secrets = True
            hush(puzzle)
        self.models = models_of(puzzle, level, view or state, self._blank_level)
        self._rules = Rules(puzzle, level, view)
        self.solver = Solver(self._solve_run, self._guide, self._analyse)
        self.generator = Generator(self._generate) if overrides(puzzle, "generate") else None
        self.encoder = self._encoding if overrides(puzzle, "encode") else None
        self._spellings = {one.lower(): one for one in (*puzzle.actions, UNDO, NEXT_LEVEL)}
        rules = inspect.cleandoc(puzzle.rules)
        self.summary = tuple(" ".join(paragraph.split()) for paragraph in rules.split("\n\n"))
        self.wording = wording.wording_of(puzzle, rules, self._spellings, can_undo=not view)
        self.campaign = list(map(self._published, puzzle.campaign))
        self.example_level = self.campaign[0]
        opening = puzzle.start(self.example_level)
        if not isinstance(opening, state):
            raise TypeError(f"start must give a {state.__name__}")
        try:
            hash(opening)
        except TypeError as cause:
            raise TypeError(f"its state has an {cause}; use tuples") from None
        if not (moves := self._rules.moves_in(opening)):
            raise ValueError("its first level has no legal action")
        self.actions = (moves[0], NEXT_LEVEL) if view else (moves[0], UNDO, NEXT_LEVEL)

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process imports the author's class, and makes its own game of that.
        return authored, (type(self._puzzle),)

    @cached_property
    def drill(self) -> tuple[Level, tuple[str, ...]]:  # type: ignore[override]
        for level in self.campaign:
            run = self.start(make_pack(self, [level]))  # type: ignore[arg-type]
            for action in self.legal_actions(run):
                if self.reduce(run, action)[0].status != "completed":
                    return level, (action, UNDO)
        raise ValueError(f"Every first move of {self.title}'s campaign wins")

    def build_level(self, level: Level) -> Stage:
        name = (without_seed(level) if self.has_secrets else level).name
        return Stage(name, level.par, to_json(level, exclude_none=True))

    def par(self, level: Stage) -> int | None:
        return level.par

    def likeness(self, level: Level) -> Hashable:
        return super().likeness(without_solution(level))

    def start(self, pack: Pack[Stage]) -> Run:
        return self._rules.start(pack)

    def read_action(self, value: object) -> str | None:
        if not isinstance(value, str):
            return None
        return self._spellings.get(" ".join(value.lower().split(maxsplit=32)))

    def reduce(self, run: Run, action: str | None) -> tuple[Run, Outcome]:
        return self._rules.reduce(run, action)

    def restart(self, run: Run) -> Run:
        return self._rules.restart(run)

    def legal_actions(self, run: Run) -> Sequence[str]:
        return self._rules.legal_actions(run)

    def arrangement(self, run: Run) -> Hashable:
        return run.level, run.state

    def digest(self, run: Run) -> str:
        facts = run.status, run.moves_by_level, shown(run.state)
        return sha256(json.encode(facts, order="sorted")).hexdigest()[:16]

    def controls(self) -> ControlsDict:
        return {
            "actions": self._puzzle.actions,
            "keys": dict(self._puzzle.keys),
            "has_secrets": self.has_secrets,
            "has_generator": bool(self.generator),
        }

    def describe(self, run: Run) -> View:
        seen = self._rules.seen(run.state)
        cells, words = board.rows_of(self._puzzle, seen), self._puzzle.words(seen)
        state = {
            "status": run.status,
            "level": run.level,
            "level_count": len(run.pack.levels),
            "name": run.stage.name,
            "moves": run.moves,
            "par": run.stage.par,
            "position": shown(seen),
            "board": board.board_text(cells, words),
            "cells": board.published(cells),
            "words": words,
        }
        return View(state, self.legal_actions(run), wording.status_text(run))

    def moves_by_level(self, run: Run) -> Sequence[int]:
        return run.moves_by_level

    def narrate(self, before: Run, action: str | None, after: Run, outcome: Outcome) -> Narration:
        effect = None if after is before else {"action": action}
        return wording.MESSAGES[outcome].format(action=action), effect

    def publish_action(self, action: str) -> str:
        return action

    def board_text(self, run: Run) -> str:
        return f"{self.describe(run).state['board']}\n{wording.status_text(run)}\n"

    def board_picture(self, run: Run) -> Picture:
        heading = run.stage.name or f"Level {run.level}"
        seen = self._rules.seen(run.state)
        return board.board_picture(self._puzzle, seen, heading, wording.status_text(run))

    def _solve_run(self, run: Run, budget: int) -> Solution:
        return self._solve(run.state, budget)

    def our_search(self, run: Run, budget: int) -> Solution:
        """Our own search, whether or not the author has a solver."""
        return search.solve(self._rules, run.state, budget)

    def _solve(self, state: State, budget: int) -> Solution:
        return (solver.solve if self.has_own_solver else search.solve)(self._rules, state, budget)

    def _guide(self, run: Run, budget: Budget) -> Callable[[Run], Guidance]:
        if self.has_own_solver:
            return solver.Guide(self._rules, budget)
        return search.Graph(self._rules, run.marks[0], budget).guidance

    def _analyse(self, start: Run, budget: Budget) -> Analysis:
        return search.Graph(self._rules, start.state, budget).analysis(start.state)

    def _generate(self, rng: SeededRandom, difficulty: Difficulty) -> Level:
        for _ in range(_MAX_ATTEMPTS):
            made = self._puzzle.generate(rng, difficulty)
            solution = self._solve(self._puzzle.start(made), DEFAULT_BUDGET)
            if solution.actions or solution.status == "unknown":
                return self._with_par(
                    self._published(made.model_copy(update={"par": None})), solution
                )
        raise ValueError(f"generate gave no {difficulty} level that can be won")

    def _encoding(self, options: Mapping[str, int]) -> "Encoding":
        from flipgames.games.authored.encoding import encoding  # NumPy is slow to import.

        return encoding(self._rules)

    def _with_par(self, level: Level, solution: Solution) -> Level:
        """A level that is beyond the search and has no solution is left without one."""
        game = as_any_game(self)
        finding = finding_of(game, level, solution)
        if finding.flaw:
            raise ValueError(f"generate gave a wrong solution: {finding.flaw}")
        return self._published(with_par(game, level, finding, 0)) if finding.par else level

    def _published(self, level: object) -> Level:
        published = self.models.level.model_validate(level)
        assert isinstance(published, Level)
        return published

    def _blank_level(self) -> Any:
        return object.__new__(self.models.level)
