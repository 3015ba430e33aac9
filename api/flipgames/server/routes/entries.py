"""Routes for the entries of contests, and for the players who make them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from flipgames.contract.answers import OwnStanding, PlayerEntries, RankedRecord
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import CONTEST, ENTRY, PLAYER, SESSION
from flipgames.contract.requests import EntryChange, EntryRequest
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Refusal
from flipgames.server.openapi.examples import example
from flipgames.server.routes.contests import Cursor, Limit, finding
from flipgames.server.routes.views import FirstFrame
from flipgames.server.routing.guards import (
    NO_SESSION,
    RATE_LIMIT,
    ContestId,
    CreateKey,
    EntryId,
    PlayerId,
    SessionId,
    TheCaller,
    needing,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, created, no_content
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import views
from flipgames.service.contests import Found
from flipgames.service.players import erase
from flipgames.service.policy import UUID, as_visitor
from flipgames.service.rebuilds import rules_changed


def entry_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    entries, the_contest = backend.entries[game.id], finding(shared, game)
    stale_rules: list[ProblemCode] = [] if game.is_built_in else ["rules_changed"]

    @refuses("unauthorized", "not_permitted")
    async def to_enter(found: Annotated[Found, the_contest], caller: TheCaller) -> Found:
        caller.require_entry(found.contest, bool(found.day))
        return found

    @router.post(
        f"{CONTEST}/entries",
        status_code=201,
        response_model=models.session,
        dependencies=[RATE_LIMIT],
    )
    @refuses("contest_not_open", "contest_closed", "already_entered", *stale_rules)
    async def enter_contest(
        request: Request,
        contest_id: ContestId,
        found: Annotated[Found, Depends(to_enter)],
        caller: TheCaller,
        key: CreateKey,
        body: Annotated[EntryRequest, example({"name": "Night owl"})] = EntryRequest(),
    ) -> Response:
        """Enter a contest.

        The answer is a ranked session on the contest's levels, and its clock starts now. A
        `player` or an account that has entered before gets the same session again. With neither,
        anyone can enter twice.
        """
        player = caller.player(body.player)
        if key and contest_id == "today":
            found = await entries.retried(found, player, key)
        made = await entries.enter(found, body.name, player, key)
        return created(request, router.prefix + SESSION, made)

    @router.get(f"{SESSION}/standing", response_model=OwnStanding)
    @refuses(*NO_SESSION, "entry_not_found")
    async def get_standing(session_id: SessionId, caller: TheCaller) -> Response:
        """Read a session's own rank in its contest.

        Like its record, this can still be read after the session has expired or been deleted.
        """
        return JsonResponse(await entries.of_session(session_id, caller))

    @router.get(ENTRY, response_model=RankedRecord)
    @refuses("not_permitted", "entry_not_found")
    async def get_entry(found: Annotated[Found, the_contest], entry_id: EntryId) -> Response:
        """Read the record of an entry in a contest that has closed."""
        return JsonResponse(views.record(await entries.record_of(found, entry_id)))

    @router.get(f"{ENTRY}/replay", response_model=models.replay_result, dependencies=[RATE_LIMIT])
    @refuses("not_permitted", "entry_not_found", *stale_rules)
    async def get_entry_replay(
        request: Request,
        found: Annotated[Found, the_contest],
        entry_id: EntryId,
        first_frame: FirstFrame = 0,
    ) -> Response:
        """Replay an entry of a contest that has closed.

        The replay ends with the move that last gave a level its score.
        """
        save = await entries.save_of(found, entry_id)
        pack = make_pack(game, save.levels)
        replay = backend.replays.play(game, pack, save.actions, first_frame, False, save)
        try:
            return JsonResponse(await unless_abandoned(request, replay))
        except Refusal as refusal:
            raise rules_changed(game) if refusal.code == "invalid_save" else refusal from None

    @router.patch(ENTRY, response_model=OwnStanding, dependencies=[RATE_LIMIT])
    @refuses("unauthorized", "not_permitted", "entry_not_found")
    async def rename_entry(
        found: Annotated[Found, the_contest],
        entry_id: EntryId,
        body: Annotated[EntryChange, example({"name": "Early bird"})],
        caller: TheCaller,
    ) -> Response:
        """Change an entry's name.

        A player may rename their own, and the operator any.
        """
        return JsonResponse(await entries.rename(found, entry_id, body.name, body.player, caller))

    @router.delete(ENTRY, status_code=204, dependencies=[needing("manage")])
    @refuses("entry_not_found")
    async def remove_entry(found: Annotated[Found, the_contest], entry_id: EntryId) -> Response:
        """Remove an entry from the standings.

        The entry's session can still be played, but neither it nor its player returns to them.
        """
        await entries.remove(found, entry_id)
        return no_content()

    @router.get(f"{PLAYER}/entries", response_model=PlayerEntries, dependencies=[RATE_LIMIT])
    @refuses("unauthorized", "not_permitted", "not_found", "store_unavailable")
    async def list_entries(
        player: PlayerId, caller: TheCaller, cursor: Cursor = "", limit: Limit = 50
    ) -> Response:
        """List a player's entries, the newest first.

        A player may read their own, and the operator anyone's.
        """
        return JsonResponse(
            await entries.of_player(caller.player_in_path(player), cursor, limit, caller)
        )

    return router


def player_routes(shared: Shared) -> APIRouter:
    router, backend = new_router(shared), shared.backend

    @router.delete(f"/v1{PLAYER}", status_code=204, dependencies=[needing("manage")])
    @refuses("not_found", "store_unavailable")
    async def erase_player(player: PlayerId) -> Response:
        """Erase a player.

        Their entries, names, sessions, records and scorecards go, in every game. This looks through
        the whole store, so it may take some seconds.
        """
        for one in [player, as_visitor(player)] if UUID.fullmatch(player) else [player]:
            await erase(one, backend.store, backend.watchers, backend.entries.values())
        return no_content()

    return router
