"""Counting and scoring ranked play. It watches the rules, and decides nothing for them."""

from collections.abc import Sequence
from hashlib import sha256
from statistics import fmean
from typing import NamedTuple

from msgspec.json import decode, encode

from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import make_pack
from flipgames.engine.pack import Pack
from flipgames.engine.pars import is_proven
from flipgames.engine.runs import levels_cleared
from flipgames.engine.value import Value, replace


class LevelTally(NamedTuple):
    cleared: bool
    actions: int
    par: int | None
    par_proven: bool | None
    cleared_at: float | None

    @property
    def score(self) -> float | None:
        if self.par is None:
            return None
        return min(1.0, self.par / self.actions) if self.cleared else 0.0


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
    """When each of `cleared` was. Release 1.1 kept no times, so this may be shorter."""
    proven: tuple[bool, ...] = ()
    """Whether a search proved each par. It is empty before release 2.0, which checked none."""

    @property
    def levels(self) -> list[LevelTally]:
        actions = [*self.cleared, self.uncleared] + [0] * len(self.pars)
        times = [*self.cleared_at] + [None] * len(self.pars)
        proven = [*self.proven] + [None] * len(self.pars)
        return [
            LevelTally(index < len(self.cleared), actions[index], par, proven[index], times[index])
            for index, par in enumerate(self.pars)
        ]

    @property
    def score(self) -> float | None:
        return mean_score([level.score for level in self.levels])

    def after(self, run: Run, trail: Sequence[Run], now: float) -> "Tally":
        """The tally after some actions on `run`. `trail` has the run after each of them."""
        if not trail:
            return self
        cleared, uncleared, completed = self.cleared, self.uncleared, self.completed
        # Another server's clock may have been ahead of this one's.
        now, times = max(now, self.last_action_at or self.started_at), self.cleared_at
        for after in trail:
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
        )


def shown_digest(game: AnyGame, pack: Pack[object]) -> str:
    """A secret could be found by trying levels until one has the digest, so it is left out."""
    return "" if game.has_secrets else levels_digest(pack)


def start_tally(game: AnyGame, levels: Sequence[Level], max_actions: int, now: float) -> Tally:
    """The levels must come from `with_par`, a generator or a suite."""
    pack, proven = make_pack(game, levels), tuple(is_proven(game, level) for level in levels)
    pars = tuple(map(game.par, pack.levels))
    return Tally(max_actions, pars, shown_digest(game, pack), now, proven=proven)


def action_limit(usual: int, needed: int) -> int:
    """The limit where nobody chose one. It must never keep perfect play from its score."""
    return usual if needed <= usual else 2 * needed


def mean_score(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if len(known) == len(scores) else None


def levels_digest(pack: Pack[object]) -> str:
    """Users compare digests across servers and releases, so this recipe must never change."""
    levels = [{k: v for k, v in level.items() if k != "name"} for level in decode(pack.source)]
    return sha256(encode({"game": pack.game, "levels": levels}, order="sorted")).hexdigest()
