"""Playing long lists of actions without holding up other requests."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from orjson import dumps

from flipgames.contract.dicts import ReplayResultDict
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import make_pack, read_pack
from flipgames.engine.pack import Pack
from flipgames.engine.runs import play, repeat_changes
from flipgames.engine.saves import MAX_ACTIONS, Save, restore
from flipgames.service import views
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.journal.format import changes_in, count_changes

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Up to the length of a batch, the trip to a worker costs more than it saves.
_MAX_ACTIONS_INLINE = 1_000
# A session this short is rebuilt in far less time than a worker takes to start, which it would
# have to after a restart.
_MAX_ACTIONS_IN_SLICES = 20_000


class Replays:
    """Plays the saves and actions that clients send."""

    def __init__(self, pool: WorkerPool) -> None:
        self._pool = pool

    async def restore(self, game: AnyGame, save: Save[Level]) -> Run:
        pack = make_pack(game, save.levels)
        return await _run(self._pool, len(save.actions), restore, game, pack, save.actions)

    async def replay(self, game: AnyGame, pack: Pack[object], values: Sequence[object]) -> bytes:
        # Text is far cheaper to send to a worker than models are.
        actions = [value if type(value) is str else game.read_action(value) for value in values]
        return await _run(self._pool, len(actions), _replay, game, pack, actions)


class Rebuilds:
    """Plays stored journals, for sessions that this process has not cached."""

    def __init__(self, games: Sequence[AnyGame], pool: WorkerPool) -> None:
        self._games = {game.id: game for game in games}
        self._pool = pool
        self._slicing = asyncio.Lock()

    def start(self, game: str, levels: bytes) -> Run | None:
        known = self._games.get(game)
        return known.start(read_pack(known, levels)) if known else None

    async def play_journal(self, run: Run, journal: bytes) -> Run:
        game = self._games[run.pack.game]
        length = count_changes(journal)
        if not _MAX_ACTIONS_INLINE < length <= _MAX_ACTIONS_IN_SLICES:
            return await _run(self._pool, length, _play_journal, game, run, journal)
        changes = changes_in(journal)
        async with self._slicing:  # So other requests wait for one slice at most.
            for start in range(0, length, _MAX_ACTIONS_INLINE):
                await asyncio.sleep(0)
                run = repeat_changes(game, run, changes[start : start + _MAX_ACTIONS_INLINE])
        return run


async def _run(
    pool: WorkerPool, length: int, job: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    if length <= _MAX_ACTIONS_INLINE:
        return job(*arguments)
    # The queue is measured in largest saves, so it has room for thousands of ordinary runs.
    return await pool.run(job, *arguments, weight=length / MAX_ACTIONS)


def _replay(game: AnyGame, pack: Pack[object], actions: Sequence[object]) -> bytes:
    run, outcomes, _ = play(game, game.start(pack), actions)
    state = game.describe(run).state
    return dumps(ReplayResultDict(outcomes=views.outcomes(game, outcomes), state=state))


def _play_journal(game: AnyGame, run: Run, journal: bytes) -> Run:
    return repeat_changes(game, run, changes_in(journal))
