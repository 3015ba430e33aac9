"""Games with typed actions, scores and chance, made to reach their corners."""

from typing import Literal

from pydantic import Field

from flipgames.puzzle import Action, Cell, Illegal, Level, Puzzle, State


class Say(Action):
    text: str


class SetDial(Action):
    dial: Literal["left", "right"]
    to: float = 0
    label: str | int | None = "plain"
    path: tuple[str, ...] = ()


class Stop(Action):
    score: float = Field(examples=[-3, 7])
    won: bool = True


class Page(Level):
    pass


class Diary(State):
    lines: tuple[str, ...] = ()
    score: float = 0
    status: str = "playing"


class Notebook(Puzzle[Page, Diary]):
    """It keeps its last few actions, and ends with whatever score the player names."""

    id, title, rules = "notebook", "Notebook", "Write, and stop."
    actions = Say | SetDial | Stop
    campaign = (Page(),)
    keys = {"s": Stop(score=1)}  # noqa: RUF012

    def start(self, level):
        return Diary()

    def step(self, state, action):
        if action == Say(text="no"):
            raise Illegal("Not that.\x1b")
        if isinstance(action, Stop):
            return Diary(score=action.score, status="won" if action.won else "lost")
        return Diary(lines=(*state.lines[-3:], repr(action)))

    def status(self, state):
        return state.status

    def score(self, state):
        return state.score

    def cells(self, state):
        return [[Cell("a", None, SetDial.partial(dial="left"), Say(text="hi"))]]


class Add(Action):
    amount: int = Field(ge=1, le=3)


class Target(Level):
    target: int


class Gap(State):
    left: int


class Countdown(Puzzle[Target, Gap]):
    """It lists its typed actions, and is scored by par."""

    id, title, rules = "countdown", "Countdown", "Reach the target."
    actions = Add
    campaign = (Target(target=7),)

    def start(self, level):
        return Gap(left=level.target)

    def legal_actions(self, state):
        return {Add(amount=n) for n in (1, 2, 3) if n <= state.left}

    def step(self, state, action):
        return Gap(left=state.left - action.amount)

    def status(self, state):
        return "playing" if state.left else "won"

    def words(self, state):
        return str(state.left)


class Dealt(Countdown):
    """Only its start has chance, so each deal has a par."""

    id = "dealt"

    def start(self, level, random):
        return Gap(left=random.below(level.target * 5))
