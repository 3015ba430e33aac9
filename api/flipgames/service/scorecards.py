"""Scorecards: a ranked session for each of some levels, and their results in one place."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar, cast

from msgspec.json import encode

from flipgames.contract.dicts import NewScorecardDict, ScorecardDict
from flipgames.contract.requests import DEFAULT_EPISODE_ACTIONS, DEFAULT_RANKED_ACTIONS
from flipgames.engine.contests import Contest
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import make_pack
from flipgames.engine.permissions import Permission
from flipgames.engine.tally import action_limit, mean_score, shown_digest
from flipgames.errors.refusal import Refusal
from flipgames.service import views
from flipgames.service.ids import keyed_id
from flipgames.service.policy import Caller
from flipgames.service.sessions import Made, key_reused, ranked, tally_of
from flipgames.stores.base import Scorecard, Store, StoredSession, random_id
from flipgames.stores.receipts import Key

CardT = TypeVar("CardT", Scorecard, Contest)


class ScorecardPlan(NamedTuple):
    name: str | None
    levels: Sequence[Level]
    max_actions: int | None
    forbidden: Sequence[Permission] | None
    maker: Caller


class Scorecards:
    """The scorecards of one game."""

    def __init__(self, game: AnyGame, store: Store) -> None:
        self._game = game
        self._store = store

    async def create(
        self, make_plan: Callable[[], Awaitable[ScorecardPlan]], key: Key | None
    ) -> Made:
        scorecard_id = await card_id_for(self._store, f"scorecard\0{self._game.id}", key)

        async def make(fingerprint: str | None) -> tuple[Scorecard, list[StoredSession]]:
            return await self._make(scorecard_id, await make_plan(), fingerprint)

        scorecard, is_replayed = await make_once(self._store, scorecard_id, make, key)
        answer = NewScorecardDict(id=scorecard_id, sessions=scorecard.sessions)
        return Made(scorecard_id, encode(answer), is_replayed)

    async def _make(
        self, scorecard_id: str, plan: ScorecardPlan, fingerprint: str | None
    ) -> tuple[Scorecard, list[StoredSession]]:
        game = self._game
        pack = make_pack(game, plan.levels)
        highest_par = max(game.par(level) or 0 for level in pack.levels)
        usual = DEFAULT_RANKED_ACTIONS if game.scorer else DEFAULT_EPISODE_ACTIONS
        limit = plan.max_actions or action_limit(usual, highest_par)
        sessions = [
            plan.maker.as_maker(ranked(game, [level], limit, scorecard_id), plan.forbidden)
            for level in plan.levels
        ]
        ids = await self._store.ids_for_scorecard(scorecard_id, len(sessions))
        episodes, digest = [stored.extras for stored in sessions], shown_digest(game, pack)
        return Scorecard(game.id, ids, episodes, plan.name, digest, fingerprint), sessions

    async def show(self, scorecard_id: str) -> ScorecardDict:
        card = await self._store.read_card(scorecard_id)
        if not (isinstance(card, Scorecard) and card.game == self._game.id):
            detail = "This game has no such scorecard; it may have expired."
            raise Refusal("scorecard_not_found", detail)
        tallies = [*map(tally_of, card.episodes)]
        return {
            "id": scorecard_id,
            "name": card.name,
            "levels_digest": card.levels_digest,
            "score": mean_score(tallies),
            "episodes": [*map(views.record, tallies)],
        }


async def card_id_for(store: Store, scope: str, key: Key | None) -> str:
    """The id is published, so no session's may come from the same scope."""
    return keyed_id(await store.secret(), f"{scope} {key.text}") if key else random_id()


async def make_once(
    store: Store,
    card_id: str,
    make: Callable[[str | None], Awaitable[tuple[CardT, list[StoredSession]]]],
    key: Key | None,
) -> tuple[CardT, bool]:
    """The card, and whether the key had already made it. `make` gets the request's fingerprint."""
    fingerprint = key.fingerprint.hex() if key else None
    while not (key and (first := cast("CardT | None", await store.read_card(card_id)))):
        card, sessions = await make(fingerprint)
        if await store.create_card(card_id, card, sessions):
            return card, False
    if first.fingerprint != fingerprint:
        raise key_reused()
    return first, True
