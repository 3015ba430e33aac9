"""2048, as a game for flipgames. It has chance, and a score of its own."""

from flipgames.puzzle import Cell, Level, Puzzle, SeededRandom, State, Status

SIDE = 4
ROWS = [range(start, start + SIDE) for start in range(0, SIDE * SIDE, SIDE)]
COLUMNS = [range(start, SIDE * SIDE, SIDE) for start in range(SIDE)]
LINES = {
    "up": COLUMNS,
    "down": [column[::-1] for column in COLUMNS],
    "left": ROWS,
    "right": [row[::-1] for row in ROWS],
}
COLORS = ["#e4ddd0", "#f7efe1", "#f3dfb4", "#f2b179", "#f59563", "#f67c5f", "#e8583a", "#edcf72"]


class Empty(Level):
    """Every game starts from an empty board."""


class Board(State):
    tiles: tuple[int, ...]
    points: int = 0


def slide(state: Board, way: str) -> Board:
    tiles, points = [0] * SIDE * SIDE, state.points
    for line in LINES[way]:
        waiting = [state.tiles[place] for place in line if state.tiles[place]]
        for place in line:
            tiles[place] = waiting.pop(0) if waiting else 0
            if waiting[:1] == [tiles[place]]:
                tiles[place] += waiting.pop(0)
                points += tiles[place]
    return Board(tiles=tuple(tiles), points=points)


def add_tile(state: Board, random: SeededRandom) -> Board:
    tiles = list(state.tiles)
    place = random.pick([place for place, tile in enumerate(tiles) if not tile])
    tiles[place] = 2 if random.below(10) else 4
    return Board(tiles=tuple(tiles), points=state.points)


class Twenty48(Puzzle[Empty, Board]):
    id = "2048"
    title = "2048"
    rules = """Slide all tiles one way. Two equal tiles that meet become their sum, which you score.

    After each move a 2 or a 4 appears. The game ends when no tile can move."""
    actions = tuple(LINES)
    keys = {f"Arrow{way.title()}": way for way in LINES}  # noqa: RUF012
    campaign = (Empty(),)

    def start(self, level: Empty, random: SeededRandom) -> Board:
        return add_tile(add_tile(Board(tiles=(0,) * SIDE * SIDE), random), random)

    def legal_actions(self, state: Board) -> list[str]:
        return [way for way in LINES if slide(state, way).tiles != state.tiles]

    def step(self, state: Board, action: str, random: SeededRandom) -> Board:
        return add_tile(slide(state, action), random)

    def status(self, state: Board) -> Status:
        return "playing" if 0 in state.tiles or self.legal_actions(state) else "lost"

    def score(self, state: Board) -> float:
        return state.points

    def cells(self, state: Board) -> list[list[Cell]]:
        def cell(tile: int) -> Cell:
            shade = min(max(tile.bit_length() - 1, 0), len(COLORS) - 1)
            return Cell(str(tile or "."), COLORS[shade])

        return [[cell(state.tiles[place]) for place in row] for row in ROWS]

    def encode(self, state: Board) -> list[list[bool]]:
        return [[tile.bit_length() == bits for bits in range(19)] for tile in state.tiles]
