"""A small Sudoku, whose squares carry actions that lack their digit."""

from pydantic import Field

from flipgames.puzzle import Action, Cell, Illegal, Level, Puzzle, State

SOLVED = "1234341221434321"


class Place(Action):
    row: int = Field(ge=1, le=4)
    column: int = Field(ge=1, le=4)
    digit: int = Field(ge=1, le=4)


class Note(Place):
    pass


class Clues(Level):
    digits: str


class Grid(State):
    clues: str
    digits: str
    notes: tuple[str, ...] = ("",) * 16


def _houses(at):
    row, column = divmod(at, 4)
    return {("row", row), ("column", column), ("box", row // 2, column // 2)}


class Sudoku(Puzzle[Clues, Grid]):
    id, title = "sudoku", "Sudoku"
    rules = "Put 1 to 4 in every row, column and box."
    actions = Place | Note
    campaign = (Clues(digits="..3434.221434321"),)

    def start(self, level):
        return Grid(clues=level.digits, digits=level.digits)

    def step(self, state, action):
        at, digit = action.row * 4 + action.column - 5, str(action.digit)
        if state.clues[at] != ".":
            raise Illegal("That square is a clue.")
        if isinstance(action, Note):
            notes = [*state.notes]
            notes[at] = "".join(sorted({*notes[at]} ^ {digit}))
            return state.model_copy(update={"notes": tuple(notes)})
        if any(one == digit and _houses(at) & _houses(to) for to, one in enumerate(state.digits)):
            raise Illegal(f"There is a {digit} in line with that square.")
        return state.model_copy(
            update={"digits": state.digits[:at] + digit + state.digits[at + 1 :]}
        )

    def status(self, state):
        return "playing" if "." in state.digits else "won"

    def score(self, state):
        return state.clues.count(".") - state.digits.count(".")

    def cells(self, state):
        def cell(row, column):
            at = row * 4 + column - 5
            if state.clues[at] != ".":
                return Cell(state.clues[at], "#dddddd")
            marks = state.notes[at] and f"({state.notes[at]})"
            text = state.digits[at].strip(".") or marks or " "
            place = {"row": row, "column": column}
            return Cell(text, None, Place.partial(**place), Note.partial(**place))

        return [[cell(row, column) for column in range(1, 5)] for row in range(1, 5)]

    def generate(self, random, difficulty):
        blank = random.below(16)
        return Clues(digits=f"{SOLVED[:blank]}.{SOLVED[blank + 1 :]}")
