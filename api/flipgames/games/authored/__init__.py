"""A whole `Game` from the few methods of a `Puzzle`."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

from msgspec import json
from pydantic_core import to_json

from flipgames.contract.dicts import ControlsDict
from flipgames.engine.authors_code import register
from flipgames.engine.capabilities import Generator, Solver
from flipgames.engine.game import Difficulty, Game, Narration, View, as_any_game
from flipgames.engine.levels import without_seed
from flipgames.engine.pack import Pack
from flipgames.engine.pars import finding_of, with_par
from flipgames.engine.pictures import Picture
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.engine.search import DEFAULT_BUDGET, Analysis, Budget, Guidance, Solution
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.stated import without_solution
from flipgames.games.authored import board, search, solver, wording
from flipgames.games.authored.actions import NEXT_LEVEL, UNDO, Typed
from flipgames.games.authored.definition import (
    check_definition,
    declared_models,
    overrides,
)
from flipgames.games.authored.dumping import shown
from flipgames.games.authored.guesses import guesses_of
from flipgames.games.authored.models import models_of
from flipgames.games.authored.rules import OUTCOMES, Outcome, Rules, Run, Stage, chance_seed_of
from flipgames.games.authored.secrets import hush

if TYPE_CHECKING:
    from flipgames.engine.encoding import Encoding

_MAX_ATTEMPTS = 100
_MOST_NEW_FIELDS = 4
_MOST_DIGESTS = 500


def _digest(run: Run, fields: Mapping[str, object]) -> str:
    facts = run.status, run.moves_by_level, fields
    return sha256(json.encode(facts, order="sorted")).hexdigest()[:16]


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
        self._rules = rules = Rules(puzzle)
        self.id, self.title, self.rules_version = puzzle.id, puzzle.title, puzzle.rules_version
        self.has_secrets, self.has_chance = rules.has_secrets, rules.has_chance
        if self.has_secrets:
            hush(puzzle)
        self.models = models_of(rules, level, rules.view_model or state, self._blank_level)
        rules.level_model = self.models.level if self.has_chance else level  # type: ignore[assignment]
        self._publish_cell = board.publisher(rules.actions)
        self._keys = {key: self._played_by(key) for key in puzzle.keys}
        text = inspect.cleandoc(puzzle.rules)
        self.summary = tuple(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
        self.wording = wording.wording_of(rules, text)
        self.campaign = list(map(self._published, puzzle.campaign))
        self.example_level = None if rules.view_model else self.campaign[0]
        if isinstance(puzzle.example, level):
            self.example_level = self._published(puzzle.example)
        self._find_capabilities()
        opening = rules.opening(self.campaign[0])
        if not isinstance(opening, state):
            raise TypeError(f"start must give a {state.__name__}")
        try:
            hash(opening)
        except TypeError as cause:
            raise TypeError(f"its state has an {cause}; use tuples") from None
        examples = rules.moves_in(opening)[:1]
        if rules.lists_actions and not examples:
            raise ValueError("its first level has no legal action")
        if isinstance(rules.actions, Typed) and not rules.lists_actions:
            kinds = guesses_of(rules.actions).values()
            self.guesses = [guess for kind in kinds for guess in kind]
            examples = [kind[0] for kind in kinds if kind]
        self.actions = (*examples, *[UNDO] * (not self.has_secrets), NEXT_LEVEL)

    def _find_capabilities(self) -> None:
        puzzle, rules = self._puzzle, self._rules
        self.has_own_solver = overrides(puzzle, "solve")
        # Our search needs every move and its result, and looks for a win, which a score replaces.
        self.can_be_searched = rules.lists_actions and not rules.step_draws
        if self.has_own_solver or (self.can_be_searched and not rules.has_score):
            self.solver = Solver(self._solve_run, self._guide, self._analyse)
        if overrides(puzzle, "generate"):
            self.generator = Generator(self._generate)
        elif self.has_chance:
            # With other draws, a level of the campaign is a new one.
            self.generator = Generator(lambda random, _: random.pick(self.campaign))
        if overrides(puzzle, "encode") and not rules.is_typed:
            self.encoder = self._encoding
        if rules.has_score:
            self.scorer = rules.score

    def _played_by(self, key: str) -> str:
        declared = self._puzzle.keys[key]
        if not (action := self.read_action(declared)):
            raise ValueError(f"its key {key} plays {declared!r}, which is not in actions")
        return action

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process imports the author's class, and makes its own game of that.
        return authored, (type(self._puzzle),)

    def build_level(self, level: Level) -> Stage:
        name = (without_seed(level) if self.has_secrets else level).name
        return Stage(name, level.par, to_json(level, exclude_none=True), chance_seed_of(level))

    def par(self, level: Stage) -> int | None:
        return level.par

    def likeness(self, level: Level) -> Hashable:
        return super().likeness(without_solution(level))

    def start(self, pack: Pack[Stage]) -> Run:
        return self._rules.start(pack)

    def read_action(self, value: object) -> str | None:
        return self._rules.actions.read(value)

    def reduce(self, run: Run, action: str | None) -> tuple[Run, Outcome]:
        return self._rules.reduce(run, action)

    def restart(self, run: Run) -> Run:
        return self._rules.restart(run)

    def legal_actions(self, run: Run) -> Sequence[str]:
        return self._rules.legal_actions(run)

    def arrangement(self, run: Run) -> Hashable:
        return run.level, run.state

    def digest(self, run: Run) -> str:
        return _digest(run, shown(run.state))

    def has_digest(self, run: Run, digest: str) -> bool:
        """A state may have gained a few fields since, which changes none of the old positions."""
        fields = shown(run.state)
        gained = (
            names for count in range(_MOST_NEW_FIELDS + 1) for names in combinations(fields, count)
        )
        return any(
            digest == _digest(run, {name: fields[name] for name in fields if name not in names})
            for names in islice(gained, _MOST_DIGESTS)
        )

    def controls(self) -> ControlsDict:
        actions = self._rules.actions
        notations = actions.notations.values() if isinstance(actions, Typed) else ()
        return {
            "actions": () if isinstance(actions, Typed) else actions.all,
            "forms": [one.schema for one in notations],
            "lists_actions": self._rules.lists_actions,
            "has_score": self._rules.has_score,
            "keys": self._keys,
            "has_secrets": self.has_secrets,
            "has_generator": bool(self.generator),
        }

    def describe(self, run: Run) -> View:
        seen = self._rules.seen(run.state)
        cells, words = board.rows_of(self._puzzle, seen), self._puzzle.words(seen)
        state: dict[str, object] = {
            "status": run.status,
            "level": run.level,
            "level_count": len(run.pack.levels),
            "name": run.stage.name,
            "moves": run.moves,
            "par": run.stage.par,
            "position": shown(seen),
            "board": board.board_text(cells, words),
            "cells": [[*map(self._publish_cell, row)] for row in cells],
            "words": words,
        }
        legal: Sequence[object] = self.legal_actions(run)
        if self._rules.is_typed:
            legal = [*map(self._rules.actions.publish, legal)]
        score = wording.shown_score(self._rules, run)
        if self._rules.has_score:
            state["score"] = score
        return View(state, legal, wording.status_text(run, score))

    def moves_by_level(self, run: Run) -> Sequence[int]:
        return run.moves_by_level

    def narrate(self, before: Run, action: str | None, after: Run, outcome: Outcome) -> Narration:
        effect = {"action": self.publish_action(action)} if action and after is not before else None
        return wording.message_of(self._rules, before, action, outcome), effect

    def publish_action(self, action: str) -> object:
        return self._rules.actions.publish(action)

    def board_text(self, run: Run) -> str:
        view = self.describe(run)
        return f"{view.state['board']}\n{view.status_text}\n"

    def board_picture(self, run: Run) -> Picture:
        heading = run.stage.name or f"Level {run.level}"
        seen = self._rules.seen(run.state)
        return board.board_picture(self._puzzle, seen, heading, self.describe(run).status_text)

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
        if not self.can_be_searched:
            return Analysis()
        return search.Graph(self._rules, start.state, budget).analysis(start.state)

    def _generate(self, rng: SeededRandom, difficulty: Difficulty) -> Level:
        for _ in range(_MAX_ATTEMPTS):
            made = self._puzzle.generate(rng, difficulty)
            # What chance deals is not known yet, so such a level gets its par when it is scored.
            solution = Solution("unknown")
            if self.solver and not self.has_chance:
                solution = self._solve(self._rules.opening(made), DEFAULT_BUDGET)
            if solution.actions or solution.status == "unknown":
                return self._with_par(
                    self._published(made.model_copy(update={"par": None})), solution
                )
        raise ValueError(f"generate gave no {difficulty} level that can be won")

    def _encoding(self, options: Mapping[str, int]) -> "Encoding":
        from flipgames.games.authored.encoding import encoding  # NumPy is slow to import.

        return encoding(self._rules, tuple(self._puzzle.actions))  # type: ignore[arg-type]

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
