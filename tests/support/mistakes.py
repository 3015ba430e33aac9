"""Games as new authors write them, mistakes included."""

import time
from functools import cache

from pydantic import AliasChoices, BaseModel, Field, computed_field

from flipgames.puzzle import Level, Puzzle, State


class Road(Level):
    length: int


class Walker(State):
    at: int
    end: int


class Walk(Puzzle[Road, Walker]):
    id = "walk"
    title = "Walk"
    rules = "Reach the end of the road."
    actions = ("forth", "back")
    campaign = (Road(length=3), Road(length=5))

    def start(self, level):
        return Walker(at=0, end=level.length)

    def step(self, state, action):
        return state.model_copy(update={"at": state.at + (1 if action == "forth" else -1)})

    def status(self, state):
        return "won" if state.at == state.end else "playing"

    def words(self, state):
        return f"{state.at} of {state.end}"


# Each of these three has changed, and has kept its rules_version.


class LongerSteps(Walk):
    def step(self, state, action):
        return super().step(super().step(state, action), action)


class ShorterRoads(Walk):
    def start(self, level):
        if level.length > 5:
            raise ValueError("A road is at most 5 long")
        return super().start(level)


class Street(Level):
    blocks: int


class Renamed(Walk, Puzzle[Street, Walker]):
    __orig_bases__ = (Puzzle[Street, Walker],)
    campaign = (Street(blocks=3),)

    def start(self, level):
        return Walker(at=0, end=level.blocks)


class KeepsItOnSelf(Walk):
    def start(self, level):
        self.level = level
        return super().start(level)


class KeepsItInADict(Walk):
    latest = {}  # noqa: RUF012 - That is the mistake.

    def start(self, level):
        self.latest["end"] = level.length
        return super().start(level)

    def step(self, state, action):
        return super().step(state, action).model_copy(update=self.latest)


class Slow(Walk):
    id = "slow"

    def step(self, state, action):
        end = time.perf_counter() + 0.005
        while time.perf_counter() < end:
            pass
        return super().step(state, action)


class Endless(Walk):
    id = "endless"

    def step(self, state, action):
        while state.at == 1 and action == "back":
            pass
        return super().step(state, action)


class Scribble(Walker):
    text: str = ""
    path: tuple[int, ...] = ()


class Heavy(Walk, Puzzle[Road, Scribble]):
    """Each position is large and new. Its road's length is also the size of that."""

    __orig_bases__ = (Puzzle[Road, Scribble],)
    id = "heavy"

    def start(self, level):
        return Scribble(at=0, end=level.length)

    def step(self, state, action):
        text = f"{state.at}{action}{state.text}"[:20].ljust(state.end, "-")
        return super().step(state, action).model_copy(update={"text": text})


class Sign(BaseModel):
    arrow: str | None = "up"


class Map(Level):
    limit: int | None = 9
    start_at: int = Field(0, alias="startAt")
    """It has a docstring and an alias."""
    note: str = Field("", exclude=True)
    """It has a docstring, and is not shown."""
    names: dict[str, int] = Field(default_factory=dict)
    towns: frozenset[str] = frozenset()
    sign: Sign = Sign()
    loose: tuple = ((1, 2),)
    either: int = Field(0, validation_alias=AliasChoices("this", "that"))

    @computed_field
    def town_count(self) -> int:
        return len(self.towns)


class Tour(State):
    at: int = Field(serialization_alias="At")
    """It has a docstring and an alias."""
    facts: str
    cache: int = Field(exclude=True)
    """It has a docstring, and is not shown."""
    towns: frozenset[str]


class Ordinary(Puzzle[Map, Tour]):
    """It makes no mistake. Its models use what Pydantic offers."""

    id = "ordinary"
    title = "Ordinary"
    rules = "Go twice."
    actions = ("go",)
    campaign = (Map(towns=frozenset("abcdefgh")), Map(limit=None, startAt=-1))

    def start(self, level):
        facts = f"{level.limit} {level.note} {len(level.names)} {level.sign.arrow}"
        return Tour(at=level.start_at, facts=facts, cache=1, towns=level.towns)

    def step(self, state, action):
        return state.model_copy(update={"at": state.at + 1})

    def status(self, state):
        return "won" if state.at == 2 else "playing"

    def words(self, state):
        return state.facts

    def encode(self, state):
        return [abs(state.at) / 2]


class OutOfRange(Ordinary):
    id = "out-of-range"

    def encode(self, state):
        return [state.at / 2]


class Greedy(Walk):
    id = "greedy"

    def solve(self, state, budget):
        hoard = []
        while True:
            hoard.append(bytearray(b"x") * 100_000)


@cache
def table(size):
    return b"x" * (size * 2**20)


class Caching(Walk):
    """Its solver keeps a table of as many MiB as the road is long."""

    id = "caching"

    def solve(self, state, budget):
        table(state.end)
        end = time.perf_counter() + 0.2  # Long enough for the worker to look at it.
        while time.perf_counter() < end:
            pass
        return ["forth"] * (state.end - state.at)


class Endurance(Walk):
    """Its generator makes levels that its solver gives up on."""

    id = "endurance"

    def generate(self, random, difficulty):
        return Road(length=10**6)

    def solve(self, state, budget):
        return "gave up"
