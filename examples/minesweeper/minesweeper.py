"""Minesweeper, as a game for flipgames. Its mines are a secret, so players get only a view."""

from flipgames.puzzle import Budget, Cell, Level, Puzzle, SeededRandom, State, Status

SIDE = 12
Place = tuple[int, int]
NAMES = {(x, y): f"{'abcdefghijkl'[x]}{y + 1}" for y in range(SIDE) for x in range(SIDE)}
PLACES = {name: place for place, name in NAMES.items()}
RECIPES = {"easy": (6, 4), "medium": (8, 9), "hard": (10, 17), "expert": (12, 28)}
COLORS = {"#": "#b8bfd6", "F": "#ffd23f", "*": "#d64545"}


class Field(Level):
    rows: list[str]
    """Up to 12 by 12: `*` is a mine, `.` is safe, and `o` is safe and open from the start."""


class Ground(State):
    places: frozenset[Place]
    mines: frozenset[Place]
    opened: frozenset[Place] = frozenset()
    flags: frozenset[Place] = frozenset()


class Seen(State):
    rows: tuple[str, ...]
    mines: int


def around(state: Ground, place: Place) -> frozenset[Place]:
    x, y = place
    return state.places & {(x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)}


def reveal(state: Ground, *places: Place) -> Ground:
    """A square with no mine around it also opens its neighbours."""
    queue, opened = [*places], {*state.opened, *places}
    for place in queue:
        if not around(state, place) & state.mines:
            queue += around(state, place) - opened
            opened |= around(state, place)
    return state.model_copy(update={"opened": frozenset(opened), "flags": state.flags - opened})


class Minesweeper(Puzzle[Field, Ground]):
    id = "minesweeper"
    title = "Minesweeper"
    rules = """Reveal every square that has no mine. Revealing a mine loses the game.

    # is hidden, F is your flag, and a digit counts the mines around its square. A dot has none.

    b3 reveals the square in column b from the left and row 3 from the top. "flag b3" sets or clears
    a flag there, which is never needed. A win scores 1, and a loss half the share of the
    safe squares that are open."""
    actions = (*PLACES, *(f"flag {name}" for name in PLACES))
    campaign = (
        Field(name="Meadow", rows=["o...*", ".....", "....*", ".....", "*...."]),
        Field(name="Marsh", rows=["o...*.", "......", "...*..", "......", "*....*", "..*..."]),
    )

    def start(self, level: Field) -> Ground:
        signs = {(x, y): sign for y, row in enumerate(level.rows) for x, sign in enumerate(row)}
        is_even = len({*map(len, level.rows)}) == 1
        if not (is_even and signs.keys() <= NAMES.keys() and {*signs.values()} <= {*"*.o"}):
            raise ValueError(f"The rows must be a rectangle of * . and o, up to {SIDE} by {SIDE}")
        mines = frozenset(place for place in signs if signs[place] == "*")
        ground = Ground(places=frozenset(signs), mines=mines)
        return reveal(ground, *(place for place in signs if signs[place] == "o"))

    def step(self, state: Ground, action: str) -> Ground:
        place = PLACES[action.removeprefix("flag ")]
        if action.startswith("flag "):
            return state.model_copy(update={"flags": state.flags ^ {place}})
        return reveal(state, place)

    def status(self, state: Ground) -> Status:
        if state.opened & state.mines:
            return "lost"
        return "won" if state.opened | state.mines == state.places else "playing"

    def score(self, state: Ground) -> float:
        """A par would be the moves of one who knows the mines, which no fair player can match."""
        share = len(state.opened - state.mines) / len(state.places - state.mines)
        return 1 if self.status(state) == "won" else share / 2

    def view(self, state: Ground) -> Seen:
        def sign(place: Place) -> str:
            if place in state.mines and is_over:
                return "*"
            if place not in state.opened:
                return "F" if place in state.flags else "#"
            return ".12345678"[len(around(state, place) & state.mines)]

        is_over = self.status(state) != "playing"
        right, bottom = max(state.places)
        rows = ("".join(sign((x, y)) for x in range(right + 1)) for y in range(bottom + 1))
        return Seen(rows=tuple(rows), mines=len(state.mines))

    def legal_actions(self, seen: Seen) -> list[str]:
        rows = enumerate(seen.rows)
        hidden = [NAMES[x, y] for y, row in rows for x, sign in enumerate(row) if sign in "#F"]
        return [*hidden, *(f"flag {name}" for name in hidden)]

    def cells(self, seen: Seen) -> list[list[Cell]]:
        def cell(sign: str, name: str) -> Cell:
            # A flag keeps a slip of the finger from revealing its square.
            return Cell(sign, COLORS.get(sign), None if sign == "F" else name, f"flag {name}")

        rows = enumerate(seen.rows)
        return [[cell(sign, NAMES[x, y]) for x, sign in enumerate(row)] for y, row in rows]

    def words(self, seen: Seen) -> str:
        return f"Mines: {seen.mines}"

    def solve(self, state: Ground, budget: Budget) -> list[str]:
        """For one who knows the mines: each clearing first, and then each square that is left."""
        way = []
        for place in sorted(
            state.places, key=lambda one: (len(around(state, one) & state.mines), one)
        ):
            if place not in state.opened | state.mines:
                way.append(NAMES[place])
                state = reveal(state, place)
        return way

    def generate(self, random: SeededRandom, difficulty: str) -> Field:
        side, count = RECIPES[difficulty]
        places = [place for place in NAMES if max(place) < side]
        x, y = first = random.pick(places)
        far = [place for place in places if max(abs(place[0] - x), abs(place[1] - y)) > 1]
        signs = dict.fromkeys(random.sample(far, count), "*") | {first: "o"}
        return Field(
            rows=["".join(signs.get((x, y), ".") for x in range(side)) for y in range(side)]
        )

    def encode(self, seen: Seen) -> list[list[list[bool]]]:
        rows = [row.ljust(SIDE) for row in (*seen.rows, *[""] * SIDE)[:SIDE]]
        return [[[sign == kind for sign in row] for row in rows] for kind in "#F.12345678"]
