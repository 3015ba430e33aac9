"""What a game may have beside its rules. A tool asks for what it needs, and for nothing else."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, TypeVar

from flipgames.engine.search import Analysis, Budget, Guidance, Solution
from flipgames.engine.seeded_random import SeededRandom

if TYPE_CHECKING:
    from flipgames.engine.encoding import Encoding

Difficulty = Literal["easy", "medium", "hard", "expert"]

LevelT = TypeVar("LevelT")
RunT = TypeVar("RunT")


class Solver(NamedTuple, Generic[RunT]):
    solve: Callable[[RunT, int], Solution]
    """A shortest way to clear the run's current level, within a budget."""
    guide: Callable[[RunT, Budget], Callable[[RunT], Guidance]]
    """It makes a guide to any position of this run's level. All of its searches share the budget.
    """
    analyse: Callable[[RunT, Budget], Analysis]
    """It is given the start of a level."""


class Generator(NamedTuple, Generic[LevelT]):
    generate: Callable[[SeededRandom, Difficulty], LevelT]
    """A level without a name. It states a par only as `pars.with_par` would."""
    generate_to: Callable[[SeededRandom, Difficulty, Mapping[str, int], Budget], LevelT] | None = (
        None
    )
    """A level with exactly these figures, or else the refusal `no_such_level`."""
    figures: tuple[str, ...] = ()
    """Those of `FIGURES` that `generate_to` takes."""


Encoder = Callable[[Mapping[str, int]], "Encoding"]
"""Its options may have the encoding's `sizes`, and the figures of the levels that it must hold."""

Scorer = Callable[[RunT], float]
"""The score of the run's current level as it stands. Higher is better."""
