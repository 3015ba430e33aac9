"""Scorecards: a ranked session for each of some levels, and their results in one place."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from msgspec.json import encode

from flipgames.contract.dicts import NewScorecardDict, ScorecardDict
from flipgames.contract.requests import DEFAULT_EPISODE_ACTIONS
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import make_pack
from flipgames.engine.permissions import Permission
from flipgames.engine.tally import action_limit, mean_score, shown_digest
from flipgames.errors.refusal import Refusal
from flipgames.service import views
from flipgames.service.ids import keyed_id
from flipgames.service.permissions import forbidding
from flipgames.service.sessions import Made, key_reused, ranked
from flipgames.stores.base import Scorecard, Store, random_id
from flipgames.stores.receipts import Key


class ScorecardPlan(NamedTuple):
    name: str | None
    levels: Sequence[Level]
    max_actions: int | None
    forbidden: Sequence[Permission] | None = None


class Scorecards:
    """The scorecards of one game."""

    def __init__(self, game: AnyGame, store: Store) -> None:
        self._game = game
        self._store = store

    async def create(
        self, make_plan: Callable[[], Awaitable[ScorecardPlan]], key: Key | None
    ) -> Made:
        scorecard_id = await self._new_id(key)
        fingerprint = key.fingerprint.hex() if key else None
        while True:
            if first := await self._store.read_scorecard(scorecard_id) if key else None:
                scorecard: Scorecard | None = first.scorecard
                if first.scorecard.fingerprint != fingerprint:
                    raise key_reused()
            else:
                scorecard = await self._insert(scorecard_id, await make_plan(), fingerprint)
            if scorecard:
                answer = NewScorecardDict(id=scorecard_id, sessions=scorecard.sessions)
                return Made(scorecard_id, encode(answer), first is not None)

    async def _new_id(self, key: Key | None) -> str:
        if key is None:
            return random_id()
        # The id is published, so no session's may come from the same scope.
        return keyed_id(await self._store.secret(), f"scorecard\0{self._game.id} {key.text}")

    async def _insert(
        self, scorecard_id: str, plan: ScorecardPlan, fingerprint: str | None
    ) -> Scorecard | None:
        """None if a retry of the same request came first."""
        game = self._game
        pack = make_pack(game, plan.levels)
        highest_par = max(game.par(level) or 0 for level in pack.levels)
        limit = plan.max_actions or action_limit(DEFAULT_EPISODE_ACTIONS, highest_par)
        records = [
            forbidding(ranked(game, [level], limit, scorecard_id), plan.forbidden)
            for level in plan.levels
        ]
        sessions = await self._store.ids_for_scorecard(scorecard_id, len(records))
        scorecard = Scorecard(game.id, sessions, plan.name, shown_digest(game, pack), fingerprint)
        is_made = await self._store.create_scorecard(scorecard_id, scorecard, records)
        return scorecard if is_made else None

    async def show(self, scorecard_id: str) -> ScorecardDict:
        results = await self._store.read_scorecard(scorecard_id)
        card = results.scorecard if results else None
        # The card that a session has left is read as that session's record.
        if not (
            results and card and card.game == self._game.id and scorecard_id not in card.sessions
        ):
            detail = "This game has no such scorecard; it may have expired."
            raise Refusal("scorecard_not_found", detail)
        episodes = list(map(views.record, results.tallies))
        return {
            "id": scorecard_id,
            "name": card.name,
            "levels_digest": card.levels_digest,
            "score": mean_score([episode["score"] for episode in episodes]),
            "episodes": episodes,
        }
