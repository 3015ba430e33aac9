"""Where a game's levels come from, and what the server has found out about their pars."""

import secrets
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from flipgames.contract.dicts import LevelCheckDict
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.generate import Generate
from flipgames.engine.levels import (
    SEEDS,
    Suite,
    check_generator,
    dealt,
    generate_levels,
    make_pack,
    without_seed,
)
from flipgames.engine.pars import Finding, find_pars, needs_par, refuse_flaw, trusted, with_par
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.stated import stated_par, stated_solution
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Fault, Refusal
from flipgames.files.reading import campaign_of, read_session_levels
from flipgames.files.suites import read_suite, suites_of
from flipgames.service.checks import check_levels, show_check
from flipgames.service.workers.pool import WorkerPool

_REMEMBERED_SEARCHES = 20_000


class Levels:
    """The levels of one game. A `file` replaces its campaign.

    The same request must get the same pars whatever was asked before. A level with no `solution`
    has only one possible par, so its proof is remembered and serves any request. A level with a
    solution has two, and which it gets depends on how much of the budget those before it have left.
    So such levels are searched apart from the others, and remembered only as a whole list.
    """

    def __init__(
        self, game: AnyGame, file: Path | None, searchers: WorkerPool, budget: int
    ) -> None:
        self._game = game
        self._searchers = searchers
        self._budget = budget
        self._searches: OrderedDict[bytes, list[Finding]] = OrderedDict()  # The newest is last.
        self.campaign = self._read_campaign(file) if file else campaign_of(game)
        self.campaign_pack = make_pack(game, self.campaign)
        self.suites = suites_of(game)

    def suite(self, name: Suite) -> Sequence[Level]:
        if name in self.suites:
            return read_suite(self._game, name)
        detail = "This game has no such suite. Its description lists those that it has."
        raise Refusal("no_such_level", detail, [Fault(("suite",), detail)])

    async def generate(self, request: Generate, weight: float = 1) -> list[Level]:
        game, budget = self._game, self._budget
        check_generator(game, request.figures)
        levels = await self._searchers.run(generate_levels, game, request, budget, weight=weight)
        self._remember_proofs(levels, [trusted(game, level) for level in levels])
        return levels

    async def check(self, levels: Sequence[Level], with_analysis: bool) -> list[LevelCheckDict]:
        game, budget = self._game, self._budget
        checks = await self._searchers.run(check_levels, game, levels, budget, with_analysis)
        self._remember_proofs(levels, [check.finding for check in checks])
        for index, (level, check) in enumerate(zip(levels, checks, strict=True)):
            refuse_flaw(level, check.finding, index)
        return [show_check(game, *both) for both in zip(levels, checks, strict=True)]

    async def to_play(
        self, levels: Sequence[Level] | None, generate: Generate | None, weight: float = 1
    ) -> Sequence[Level]:
        """Generated levels, or those given, or the campaign, with new seeds for any chance."""
        if generate:
            levels = await self.generate(with_a_seed(generate), weight)
            levels = [*map(without_seed, levels)] if generate.seed is None else levels
        return dealt(self._game, levels or self.campaign, SeededRandom(secrets.token_hex()))

    async def to_score(
        self,
        suite: Suite | None,
        levels: Sequence[Level] | None,
        generate: Generate | None,
        weight: float = 1,
    ) -> Sequence[Level]:
        """The levels of `to_play`, or a suite, with their pars."""
        if suite is not None:
            levels = self.suite(suite)
        levels = await self.to_play(levels, generate, weight)
        return levels if generate and all(map(stated_par, levels)) else await self.with_pars(levels)

    async def with_pars(self, levels: Sequence[Level]) -> Sequence[Level]:
        """The levels, ready to be scored."""
        game = self._game
        if not needs_par(game):
            return levels
        levels = [*map(without_seed, levels)]  # A refusal names its level.
        findings = {at: found for at, one in enumerate(levels) if (found := self._known(one))}
        for has_solution in False, True:
            new = {
                at: level
                for at, level in enumerate(levels)
                if at not in findings and bool(stated_solution(level)) == has_solution
            }
            if new:
                findings.update(zip(new, await self._search([*new.values()]), strict=True))
        return [with_par(game, level, findings[at], at) for at, level in enumerate(levels)]

    async def _search(self, levels: Sequence[Level]) -> list[Finding]:
        if not (findings := self._searches.get(key := _key(*levels))):
            findings = await self._searchers.run(find_pars, self._game, levels, self._budget)
        self._remember_proofs(levels, findings)
        if stated_solution(levels[0]):
            self._remember(key, findings)
        return findings

    def _read_campaign(self, file: Path) -> list[Level]:
        game, levels = self._game, read_session_levels(file, self._game)
        new = {at: level for at, level in enumerate(levels) if not self._known(level)}
        found = dict(zip(new, find_pars(game, [*new.values()], self._budget), strict=True))
        for at, level in enumerate(levels):
            finding = self._known(level) or found[at]
            # A level that is beyond the search can still be played, so only scoring refuses it.
            if finding != Finding("unknown"):
                try:
                    levels[at] = with_par(game, level, finding, at)
                except Refusal as refusal:
                    raise FileError(file, refusal.detail) from None
                self._settled[_key(levels[at])] = finding
        return levels

    def _known(self, level: Level) -> Finding | None:
        if settled := self._settled.get(key := _key(level)):
            return settled
        remembered = not stated_solution(level) and self._searches.get(key)
        return remembered[0] if remembered else None

    def _remember_proofs(self, levels: Iterable[Level], findings: Iterable[Finding]) -> None:
        for level, finding in zip(levels, findings, strict=True):
            if finding.status != "unknown" and not stated_solution(level):
                self._remember(_key(level), [finding])

    def _remember(self, key: bytes, findings: list[Finding]) -> None:
        self._searches[key] = findings
        self._searches.move_to_end(key)
        if len(self._searches) > _REMEMBERED_SEARCHES:
            self._searches.popitem(last=False)

    @cached_property
    def _settled(self) -> dict[bytes, Finding]:
        """The levels of a campaign's file, and those that ship, whose pars the tests prove."""
        game = self._game
        files = [read_suite(game, suite) for suite in suites_of(game)]
        files += [] if game.campaign else [campaign_of(game)]
        return {_key(level): trusted(game, level) for levels in files for level in levels}


def with_a_seed(request: Generate) -> Generate:
    if request.seed is not None:
        return request
    return request.model_copy(update={"seed": secrets.randbelow(SEEDS)})


def _key(*levels: Level) -> bytes:
    texts = (level.model_dump_json(exclude={"name", "par"}) for level in levels)
    return sha256("\n".join(texts).encode()).digest()
