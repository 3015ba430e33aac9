"""Lights Out, as a game for flipgames."""

from flipgames.puzzle import Cell, Level, Puzzle, SeededRandom, State, Status

SIDE = 5
PLACES = {f"{'abcde'[x]}{y + 1}": (x, y) for y in range(SIDE) for x in range(SIDE)}
RECIPES = {"easy": (3, 2), "medium": (3, 4), "hard": (3, 7), "expert": (4, 4)}


class Board(Level):
    rows: list[str]
    """A square of up to 5 by 5, with `#` for a light that is on and `.` for one that is off."""


class Lights(State):
    rows: tuple[str, ...]


class LightsOut(Puzzle[Board, Lights]):
    id = "lights-out"
    title = "Lights Out"
    rules = """Turn every light off. # is a light that is on, and . is one that is off.

    Pressing a light switches it and its neighbours above, below, left and right.

    An action names the light to press. b3 is in column b from the left and row 3 from the top."""
    actions = tuple(PLACES)
    campaign = (
        Board(name="Cross", rows=[".#.", "###", ".#."], par=1),
        Board(name="Corners", rows=["#.#", "...", "#.#"], par=4),
        Board(name="Full house", rows=["###", "###", "###"], par=5),
    )

    def start(self, level: Board) -> Lights:
        side = len(level.rows)
        if side > SIDE or any(len(row) != side or row.strip("#.") for row in level.rows):
            raise ValueError(f"The rows must be a square of # and . with a side of up to {SIDE}")
        return Lights(rows=tuple(level.rows))

    def legal_actions(self, state: Lights) -> list[str]:
        return [action for action, place in PLACES.items() if max(place) < len(state.rows)]

    def step(self, state: Lights, action: str) -> Lights:
        x, y = PLACES[action]
        rows = [list(row) for row in state.rows]
        for across, down in (x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if 0 <= across < len(rows) and 0 <= down < len(rows):
                rows[down][across] = "." if rows[down][across] == "#" else "#"
        return Lights(rows=tuple(map("".join, rows)))

    def status(self, state: Lights) -> Status:
        return "playing" if "#" in "".join(state.rows) else "won"

    def cells(self, state: Lights) -> list[list[Cell]]:
        colors = {"#": "#ffd23f", ".": "#3b4261"}
        return [
            [Cell(light, colors[light], f"{'abcde'[x]}{y + 1}") for x, light in enumerate(row)]
            for y, row in enumerate(state.rows)
        ]

    def generate(self, random: SeededRandom, difficulty: str) -> Board:
        side, presses = RECIPES[difficulty]
        state = Lights(rows=("." * side,) * side)
        for action in random.sample(self.legal_actions(state), presses):
            state = self.step(state, action)
        return Board(rows=list(state.rows))

    def encode(self, state: Lights) -> list[list[list[bool]]]:
        rows = [row.ljust(SIDE) for row in (*state.rows, *[""] * SIDE)[:SIDE]]
        return [[[light == kind for light in row] for row in rows] for kind in "#."]
