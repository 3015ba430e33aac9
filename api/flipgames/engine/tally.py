"""Counting and scoring ranked play. It watches the rules, and decides nothing for them."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from statistics import fmean
from typing import NamedTuple

from msgspec.json import decode, encode

from flipgames.engine.game import CLEARED, AnyGame, Level, Run
from flipgames.engine.levels import make_pack
from flipgames.engine.pack import Pack
from flipgames.engine.pars import is_proven
from flipgames.engine.runs import levels_cleared
from flipgames.engine.value import Value, replace


def par_score(par: int, actions: int) -> float:
    """What a cleared level scores, in a game that has no score of its own."""
    return min(1.0, par / actions)


class Ending(Value, array_like=True):
    """How a level first ended, won or lost, in a game that has its own score."""

    score: float
    actions: int
    """All that the session had played by then."""
    at: float
    is_won: bool


class LevelTally(NamedTuple):
    cleared: bool
    actions: int
    par: int | None
    par_proven: bool | None
    cleared_at: float | None
    score: float | None
    """None until the level has a result."""


class Tally(Value):
    """All that was played, including what undo and restart took back. Its fields are stored."""

    max_actions: int
    pars: tuple[int | None, ...]
    levels_digest: str
    started_at: float
    last_action_at: float | None = None
    actions: int = 0
    cleared: tuple[int, ...] = ()
    """The actions that each level took to clear for the first time. Levels clear in order."""
    uncleared: int = 0
    """The actions spent so far on the level after those."""
    completed: bool = False
    cleared_at: tuple[float | None, ...] = ()
    """When each of `cleared` was. The first stored format has no times, so this may be shorter."""
    proven: tuple[bool, ...] = ()
    """Whether a search proved each par. It is empty in stored formats before 5."""
    endings: tuple[Ending, ...] | None = None
    """Of the levels that have ended, in order. None if the score is by par."""
    is_lost: bool = False
    """Whether the run is deadlocked now. An undo or a restart may change that."""

    @property
    def results(self) -> Sequence[float | None]:
        """The score of each level that has a result, in order."""
        if self.endings is not None:
            return [ending.score for ending in self.endings]
        return [
            par and par_score(par, spent)
            for par, spent in zip(self.pars, self.cleared, strict=False)
        ]

    @property
    def levels(self) -> list[LevelTally]:
        # Each list is padded, since the later levels have nothing yet.
        padding = [None] * len(self.pars)
        actions = [*self.cleared, self.uncleared] + [0] * len(self.pars)
        times, proven = [*self.cleared_at, *padding], [*self.proven, *padding]
        scores = [*self.results, *padding]
        return [
            LevelTally(at < len(self.cleared), actions[at], par, proven[at], times[at], scores[at])
            for at, par in enumerate(self.pars)
        ]

    @property
    def score(self) -> float | None:
        return mean_score([self])

    def results_in(self, run: Run) -> int:
        """How many levels have a result in this run. Only an own score gives one to a loss."""
        is_scored_loss = self.endings is not None and run.status == "deadlocked"
        return levels_cleared(run) + is_scored_loss

    def after(self, game: AnyGame, run: Run, trail: Sequence[Run], now: float) -> "Tally":
        """The tally after some actions on `run`. `trail` has the run after each of them."""
        if not trail:
            return self
        cleared, uncleared, completed = self.cleared, self.uncleared, self.completed
        # Another server's clock may have been ahead of this one's.
        now, times = max(now, self.last_action_at or self.started_at), self.cleared_at
        endings = self.endings
        for actions, after in enumerate(trail, self.actions + 1):
            if game.scorer and endings is not None and self.results_in(after) > len(endings):
                ending = Ending(game.scorer(after), actions, now, after.status in CLEARED)
                endings = (*endings, ending)
            uncleared += run.level > len(cleared)
            if levels_cleared(after) > len(cleared):
                times = (*times, *[None] * (len(cleared) - len(times)), now)
                cleared, uncleared = (*cleared, uncleared), 0
            completed = completed or after.status == "completed"
            run = after
        return replace(
            self,
            last_action_at=now,
            cleared_at=times,
            actions=self.actions + len(trail),
            cleared=cleared,
            uncleared=uncleared,
            completed=completed,
            endings=endings,
            is_lost=run.status == "deadlocked",
        )


def shown_digest(game: AnyGame, pack: Pack[object]) -> str:
    """A secret could be found by trying levels until one has the digest, so it is left out."""
    return "" if game.has_secrets else levels_digest(pack)


def start_tally(game: AnyGame, levels: Sequence[Level], max_actions: int, now: float) -> Tally:
    """The levels must come from `with_par`, a generator or a suite."""
    pack, proven = make_pack(game, levels), tuple(is_proven(game, level) for level in levels)
    digest = shown_digest(game, pack)
    if game.scorer:
        return Tally(max_actions, (None,) * len(levels), digest, now, endings=())
    return Tally(max_actions, tuple(map(game.par, pack.levels)), digest, now, proven=proven)


def action_limit(usual: int, needed: int) -> int:
    """The limit where nobody chose one. It must never keep perfect play from its score."""
    return usual if needed <= usual else 2 * needed


def mean_score(tallies: Sequence[Tally]) -> float | None:
    """The mean over all their levels, of which one with no result counts as 0.

    It is None where that would be no true score: if a par is not known, or if such a 0 would stand
    beside a negative score, and so be a reward for stopping.
    """
    if any(one.endings is None and None in one.pars for one in tallies):
        return None
    scores = [score or 0.0 for one in tallies for score in one.results]
    missing = sum(len(one.pars) for one in tallies) - len(scores)
    return None if missing and rewards_stopping(scores) else fmean(scores + [0.0] * missing)


def rewards_stopping(scores: Iterable[float]) -> bool:
    """Whether a 0 for a level that has not ended would beat any of these."""
    return min(scores, default=0) < 0


def without_names(source: str | bytes) -> list[dict[str, object]]:
    return [{k: v for k, v in level.items() if k != "name"} for level in decode(source)]


def levels_digest(pack: Pack[object]) -> str:
    """Users compare digests across servers and releases, so this recipe must never change."""
    levels = without_names(pack.source)
    return sha256(encode({"game": pack.game, "levels": levels}, order="sorted")).hexdigest()
