"""What must hold for any game, tried on its campaign, its generator and seeded random walks."""

import multiprocessing
import pickle
import random
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import cycle
from typing import Any, NamedTuple, cast

from msgspec.json import decode, encode

from flipgames.conformance.sample import choices
from flipgames.contract.api_models import api_models
from flipgames.drawing.svg import draw_svg
from flipgames.engine.authors_code import Endless
from flipgames.engine.game import CLEARED, DIFFICULTIES, AnyGame, Difficulty, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.needs import solve
from flipgames.engine.pars import finding_of
from flipgames.engine.runs import repeat_changes
from flipgames.engine.saves import restore, write_save
from flipgames.engine.search import Solution
from flipgames.engine.stated import stated_solution
from flipgames.errors.refusal import Refusal
from flipgames.files.reading import campaign_of
from flipgames.games.authored import Authored
from flipgames.service import turns, views
from flipgames.service.watchdog import watching

_WALKS_IN_A_LEVEL = 3
_MOVES = 60
_LEGAL_TRIED = 30
_COMPARED_SHARE = 20
_SLOW_SECONDS = 0.002


class Broken(Exception):
    """A promise is not kept. The message says how."""


class Breach(NamedTuple):
    cause: str
    level: str
    moves: Sequence[str]
    is_slow: bool = False


class _Trial:
    """A level, and the moves that have been played in it so far."""

    def __init__(self, game: AnyGame, name: str, make_level: Callable[[], Level]) -> None:
        self.game, self.name, self.make_again = game, name, make_level
        self.make_level = cache(make_level)  # A generator may take seconds.
        self.moves: list[str] = []

    def start(self) -> Run:
        self.moves = []
        return self.game.start(make_pack(self.game, [self.make_level()]))

    def walk(self) -> Iterator[tuple[Run, str]]:
        """Each run of some random walks, and the action that is played on it next."""
        for seed in range(_WALKS_IN_A_LEVEL):
            run, choose = self.start(), random.Random(seed).choice
            while len(self.moves) < _MOVES and (options := choices(self.game, run)):
                self.moves.append(action := choose(options))
                yield run, action
                run = self.game.reduce(run, action)[0]


def _shown(game: AnyGame, run: Run) -> bytes:
    return encode(views.session(game, "id", run, 0))


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise Broken(cause)


def _quick(trial: _Trial) -> None:
    def seconds(run: Run, action: str) -> float:
        began = time.perf_counter()
        trial.game.reduce(run, action)
        return time.perf_counter() - began

    for run, action in trial.walk():
        # An undo may take many steps. Any one timing may have been held up by the machine.
        timings = (seconds(run, action) for _ in range(20))
        if action != "undo" and all((taken := one) > _SLOW_SECONDS for one in timings):
            raise Broken(f"The last move takes {taken * 1000:.0f} ms. Keep a move under 1 ms.")


def _apart(trial: _Trial, others: Sequence[_Trial]) -> None:
    """A server starts and plays other levels between any two moves of a session."""
    game, starts = trial.game, [other.start() for other in others if other is not trial]
    alone = [_shown(game, game.reduce(run, action)[0]) for run, action in trial.walk()]
    for (run, action), expected, other in zip(trial.walk(), alone, cycle(starts)):
        opened = game.start(other.pack)
        game.reduce(opened, next(iter(choices(game, opened)), None))
        cause = "Playing another level changed the last move. Keep all that it needs in the State."
        _require(_shown(game, game.reduce(run, action)[0]) == expected, cause)


def _legal(trial: _Trial) -> None:
    game = trial.game
    advice = "Give its fields examples, as in Field(examples=[...])."
    _require(choices(game, trial.start()), f"No action could be made up to try. {advice}")
    for run, action in trial.walk():
        legal = game.legal_actions(run)
        for other in random.Random(len(trial.moves)).sample(legal, min(len(legal), _LEGAL_TRIED)):
            trial.moves[-1] = other
            after, outcome = game.reduce(run, other)
            # A game may forgive a mistake that was made before, as a no-op.
            is_refused = after is run and other != (run.history and run.history.last)
            _require(not is_refused, f"The last move is listed as legal, but gave {outcome}.")
        trial.moves[-1] = action


def _pure(trial: _Trial) -> None:
    game = trial.game
    for run, action in trial.walk():
        before = _shown(game, run)
        first = _shown(game, game.reduce(run, action)[0])
        _require(_shown(game, run) == before, "The last move changed the position before it.")
        again = _shown(game, game.reduce(run, action)[0])
        _require(first == again, "The last move gave two results in one position.")


def _deterministic(trial: _Trial, elsewhere: Callable[..., list[bytes]]) -> None:
    game, level = trial.game, trial.make_level()
    _require(level == trial.make_again(), "One seed gave two levels.")
    for _ in trial.walk():
        pass
    moves, trial.moves = trial.moves, []
    for here, there in zip(_replay(game, level, moves), elsewhere(game, level, moves), strict=True):
        cause = "Another process shows another position. Does a method loop over a set of text?"
        _require(here == there, cause)
        trial.moves = moves[: len(trial.moves) + 1]


def _replay(game: AnyGame, level: Level, moves: Sequence[str]) -> list[bytes]:
    runs = [game.start(make_pack(game, [level]))]
    for move in moves:
        runs.append(repeat_changes(game, runs[-1], [move]))
    return [_shown(game, run) for run in runs]


def _saves(trial: _Trial) -> None:
    game = trial.game
    for run, action in trial.walk():
        after = game.reduce(run, action)[0]
        save = api_models(game).save.model_validate(decode(encode(write_save(game, after))))
        pack = make_pack(game, save.levels)
        _require(pack.source == run.pack.source, "The level is not the same after a save.")
        try:
            restored = restore(game, save)
        except Refusal:
            raise Broken("Its save gives another position, in which a move is refused.") from None
        for copy in restored, pickle.loads(pickle.dumps(after)):
            _require(_shown(game, copy) == _shown(game, after), "Its save gives another position.")


def _shows(trial: _Trial) -> None:
    game = trial.game
    # A built-in game's campaign may have levels that are too large for its default encoding.
    encoding = game.encoder({}) if game.encoder and game.campaign else None
    for run, action in trial.walk():
        turn = turns.act(action, game, run)
        answer = decode(encode(turn.answer(views.session(game, "id", turn.run, 0))))
        api_models(game).result.model_validate(answer)
        game.board_text(turn.run)
        views.prompt(game, turn.run)
        draw_svg(game.board_picture(turn.run))
        if encoding:
            encoding.observe(game.describe(turn.run).state)


def _winnable(trial: _Trial, budget: int) -> None:
    game, level, run = trial.game, trial.make_level(), trial.start()
    solution = solve(game, run, budget)
    finding = finding_of(game, level, solution)
    trial.moves = [*(solution.actions or stated_solution(level) or ())]
    _require(not finding.flaw, f"Its solution is wrong: {finding.flaw}.")
    advice = "The search gave up. Raise --budget, or give the level a solution."
    if not game.solver:
        advice = "It has no par. Give the game a score or a solve, or the level a solution."
    _require(finding.status != "unknown", advice)
    _require(finding.status == "solvable", "No moves win this level.")
    _require(repeat_changes(game, run, trial.moves).status in CLEARED, "These moves do not win.")
    par = game.par(run.pack.levels[0])
    _require(par in (None, finding.par), f"Its par is {par}, but these are the fewest moves.")


def _solution_wins(trial: _Trial) -> None:
    game, level = trial.game, trial.make_level()
    trial.moves = [*(stated_solution(level) or ())]
    flaw = finding_of(game, level, Solution("unknown")).flaw
    _require(not flaw, f"Its solution is wrong: {flaw}.")


def _solver_agrees(trial: _Trial, game: Authored, budget: int) -> None:
    """It is tried at the start, and a few moves into each walk."""
    for run, _ in trial.walk():
        if len(trial.moves) in (1, 4):
            ours = game.our_search(cast(Any, run), budget // _COMPARED_SHARE)
            theirs = solve(trial.game, run, budget)
            if "unknown" not in (ours.status, theirs.status):
                found = [
                    len(one.actions) if one.status == "found" else None for one in (theirs, ours)
                ]
                cause = "Before the last move, solve finds a way of {} moves, and we find {}."
                _require(found[0] == found[1], cause.format(*found))


def _scores(trial: _Trial) -> None:
    game = trial.game
    for run, action in trial.walk():
        assert game.scorer
        after = game.reduce(run, action)[0]
        _require(game.scorer(after) == game.scorer(after), "One position has two scores.")


def check_game(
    game: AnyGame, budget: int, on_trial: Callable[[str], object] = str
) -> Iterator[tuple[str, Breach | None]]:
    """Each promise, and the first case that breaks it. `on_trial` is told what is being tried."""
    trials = [
        _Trial(game, f"level {number} of the campaign", level.model_copy)
        for number, level in enumerate(campaign_of(game), start=1)
    ]
    trials += [
        _Trial(game, f"the {name} level of seed 0", partial(_generated, game, name))
        for name in (DIFFICULTIES if game.generator else ())
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool, watching():

        def elsewhere(game: AnyGame, level: Level, moves: Sequence[str]) -> list[bytes]:
            return pool.submit(_replay, game, level, moves).result()

        promises: dict[str, Callable[[_Trial], None]] = {
            "A move is quick": _quick,
            "Legal actions can be played": _legal,
            "A move is pure": _pure,
            "Levels do not affect each other": partial(_apart, others=trials[:3] + trials[-1:]),
            "Play is the same in every process": partial(_deterministic, elsewhere=elsewhere),
            "A save replays": _saves,
            "Every position can be shown": _shows,
        }
        if game.solver or not game.scorer:
            promises["Every level can be won, in its par"] = partial(_winnable, budget=budget)
        elif any(map(stated_solution, campaign_of(game))):
            promises["Every solution wins"] = _solution_wins
        if game.scorer:
            promises["Every position has a score"] = _scores
        own = cast(object, game)
        if isinstance(own, Authored) and own.has_own_solver and own.can_be_searched:
            promises["The solver agrees with our search"] = partial(
                _solver_agrees, game=own, budget=budget
            )
        for promise, check in promises.items():
            for trial in trials:
                on_trial(f"{promise}: {trial.name}")
                if breach := _breach(check, trial):
                    break
            yield promise, breach
            if breach and breach.is_slow:
                return  # The other checks would take hours, or for ever.


def _generated(game: AnyGame, difficulty: Difficulty) -> Level:
    return generate_levels(game, Generate(seed=0, difficulty=difficulty))[0]


def _breach(check: Callable[[_Trial], None], trial: _Trial) -> Breach | None:
    try:
        check(trial)
    except Broken as broken:
        return Breach(str(broken), trial.name, trial.moves, check is _quick)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        return Breach(cause, trial.name, trial.moves, isinstance(error, Endless))
    return None
