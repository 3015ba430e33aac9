"""The rules of Gravity Flip. No other module decides anything about play."""

from typing import ClassVar, Literal, get_args

from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.value import Value, replace
from flipgames.games.gravity_flip.models import GravityFlipLevel, LegalAction, Side, Status

ADVANCE: LegalAction = "advance"
FLIP_ADVANCE: LegalAction = "flip-advance"
ACTIONS = (ADVANCE, FLIP_ADVANCE)
LEVEL_SCORE = 200
OPPOSITE: dict[Side, Side] = {"floor": "ceiling", "ceiling": "floor"}

_Change = Literal["advanced", "level_cleared", "completed", "collided", "deadlocked"]
_NoOp = Literal["collided_again", "unknown_action", "frozen"]
Outcome = Literal[_Change, _NoOp]
OUTCOMES: dict[Outcome, bool] = {name: name in get_args(_Change) for name in get_args(Outcome)}


class Corridor(Value):
    name: str | None
    obstacles: tuple[Side, ...]
    """From column 2 on."""

    def path_to(self, column: int) -> list[Side]:
        """A column has one free side, so the corridor itself says where a runner has been."""
        return ["floor", *(OPPOSITE[side] for side in self.obstacles[: column - 1])]


class Failure(Value):
    level: int
    column: int
    action: LegalAction


class Run(Value):
    pack: Pack[Corridor]
    history: History
    status: Status = "playing"
    level: int = 1
    column: int = 1
    side: Side = "floor"
    score: int = 0
    failures: tuple[Failure, ...] = ()
    kept_positions: ClassVar[tuple[()]] = ()
    history_bytes: ClassVar[int] = 0

    @property
    def corridor(self) -> Corridor:
        return self.pack.levels[self.level - 1]

    @property
    def path(self) -> list[Side]:
        return self.corridor.path_to(self.column)


def build_corridor(level: GravityFlipLevel) -> Corridor:
    return Corridor(level.name, tuple(level.obstacles))


def start(pack: Pack[Corridor]) -> Run:
    return Run(pack, History())


def restart(run: Run) -> Run:
    return start(run.pack)


def read_action(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    match [word.strip().lower() for word in value.split("+", 1)]:
        case ["advance"]:
            return ADVANCE
        case ["flip-advance"] | ["flip", "advance"]:
            return FLIP_ADVANCE
    return None


def side_entered(run: Run, action: str) -> Side:
    return OPPOSITE[run.side] if action == FLIP_ADVANCE else run.side


def legal_actions(run: Run) -> list[str]:
    return [*ACTIONS] if run.status == "playing" else []


def arrangement(run: Run) -> tuple[int, int, tuple[Failure, ...]]:
    """The collisions belong to it, because they decide what the next one does."""
    return run.level, run.column, run.failures


def reduce(run: Run, action: str | None) -> tuple[Run, Outcome]:
    if run.status != "playing":
        return run, "frozen"
    if action not in ACTIONS:
        return run, "unknown_action"
    side = side_entered(run, action)
    obstacles = run.corridor.obstacles
    if obstacles[run.column - 1] == side:
        return _collide(run, action)
    history, column = run.history.push(action), run.column + 1
    run = Run(run.pack, history, "playing", run.level, column, side, run.score, run.failures)
    if run.column <= len(obstacles):
        return run, "advanced"
    score = run.score + LEVEL_SCORE
    if run.level == len(run.pack.levels):
        return replace(run, status="completed", score=score), "completed"
    return Run(run.pack, run.history, level=run.level + 1, score=score), "level_cleared"


def _collide(run: Run, action: LegalAction) -> tuple[Run, Outcome]:
    failure = Failure(run.level, run.column, action)
    if failure in run.failures:
        return run, "collided_again"
    after = replace(run, history=run.history.push(action), failures=(*run.failures, failure))
    if run.failures:
        return replace(after, status="deadlocked"), "deadlocked"
    return after, "collided"
