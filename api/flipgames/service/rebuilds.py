"""Playing stored journals, for sessions that this process has not cached."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flipgames.engine.authors_code import Endless
from flipgames.engine.game import AnyGame, Run
from flipgames.engine.levels import read_pack
from flipgames.engine.runs import repeat_changes
from flipgames.errors.refusal import Refusal
from flipgames.service.jobs import MAX_ACTIONS_INLINE, run_job
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.base import RulesChanged
from flipgames.stores.journal.format import changes_in, count_changes

log = logging.getLogger("flipgames")

# A session this short is rebuilt in far less time than a worker takes to start, which it would
# have to after a restart.
_MAX_ACTIONS_IN_SLICES = 20_000


class Rebuilds:
    def __init__(self, games: Sequence[AnyGame], pool: WorkerPool) -> None:
        self._games = {game.id: game for game in games}
        self._pool = pool
        self._slicing = asyncio.Lock()

    def start(self, game: str, levels: bytes) -> Run | None:
        game_id, _, version = game.partition("@")
        if not (known := self._games.get(game_id)):
            return None
        if game != self.stored_name(game_id):
            raise RulesChanged(
                f"This was started under version {version or 1} of {known.title}'s rules, and this "
                f"server has {known.rules_version}."
            )
        with _under_changed_rules(known):
            return known.start(read_pack(known, levels))

    def digest(self, run: Run) -> str | None:
        return self._games[run.pack.game].digest(run)

    def stored_name(self, game_id: str) -> str:
        version = self._games[game_id].rules_version
        return game_id if version == 1 else f"{game_id}@{version}"

    async def play_journal(self, run: Run, journal: bytes, digest: str | None) -> Run:
        game = self._games[run.pack.game]
        with _under_changed_rules(game):
            run = await self._play_journal(game, run, journal)
            if digest and not game.has_digest(run, digest):
                raise ValueError("its moves lead to another position")
        return run

    async def _play_journal(self, game: AnyGame, run: Run, journal: bytes) -> Run:
        length = count_changes(journal)
        if not MAX_ACTIONS_INLINE < length <= _MAX_ACTIONS_IN_SLICES:
            return await run_job(self._pool, length, _play_journal, game, run, journal)
        changes = changes_in(journal)
        async with self._slicing:  # So other requests wait for one slice at most.
            for start in range(0, length, MAX_ACTIONS_INLINE):
                await asyncio.sleep(0)
                part = changes[start : start + MAX_ACTIONS_INLINE]
                run = await run_job(self._pool, len(part), repeat_changes, game, run, part)
        return run


@contextmanager
def _under_changed_rules(game: AnyGame) -> Iterator[None]:
    """All that is stored was played once, so if it fails now, an own game's rules have changed."""
    try:
        yield
    except Exception as error:
        if game.is_built_in or isinstance(error, Refusal | Endless):
            raise
        cause = type(error) if game.has_secrets else error
        log.warning("A stored session of %s does not replay: %.300r", game.id, cause)
        raise rules_changed(game) from None


def rules_changed(game: AnyGame) -> RulesChanged:
    return RulesChanged(f"{game.title}'s rules have changed since this was started.")


def _play_journal(game: AnyGame, run: Run, journal: bytes) -> Run:
    return repeat_changes(game, run, changes_in(journal))
