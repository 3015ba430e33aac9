"""A word game for flipgames. It has a typed action, a secret, and a score of its own."""

from collections import Counter
from pathlib import Path

from pydantic import Field

from flipgames.puzzle import Action, Cell, Illegal, Level, Puzzle, SeededRandom, State, Status

ANSWERS = Path(__file__).with_name("answers.txt").read_text().split()
WORDS = {*ANSWERS, *Path(__file__).with_name("others.txt").read_text().split()}
TRIES = 6
COLORS = {"=": "#6aaa64", "+": "#e6c84f", "-": "#787c7e"}


class Guess(Action):
    word: str = Field(pattern="^[a-z]{5}$", examples=["crane", "moist", "bulky"])


class Secret(Level):
    word: str


class Round(State):
    word: str
    guesses: tuple[str, ...] = ()


class Seen(State):
    guesses: tuple[str, ...]
    marks: tuple[str, ...]
    answer: str | None


def marks_of(guess: str, word: str) -> str:
    """A letter of the word gives one mark at most, and a letter in its place gets it first."""
    spare = Counter(own for own, given in zip(word, guess, strict=True) if own != given)
    marks = ""
    for own, given in zip(word, guess, strict=True):
        marks += "=" if own == given else "+" if spare[given] > 0 else "-"
        spare[given] -= own != given
    return marks


class Words(Puzzle[Secret, Round]):
    id = "words"
    title = "Words"
    rules = """Find the five-letter word in six guesses. The fewer you need, the more you score.

    Each letter of a guess gets a mark: = (green) is in its place, + (yellow) is elsewhere in the
    word, and - (grey) is not in it."""
    actions = Guess
    campaign = (Secret(word="plant"),)

    def start(self, level: Secret) -> Round:
        if level.word not in WORDS:
            raise ValueError("The word must be in the word list")
        return Round(word=level.word)

    def step(self, state: Round, action: Guess) -> Round:
        if action.word not in WORDS:
            raise Illegal("That is not in the word list.")
        return Round(word=state.word, guesses=(*state.guesses, action.word))

    def status(self, state: Round) -> Status:
        if state.word in state.guesses:
            return "won"
        return "lost" if len(state.guesses) == TRIES else "playing"

    def score(self, state: Round) -> float:
        return TRIES + 1 - len(state.guesses) if state.word in state.guesses else 0

    def view(self, state: Round) -> Seen:
        marks = tuple(marks_of(guess, state.word) for guess in state.guesses)
        answer = None if self.status(state) == "playing" else state.word
        return Seen(guesses=state.guesses, marks=marks, answer=answer)

    def cells(self, seen: Seen) -> list[list[Cell]]:
        rows = [
            [Cell(letter.upper(), COLORS[mark]) for letter, mark in zip(*pair, strict=True)]
            for pair in zip(seen.guesses, seen.marks, strict=True)
        ]
        return rows + [[Cell(" ")] * 5] * (TRIES - len(rows))

    def words(self, seen: Seen) -> str:
        lines = [*map(" ".join, zip(seen.guesses, seen.marks, strict=True))]
        return "\n".join(lines + [f"The word was {seen.answer}."] * bool(seen.answer))

    def generate(self, random: SeededRandom, difficulty: str) -> Secret:
        return Secret(word=random.pick(ANSWERS))
