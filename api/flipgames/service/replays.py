"""Playing the saves and actions that clients send, without holding up other requests."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.json import encode

from flipgames.contract.dicts import ReplayFrameDict, ReplayResultDict
from flipgames.contract.requests import MAX_FRAMES, ReplayRequest
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import make_pack
from flipgames.engine.pack import Pack
from flipgames.engine.review import review
from flipgames.engine.runs import play
from flipgames.engine.saves import Save, check_replay, restore
from flipgames.engine.search import Guidance
from flipgames.service import turns, views
from flipgames.service.jobs import run_job
from flipgames.service.workers.pool import WorkerPool

# Making a frame takes about as long as playing this many actions.
_ACTIONS_PER_FRAME = 10


class Replays:
    def __init__(self, pool: WorkerPool, searchers: WorkerPool, search_budget: int) -> None:
        self._pool = pool
        self._searchers = searchers
        self._search_budget = search_budget

    async def restore(self, game: AnyGame, save: Save[Level]) -> Run:
        return await run_job(self._pool, len(save.actions), restore, game, save)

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
        has_frames = request.frames or request.distances
        first_frame = (request.first_frame or 0) if has_frames else None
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
        return await run_job(self._pool, cost, _replay, game, pack, actions, save, page, 0)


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
                frame["distance"] = after.distance
                frame["best"] = _best_action(game, game.read_action(action), before, after)
        answer["frames"] = frames
        answer["next_frame"] = page.stop if page.stop < len(actions) else None
    return encode(answer)


def _best_action(game: AnyGame, played: str | None, before: Guidance, after: Guidance) -> object:
    """The action that was played if that is as good as any, and otherwise a better one."""
    is_nearer = before.distance and after.distance == before.distance - 1
    best = played if played in before.best or is_nearer else next(iter(before.best), None)
    return best and game.publish_action(best)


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
