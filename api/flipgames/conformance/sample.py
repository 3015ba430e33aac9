"""What the checks need to know of a game: some levels, moves that end one, and an oracle."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Protocol

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from flipgames.conformance.subject import NotChecked
from flipgames.engine.fields import Json
from flipgames.engine.game import CLEARED, AnyGame, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels, make_pack, without_seed
from flipgames.engine.needs import solve
from flipgames.engine.pars import finding_of, needs_par
from flipgames.engine.saves import write_save
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.stated import stated_solution
from flipgames.engine.tally import par_score

_LONGEST_WAY = 400
_TRIES = 20
_WORDING = ("board", "cells", "words")


class Oracle(Protocol):
    """One run of a game, in the JSON that a server must give for it."""

    levels: list[Json]
    effect: Json | None

    def play(self, action: Any, /) -> str: ...
    def restart(self) -> None: ...
    def state(self) -> Json: ...
    def legal(self) -> list[Any]: ...
    def solution(self) -> list[str] | None: ...


class Ending(NamedTuple):
    """How a sample's first level gets its score."""

    moves: int
    is_won: bool = True
    own_score: float | None = None
    is_proven: bool | None = True

    @property
    def par(self) -> int | None:
        return self.moves if self.own_score is None else None

    def score(self, wasted: int = 0) -> float:
        return (
            par_score(self.moves, self.moves + wasted) if self.own_score is None else self.own_score
        )


class Sample(NamedTuple):
    game: AnyGame
    oracle: Callable[[list[Json]], Oracle]
    save_of: Callable[[Any], Json]
    """It is given an oracle."""
    levels: list[Json]
    """There are two, which may be the same."""
    way: list[str]
    """Actions that each change the run. They end the first level, if any can, and leave it."""
    known_ending: Ending | None
    is_a_player: bool = False
    """In a game with secrets, whether the script is for one who has no API key."""

    @property
    def ending(self) -> Ending:
        if not self.known_ending:
            raise NotChecked("no moves were found that give a level a score; give one a solution")
        return self.known_ending

    @property
    def no_op(self) -> str:
        return no_op_of(self.game)

    def par_of(self, level: Json) -> int | None:
        return self.game.par(self.game.build_level(self.game.models.level.model_validate(level)))


def no_op_of(game: AnyGame) -> str:
    return next(text for text in ("jump", "no such action", "") if not game.read_action(text))


def bad_level_of(game: AnyGame) -> object:
    try:
        game.models.level.model_validate({})
    except ValidationError:
        return {}
    return 5


class RulesOracle:
    """For an own game, its code is all that says what its rules are. Wording is left free."""

    def __init__(self, game: AnyGame, levels: list[Json]) -> None:
        self._game, self.levels = game, levels
        self.run = game.start(make_pack(game, [*map(game.models.level.model_validate, levels)]))
        self.effect: Json | None = None

    def play(self, action: object) -> str:
        game, before, text = self._game, self.run, self._game.read_action(action)
        self.run, outcome = game.reduce(before, text)
        self.effect = as_json(game.narrate(before, text, self.run, outcome)[1])
        return outcome

    def restart(self) -> None:
        self.run = self._game.restart(self.run)

    def state(self) -> Json:
        state: Json = as_json(self._game.describe(self.run).state)
        return {name: value for name, value in state.items() if name not in _WORDING}

    def legal(self) -> list[Any]:
        return [*as_json(self._game.describe(self.run).legal_actions)]

    def solution(self) -> list[str] | None:
        found = solve(self._game, self.run, DEFAULT_BUDGET)
        return [*found.actions] if found.status == "found" else None

    def save(self) -> Json:
        return dict(as_json(write_save(self._game, self.run)))


def as_json(value: object) -> Any:
    return from_json(to_json(value))


def public_levels(game: AnyGame) -> list[Level]:
    """A few levels that tell no secret of the campaign, with fixed seeds for any chance."""
    levels = [game.example_level] if game.example_level else []
    if not game.has_secrets:
        levels += game.campaign
    if game.generator:
        hidden = {*map(game.likeness, game.campaign)} if game.has_secrets else set()
        made = (
            generate_levels(game, Generate(seed=seed, difficulty="easy"))[0] for seed in range(5)
        )
        levels += islice((one for one in made if game.likeness(one) not in hidden), 2)
    return with_fixed_chance(
        game, [*{game.likeness(one): without_seed(one) for one in levels}.values()]
    )


def with_fixed_chance(game: AnyGame, levels: Sequence[Level]) -> list[Level]:
    if not game.has_chance:
        return [*levels]
    return [
        one.model_copy(update={"chance_seed": seed}) for seed, one in enumerate([*levels] * 2, 1)
    ]


def sample_of(game: AnyGame, levels: Sequence[Level]) -> Sample:
    """Of an own game. It starts with the first level that can be won, or else played to a score."""
    found = None
    for scored in filter(None, map(partial(_scored, game), levels[:_TRIES])):
        found = found or scored
        if scored[2].is_won:
            found = scored
            break
    first, way, ending = found or (levels[0], [*islice(wander(game, levels[0], 0), 2)], None)
    if not way:
        raise NotChecked("no action could be made up to try; give its fields examples")
    if ending and ending.is_won:
        way.append("next-level")
    written = [one.model_dump(mode="json", exclude_none=True) for one in (first, levels[-1])]
    return Sample(game, partial(RulesOracle, game), RulesOracle.save, written, way, ending)


def _scored(game: AnyGame, level: Level) -> tuple[Level, list[str], Ending] | None:
    start = game.start(make_pack(game, [level]))
    search = solve(game, start, DEFAULT_BUDGET)
    given = search.actions or stated_solution(level) or ()
    way = [*filter(None, map(game.read_action, given))]
    if needs_par(game):
        if not (finding := finding_of(game, level, search)).par:
            return None
        ending = Ending(len(way), is_proven=finding.is_proven)
        return level.model_copy(update={"par": finding.par}), way, ending
    run, way = start, way or [*islice(wander(game, level, 0, may_end=True), _LONGEST_WAY)]
    for action in way:
        run = game.reduce(run, action)[0]
    if run.status == "playing" or not game.scorer:
        return None
    return level, way, Ending(len(way), run.status in CLEARED, game.scorer(run), None)


def choices(game: AnyGame, run: Run) -> Sequence[str]:
    """The legal actions. If the game lists none, its guesses and any texts in the run's levels."""
    if (legal := game.legal_actions(run)) or run.status != "playing":
        return legal
    values = (value for level in json.loads(run.pack.source) for value in level.values())
    return [*game.guesses, *filter(None, map(game.read_action, values))]


def wander(game: AnyGame, level: Level, seed: int, may_end: bool = False) -> Iterator[str]:
    """Seeded random moves, each of which changes the run. They stop when none can be found."""
    run, random = game.start(make_pack(game, [level])), SeededRandom(f"wander {seed}")
    while run.status == "playing":
        moves = [one for one in choices(game, run) if one != "undo"]
        for action in random.sample(moves, min(len(moves), 200)):
            after = game.reduce(run, action)[0]
            if after is not run and (may_end or after.status == "playing"):
                yield action
                run = after
                break
        else:
            return
