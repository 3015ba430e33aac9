"""Asking a game for a capability. Every tool says in these words that a game lacks one."""

from flipgames.engine.capabilities import Encoder, Generator, Solver
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.search import Solution
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Fault, Refusal


class Lacking(Refusal, ValueError):
    """A server answers it as a problem. To a Python caller it is a ValueError."""


def solver_of(game: AnyGame) -> Solver[Run]:
    if game.solver:
        return game.solver
    raise no_solver(game)


def no_solver(game: AnyGame) -> Lacking:
    return _lacking(game, "solver", "so it has no hints or shortest solutions", "hints_disabled")


def generator_of(game: AnyGame) -> Generator[Level]:
    if game.generator:
        return game.generator
    raise _lacking(game, "generator", "so play its campaign or give levels", field="generate")


def encoder_of(game: AnyGame) -> Encoder:
    if game.encoder:
        return game.encoder
    advice = "which Gymnasium needs: an encode method, and actions that are a list of texts"
    raise _lacking(game, "encoder", advice)


def figures_of(game: AnyGame) -> tuple[str, ...]:
    return game.generator.figures if game.generator else ()


def solve(game: AnyGame, run: Run, budget: int) -> Solution:
    """For a caller that needs no solver. Without one, the status is unknown."""
    return game.solver.solve(run, budget) if game.solver else Solution("unknown")


def _lacking(
    game: AnyGame,
    capability: str,
    advice: str,
    code: ProblemCode = "invalid_request",
    field: str | None = None,
) -> Lacking:
    detail = f"{game.title} has no {capability}, {advice}."
    return Lacking(code, detail, [Fault((field,), detail)] if field else ())
