"""Playing an episode's moves and scoring them. No bot's process has any part in this."""

from collections.abc import Hashable
from typing import Literal

from pydantic import Field

from flipgames.contract.dicts import SessionDict
from flipgames.engine.fields import Json, Output
from flipgames.engine.game import CLEARED, AnyGame, Difficulty, Level, Run
from flipgames.engine.levels import make_pack
from flipgames.engine.review import progress
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.engine.tally import start_tally
from flipgames.scoring.plan import PlannedLevel
from flipgames.service import views

EpisodeResult = Literal["solved", "lost", "out_of_moves", "stuck", "timeout", "error"]
STUCK_AFTER = 100
"""A game with its own score allows thousands of moves, but not this many in a row that reach no new
position. Each of them may cost a call to a model."""
LOSSES = {"too_long": "were over 1 MiB", "cut_off": "were cut off by a token limit"}
"""The notes that mark a reply as lost, and what became of such replies."""


class Episode(Output):
    """One bot on one level."""

    bot: str
    level: int
    difficulty: Difficulty | None
    seed: int | None
    par: int | None
    par_proven: bool | None = None
    """False if the par is the length of the level's solution. Null before format 3."""
    result: EpisodeResult
    moves: int
    score: float | None
    """In a game with its own score, it is null unless the level was won or lost."""
    progress: float | None = None
    """1 less the smallest distance from the goal over par. Null if that is not known."""
    error: str | None
    traceback: str | None = None
    """Of a Python bot's error."""
    second_chances: int = 0
    """How often `--retry-errors` has thrown an earlier attempt away."""
    actions: list[str | None]
    """One for each move; null where no reply could be read."""
    replies: list[list[str]]
    """For each move, what the bot said at each attempt."""
    seconds: list[list[float]] = Field(default_factory=list)
    """How long each of those replies took."""
    notes: list[list[Json | None]] = Field(default_factory=list)
    """What the bot attached to each."""

    @property
    def puzzle(self) -> PlannedLevel:
        return PlannedLevel(self.level, self.difficulty, self.seed)

    @property
    def place(self) -> str:
        return f"{self.difficulty} seed {self.seed}" if self.difficulty else f"level {self.level}"

    @property
    def has_failed(self) -> bool:
        return self.result in ("error", "timeout")

    def without_words(self) -> "Episode":
        """A whole run's replies would not fit in memory. Their number and their losses are kept."""
        notes = [note for move in self.notes for note in move if note]
        lost: list[Json | None] = [
            {mark: True} for mark in LOSSES for one in notes if one.get(mark)
        ]
        blanks = [[""] * sum(map(len, self.replies))]
        return self.model_copy(update={"replies": blanks, "seconds": [], "notes": [lost]})


class Judge:
    def __init__(self, game: AnyGame, max_moves: int, puzzle: PlannedLevel, level: Level) -> None:
        self.game, self.puzzle = game, puzzle
        self.start = self.run = game.start(make_pack(game, [level]))
        self.actions: list[str | None] = []
        self._version = self._idle_moves = 0
        self._reached: set[Hashable] = {game.arrangement(self.run)}
        self._tally = start_tally(game, [level], max_moves, now=0)

    @property
    def session(self) -> SessionDict:
        label = self.puzzle.public_label(self.game)
        return views.session(self.game, label, self.run, self._version)

    @property
    def result(self) -> EpisodeResult | None:
        """None while there is a move to make."""
        if self.run.status != "playing":
            return "solved" if self.run.status in CLEARED else "lost"
        if self._idle_moves >= STUCK_AFTER:
            return "stuck"
        return "out_of_moves" if self._tally.actions >= self._tally.max_actions else None

    def play(self, action: str | None) -> None:
        """It counts as a ranked session's action does, even if it changes nothing."""
        after, _ = self.game.reduce(self.run, self.game.read_action(action))
        self._tally = self._tally.after(self.game, self.run, [after], now=0)
        self._version += after is not self.run
        self.actions.append(action)
        self.run = after
        if self.game.scorer:
            position = self.game.arrangement(after)
            self._idle_moves = self._idle_moves + 1 if position in self._reached else 0
            self._reached.add(position)

    def episode(self, bot: str, result: EpisodeResult, error: str | None = None) -> Episode:
        return Episode(
            bot=bot,
            **self.puzzle._asdict(),
            par=self._tally.pars[0],
            par_proven=self._tally.levels[0].par_proven,
            result=result,
            moves=len(self.actions),
            score=None if self.game.scorer and not self._tally.results else self._tally.score,
            error=error,
            actions=self.actions,
            replies=[],
        )


def progress_of(game: AnyGame, start: Run, episode: Episode) -> float | None:
    """It may take a search, so the judge leaves it to be done elsewhere."""
    if not game.solver:
        return None
    if episode.result == "solved":
        return 1.0
    runs = [start]
    for action in episode.actions:
        runs.append(game.reduce(runs[-1], game.read_action(action))[0])
    return progress(game, runs, DEFAULT_BUDGET)
