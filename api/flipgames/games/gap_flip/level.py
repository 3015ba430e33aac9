"""A Gap Flip level as its author writes it: two pictures of one room."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from flipgames.engine.fields import Moves, Par, invalid
from flipgames.engine.game import Level

LETTERS = "ABCDEFGH"
MAX_SIDE = 16
_CELLS = frozenset("#." + LETTERS)


def _tidy_row(row: str) -> str:
    row = row.strip().upper()
    if not 1 <= len(row) <= MAX_SIDE:
        raise invalid(f"A row has 1 to {MAX_SIDE} cells, and this has {len(row)}")
    if not _CELLS.issuperset(row):
        x, odd = next((x, cell) for x, cell in enumerate(row) if cell not in _CELLS)
        found = "a space" if odd.isspace() else ascii(odd)
        raise invalid(f"Cell {x + 1} is {found}; use # for wall, . for floor or a letter A to H")
    return row


def _check_indents(rows: object) -> object:
    """In Sokoban's files an indent shapes a room, and elsewhere it is a slip of the hand."""
    if isinstance(rows, list) and all(isinstance(row, str) and row.strip() for row in rows):
        indents = [len(row) - len(row.lstrip()) for row in rows]
        for y, indent in enumerate(indents):
            if indent != indents[0]:
                raise invalid(
                    "This row is indented differently from the first, which could be a slip or "
                    "the room's shape. Remove the indent, or write it as #",
                    y,
                )
    return rows


_Picture = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=80), AfterValidator(_tidy_row)]],
    Field(min_length=1, max_length=MAX_SIDE),
    BeforeValidator(_check_indents),
]


class GapFlipLevel(Level):
    """A room of up to 16 by 16 cells: `#` is wall, `.` is floor, and `A` to `H` are tokens."""

    start: _Picture
    """Where the tokens start."""
    goal: _Picture
    """The same walls and letters, with each token on its goal."""
    par: Par | None = None
    """The fewest flips that solve the room. Ranked play checks it, or fills it in."""
    solution: Moves | None = None
    """Flips that solve the room, such as `A h`. If the room is too large to search, their number is
    its par. No answer ever has this field."""

    @model_validator(mode="after")
    def _pictures_agree(self) -> Self:
        if len(self.goal) != len(self.start):
            rows = f"The goal has {len(self.goal)} rows and the start has {len(self.start)}"
            raise invalid(rows, "goal")
        width = len(self.start[0])
        at_start = _letters_in(self.start, "start", width)
        at_goal = _letters_in(self.goal, "goal", width)
        for y, (start, goal) in enumerate(zip(self.start, self.goal, strict=True)):
            if without_tokens(start) != without_tokens(goal):
                raise invalid("The walls in this row differ from the start's", "goal", y)
        if not at_start:
            raise invalid("A room needs a token: a letter from A to H", "start")
        if odd := at_start ^ at_goal:
            lacking = "goal" if min(odd) in at_start else "start"
            raise invalid(f"Token {min(odd)} is missing from the {lacking}", lacking)
        if self.start == self.goal:
            raise invalid("The room starts solved; move a token or a goal", "goal")
        return self


_TO_FLOOR = str.maketrans(LETTERS, "." * len(LETTERS))


def without_tokens(row: str) -> str:
    return row.translate(_TO_FLOOR)


def _letters_in(picture: list[str], field: str, width: int) -> set[str]:
    letters = set()
    for y, row in enumerate(picture):
        if len(row) != width:
            raise invalid(f"This row has {len(row)} cells and the first has {width}", field, y)
        for letter in row.replace("#", "").replace(".", ""):
            if letter in letters:
                raise invalid(f"Token {letter} appears twice", field, y)
            letters.add(letter)
    return letters


def likeness(level: GapFlipLevel) -> str:
    """The same for a room however it is turned, mirrored or lettered.

    A flip undoes itself, so a room with its start and its goal swapped is the same puzzle too.
    """
    start, goal, forms = level.start, level.goal, []
    for turn in range(8):
        start, goal = _turned(start, turn), _turned(goal, turn)
        for form in "/".join(start + goal), "/".join(goal + start):
            letters = "".join(dict.fromkeys(filter(str.isalpha, form)))
            forms.append(form.translate(str.maketrans(letters, LETTERS[: len(letters)])))
    return min(forms)


def _turned(picture: list[str], turn: int) -> list[str]:
    """Swapping the axes and reversing the rows, by turns, goes through all eight ways."""
    return picture[::-1] if turn % 2 else ["".join(column) for column in zip(*picture, strict=True)]
