"""A game unlike Lights Out: no move can be reversed, it can be lost, and it has only words."""

from pydantic import BaseModel, ConfigDict

from flipgames.puzzle import Level, Puzzle, State

STEPS = {"North": (0, -1), "South": (0, 1), "West": (-1, 0), "East": (1, 0)}


class Session(BaseModel):
    """It has the name of one of our schemas, on purpose."""

    model_config = ConfigDict(frozen=True)
    x: int
    y: int


class Pond(Level):
    size: tuple[int, int]
    marks: dict[str, Session] = {}  # noqa: RUF012 - Pydantic copies it


class Ice(State):
    skater: Session
    left: frozenset[tuple[int, int]]


class ThinIce(Puzzle[Pond, Ice]):
    id = "thin-ice"
    title = "Thin Ice"
    rules = "Cross every tile of the pond. A tile breaks when you leave it."
    actions = tuple(STEPS)
    campaign = (Pond(name="Puddle", size=(2, 2)), Pond(name="Pond", size=(3, 3)))

    def start(self, level):
        width, height = level.size
        if not (0 < width <= 40 and 0 < height <= 40):
            raise ValueError("A side is from 1 to 40")
        tiles = {(x, y) for x in range(width) for y in range(height)}
        return Ice(skater=Session(x=0, y=0), left=tiles - {(0, 0)})

    def legal_actions(self, state):
        x, y = state.skater.x, state.skater.y
        return {name for name, (dx, dy) in STEPS.items() if (x + dx, y + dy) in state.left}

    def step(self, state, action):
        x, y = state.skater.x + STEPS[action][0], state.skater.y + STEPS[action][1]
        return Ice(skater=Session(x=x, y=y), left=state.left - {(x, y)})

    def status(self, state):
        return "won" if not state.left else "playing" if self.legal_actions(state) else "lost"

    def words(self, state):
        return f"You are at {state.skater.x},{state.skater.y}.\nTiles left: {len(state.left)}"


class NewRules(ThinIce):
    rules_version = 2


class DailyIce(ThinIce):
    def generate(self, random, difficulty):
        return Pond(size=(3, 2))


class Brittle(ThinIce):
    id = "brittle"

    def step(self, state, action):
        if action == "West":
            raise RuntimeError("The ice gave way")
        return super().step(state, action)


class Riddle(Level):
    solution: str
    """It has the name of one of our fields, on purpose."""


class Guess(State):
    left: str


class Spelling(Puzzle[Riddle, Guess]):
    id = "spelling"
    title = "Spelling"
    rules = "Type the word."
    actions = ("a", "b")
    campaign = (Riddle(solution="abba"), Riddle(solution="ab", par=1))

    def start(self, level):
        return Guess(left=level.solution)

    def step(self, state, action):
        return Guess(left=state.left.removeprefix(action))

    def status(self, state):
        return "playing" if state.left else "won"

    def words(self, state):
        return state.left
