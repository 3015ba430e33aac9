"""Playing long lists of actions without holding up other requests."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import TypeVar, TypeVarTuple

from msgspec.json import encode

from flipgames.contract.dicts import ReplayFrameDict, ReplayResultDict
from flipgames.contract.requests import MAX_FRAMES, ReplayRequest
from flipgames.engine.authors_code import Endless
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import make_pack, read_pack
from flipgames.engine.pack import Pack
from flipgames.engine.review import review
from flipgames.engine.runs import play, repeat_changes
from flipgames.engine.saves import MAX_ACTIONS, Save, check_replay, restore
from flipgames.errors.refusal import Refusal
from flipgames.service import turns, views
from flipgames.service.watchdog import TooSlow, one_turn
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.base import RulesChanged
from flipgames.stores.journal.format import changes_in, count_changes

log = logging.getLogger("flipgames")

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Up to the length of a batch, the trip to a worker costs more than it saves.
_MAX_ACTIONS_INLINE = 1_000
# A session this short is rebuilt in far less time than a worker takes to start, which it would
# have to after a restart.
_MAX_ACTIONS_IN_SLICES = 20_000
# Making a frame takes about as long as playing this many actions.
_ACTIONS_PER_FRAME = 10


class Replays:
    """Plays the saves and actions that clients send."""

    def __init__(self, pool: WorkerPool, searchers: WorkerPool, search_budget: int) -> None:
        self._pool = pool
        self._searchers = searchers
        self._search_budget = search_budget

    async def restore(self, game: AnyGame, save: Save[Level]) -> Run:
        return await _run(self._pool, len(save.actions), restore, game, save)

    async def replay(
        self,
        game: AnyGame,
        campaign: Pack[object],
        request: ReplayRequest[Level, object, Save[Level]],
    ) -> bytes:
        save = request.save
        levels = save.levels if save else request.levels
        pack = make_pack(game, levels) if levels else campaign
        actions = save.actions if save else request.actions or []
        first_frame = request.first_frame or 0 if request.frames or request.distances else None
        return await self.play(game, pack, actions, first_frame, request.distances, save)

    async def play(
        self,
        game: AnyGame,
        pack: Pack[object],
        actions: Sequence[object],
        first_frame: int | None,
        has_distances: bool | None,
        save: Save[Level] | None = None,
    ) -> bytes:
        """With no `first_frame`, there are no frames."""
        page = None if first_frame is None else _page(len(actions), first_frame)
        if has_distances:
            budget = self._search_budget
            return await self._searchers.run(_replay, game, pack, actions, save, page, budget)
        cost = len(actions) + _ACTIONS_PER_FRAME * len(page or ())
        return await _run(self._pool, cost, _replay, game, pack, actions, save, page, 0)


class Rebuilds:
    """Plays stored journals, for sessions that this process has not cached."""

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
            if digest and digest != game.digest(run):
                raise ValueError("its moves lead to another position")
        return run

    async def _play_journal(self, game: AnyGame, run: Run, journal: bytes) -> Run:
        length = count_changes(journal)
        if not _MAX_ACTIONS_INLINE < length <= _MAX_ACTIONS_IN_SLICES:
            return await _run(self._pool, length, _play_journal, game, run, journal)
        changes = changes_in(journal)
        async with self._slicing:  # So other requests wait for one slice at most.
            for start in range(0, length, _MAX_ACTIONS_INLINE):
                await asyncio.sleep(0)
                part = changes[start : start + _MAX_ACTIONS_INLINE]
                run = await _run(self._pool, len(part), repeat_changes, game, run, part)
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


async def _run(
    pool: WorkerPool, length: int, job: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    if length <= _MAX_ACTIONS_INLINE:
        with suppress(TooSlow), one_turn():
            return job(*arguments)
    # The queue is measured in largest saves, so it has room for thousands of ordinary runs.
    return await pool.run(job, *arguments, weight=length / MAX_ACTIONS)


def _page(length: int, first: int) -> range:
    return range(min(first, length), min(first + MAX_FRAMES, length))


def _replay(
    game: AnyGame,
    pack: Pack[object],
    actions: Sequence[object],
    save: Save[Level] | None,
    page: range | None,
    budget: int,
) -> bytes:
    """A serialized `ReplayResult`. With a `budget` to search with, its frames have distances."""
    start = game.start(pack)
    run, outcomes, _ = play(game, start, actions)
    if save:
        check_replay(game, save, run, outcomes)
    answer = ReplayResultDict(
        outcomes=views.outcomes(game, outcomes), state=game.describe(run).state
    )
    if page is not None:
        runs, frames = [play(game, start, actions[: page.start])[0]], []
        shown = actions[page.start : page.stop]
        for action in shown:
            runs.append((turn := turns.act(action, game, runs[-1])).run)
            frames.append(_frame(game, turn))
        answer["start"] = game.describe(runs[0]).state
        if budget:
            found = review(game, runs, budget)
            answer["start_distance"] = found[0].distance
            for frame, action, (before, after) in zip(frames, shown, pairwise(found), strict=True):
                played = game.read_action(action)
                is_nearer = before.distance and after.distance == before.distance - 1
                is_best = played in before.best or is_nearer
                best = played if is_best else next(iter(before.best), None)
                frame["distance"], frame["best"] = (
                    after.distance,
                    best and game.publish_action(best),
                )
        answer["frames"] = frames
        answer["next_frame"] = page.stop if page.stop < len(actions) else None
    return encode(answer)


def _frame(game: AnyGame, turn: turns.SingleTurn) -> ReplayFrameDict:
    view = game.describe(turn.run)
    return {
        "outcome": turn.outcome,
        "changed": turn.changed,
        "message": turn.message,
        "effect": turn.effect,
        "state": view.state,
        "status_text": view.status_text,
    }


def _play_journal(game: AnyGame, run: Run, journal: bytes) -> Run:
    return repeat_changes(game, run, changes_in(journal))
