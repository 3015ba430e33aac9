"""Where a game's levels come from, and what the server has found out about their pars."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from flipgames.contract.dicts import LevelCheckDict
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.generate import Generate
from flipgames.engine.levels import Suite, check_generator, generate_levels, make_pack
from flipgames.engine.pars import Finding, find_pars, refuse_flaw, states_par, trusted, with_par
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Fault, Refusal
from flipgames.files.reading import campaign_of, read_session_levels
from flipgames.files.suites import read_suite, suites_of
from flipgames.service.checks import check_levels, show_check
from flipgames.service.workers.pool import WorkerPool

_REMEMBERED_LEVELS = 20_000
_UNKNOWN = Finding("unknown")


class Levels:
    """The levels of one game. A `file` replaces its campaign."""

    def __init__(
        self, game: AnyGame, file: Path | None, searchers: WorkerPool, budget: int
    ) -> None:
        self._game = game
        self._searchers = searchers
        self._budget = budget
        self._findings: OrderedDict[bytes, Finding] = OrderedDict()  # The newest is last.
        self.campaign = self._read_campaign(file) if file else campaign_of(game)
        self.campaign_pack = make_pack(game, self.campaign)
        self.suites = suites_of(game)

    def suite(self, name: Suite | None) -> Sequence[Level]:
        if name and name in self.suites:
            return read_suite(self._game, name)
        detail = "This game has no such suite. Its description lists those that it has."
        raise Refusal("no_such_level", detail, [Fault(("suite",), detail)])

    async def generate(self, request: Generate) -> list[Level]:
        game = self._game
        check_generator(game, request.figures)
        levels = await self._searchers.run(generate_levels, game, request, self._budget)
        self._remember(levels, [trusted(game, level) for level in levels])
        return levels

    async def check(self, levels: Sequence[Level], with_analysis: bool) -> list[LevelCheckDict]:
        game, budget = self._game, self._budget
        checks = await self._searchers.run(check_levels, game, levels, budget, with_analysis)
        self._remember(levels, [check.finding for check in checks])
        for index, (level, check) in enumerate(zip(levels, checks, strict=True)):
            refuse_flaw(level, check.finding, index)
        return [show_check(game, *both) for both in zip(levels, checks, strict=True)]

    async def to_score(
        self, suite: Suite | None, levels: Sequence[Level] | None, generate: Generate | None
    ) -> Sequence[Level]:
        """The levels from whichever source is given, with their pars."""
        given = await self.generate(generate) if generate else levels
        return await self.with_pars(given or self.suite(suite))

    async def with_pars(self, levels: Sequence[Level]) -> Sequence[Level]:
        """The levels, ready to be scored. Those that are new share one search."""
        game = self._game
        if not states_par(game):
            return levels
        findings = dict(enumerate(map(self._known, levels)))
        if new := {index: levels[index] for index, known in findings.items() if known is _UNKNOWN}:
            found = await self._searchers.run(find_pars, game, [*new.values()], self._budget)
            self._remember(new.values(), found)
            findings.update(zip(new, found, strict=True))
        return [with_par(game, levels[at], finding, at) for at, finding in findings.items()]

    def _read_campaign(self, file: Path) -> list[Level]:
        game, levels = self._game, read_session_levels(file, self._game)
        new = [level for level in levels if self._known(level) is _UNKNOWN]
        self._remember(new, find_pars(game, new, self._budget))
        for index, finding in enumerate([*map(self._known, levels)]):
            # A level that is beyond the search can still be played, so only scoring refuses it.
            if finding is not _UNKNOWN:
                try:
                    levels[index] = with_par(game, levels[index], finding, index)
                except Refusal as refusal:
                    raise FileError(file, refusal.detail) from None
                self._remember([levels[index]], [finding])
        return levels

    def _known(self, level: Level) -> Finding:
        return self._shipped.get(key := _key(level)) or self._findings.get(key, _UNKNOWN)

    def _remember(self, levels: Iterable[Level], findings: Iterable[Finding]) -> None:
        for key, finding in zip(map(_key, levels), findings, strict=True):
            old = self._findings.pop(key, None)
            # A search that had less of the budget must not undo a proof.
            if (best := old if old and old.is_proven else finding) != _UNKNOWN:
                self._findings[key] = best
        while len(self._findings) > _REMEMBERED_LEVELS:
            self._findings.popitem(last=False)

    @cached_property
    def _shipped(self) -> dict[bytes, Finding]:
        """The tests prove the pars of the levels that ship with a built-in game."""
        game = self._game
        files = [read_suite(game, suite) for suite in suites_of(game)]
        files += [campaign_of(game)] if game.is_built_in else []
        return {_key(level): trusted(game, level) for levels in files for level in levels}


def _key(level: Level) -> bytes:
    return sha256(level.model_dump_json(exclude={"name", "par"}).encode()).digest()
