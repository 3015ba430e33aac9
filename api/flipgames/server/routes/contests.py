"""Routes for contests."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from flipgames.contract.answers import NewContest, OwnStanding
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import CONTEST, ENTRY, SESSION
from flipgames.contract.requests import MAX_STANDINGS, EntryRequest
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Refusal
from flipgames.server.openapi.examples import example, example_levels
from flipgames.server.routes.views import FirstFrame
from flipgames.server.routing.callers import is_remote
from flipgames.server.routing.guards import (
    API_KEY,
    NO_SESSION,
    RATE_LIMIT,
    ContestId,
    CreateKey,
    EntryId,
    SessionId,
    TheCaller,
)
from flipgames.server.routing.keys import UUID_KEY
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, created, no_content
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service.contests import Found
from flipgames.service.permissions import Caller
from flipgames.service.rebuilds import rules_changed

_CURSOR = "Where the page starts. To go on, send an answer's `next_cursor`."
_Cursor = Annotated[str, Query(pattern="^[A-Za-z0-9_-]{0,64}$", description=_CURSOR)]
_Limit = Annotated[int, Query(ge=1, le=MAX_STANDINGS, description="The most standings to give.")]


@refuses("not_permitted")
async def _a_key_is_set(caller: TheCaller) -> None:
    if not caller.settings.api_key:
        detail = "Entries' ids are public, so only a server with --api-key can remove one."
        raise Refusal("not_permitted", detail)


def _check_player(player: str, request: Request, caller: Caller) -> None:
    """A stranger must not get a session by guessing an account's name or number."""
    cause = "Whoever names a player gets that player's session"
    caller.check_key(f"{cause}, so this")
    if not caller.has_api_key and is_remote(request) and not UUID_KEY.pattern.fullmatch(player):
        detail = (
            f"{cause}, so from another machine it must be a random UUID. "
            "To use ids of your own, start the server with --api-key."
        )
        raise Refusal("not_permitted", detail)


def contest_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    contests = backend.contests[game.id]
    source = {"generate": {"difficulty": "easy"}} if game.generator else example_levels(game)
    a_contest = source and {"name": "Friday cup", **source}
    of_old_rules: list[ProblemCode] = [] if game.is_built_in else ["rules_changed"]

    @router.post(
        "/contests", status_code=201, response_model=NewContest, dependencies=[API_KEY, RATE_LIMIT]
    )
    @refuses("invalid_level", "no_such_level")
    async def create_contest(
        request: Request,
        body: Annotated[models.contest_request, example(a_contest)],
        key: CreateKey,
    ) -> Response:
        """Start a contest.

        Everyone who enters it plays the same levels, and the server keeps the standings. A game
        that has a generator also has a contest for each day, which needs no creating.
        """
        made = await unless_abandoned(request, contests.create(body, key))
        return created(request, router.prefix + CONTEST, made)

    # A day's level is made when it is first asked for, and an author's may have no provable par.
    of_a_day: list[ProblemCode] = [] if game.is_built_in else ["invalid_level"]

    @refuses("contest_not_found", "not_found", "server_full", "store_unavailable", *of_a_day)
    async def the_contest(contest_id: ContestId) -> Found:
        return await contests.find(contest_id)

    @router.get(CONTEST, response_model=models.contest)
    async def get_contest(
        found: Annotated[Found, Depends(the_contest)],
        caller: TheCaller,
        cursor: _Cursor = "",
        limit: _Limit = 50,
    ) -> Response:
        """Read a contest's standings.

        The best come first. The levels and their seed are shown once the contest has closed.
        """
        return JsonResponse(await contests.show(found, cursor, limit, caller))

    @refuses("unauthorized")
    async def to_enter(found: Annotated[Found, Depends(the_contest)], caller: TheCaller) -> Found:
        if not found.contest.is_open:
            caller.check_key("This contest is not open, so entering it")
        return found

    @router.post(
        f"{CONTEST}/entries",
        status_code=201,
        response_model=models.session,
        dependencies=[RATE_LIMIT],
    )
    @refuses("not_permitted", "contest_closed", "already_entered", *of_old_rules)
    async def enter_contest(
        request: Request,
        found: Annotated[Found, Depends(to_enter)],
        caller: TheCaller,
        key: CreateKey,
        body: Annotated[EntryRequest, example({"name": "Night owl"})] = EntryRequest(),
    ) -> Response:
        """Enter a contest.

        The answer is a ranked session on the contest's levels, and its clock starts now. A
        `player` who has entered before gets the same session again. Without `player`, anyone can
        enter twice.
        """
        if body.player:
            _check_player(body.player, request, caller)
        return created(request, router.prefix + SESSION, await contests.enter(found, body, key))

    @router.get(f"{SESSION}/standing", response_model=OwnStanding)
    @refuses(*NO_SESSION, "entry_not_found")
    async def get_standing(session_id: SessionId) -> Response:
        """Read a session's own rank in its contest.

        Like its record, this can still be read after the session has expired or been deleted.
        """
        return JsonResponse(await contests.standing(session_id))

    @router.get(f"{ENTRY}/replay", response_model=models.replay_result, dependencies=[RATE_LIMIT])
    @refuses("not_permitted", "entry_not_found", *of_old_rules)
    async def get_entry_replay(
        request: Request,
        found: Annotated[Found, Depends(the_contest)],
        entry_id: EntryId,
        first_frame: FirstFrame = 0,
    ) -> Response:
        """Replay an entry of a contest that has closed.

        The replay ends with the move that last cleared a level.
        """
        save = await contests.save_of(found, entry_id)
        pack = make_pack(game, save.levels)
        replay = backend.replays.play(game, pack, save.actions, first_frame, False, save)
        try:
            return JsonResponse(await unless_abandoned(request, replay))
        except Refusal as refusal:
            raise rules_changed(game) if refusal.code == "invalid_save" else refusal from None

    @router.delete(ENTRY, status_code=204, dependencies=[API_KEY, Depends(_a_key_is_set)])
    @refuses("entry_not_found")
    async def remove_entry(
        found: Annotated[Found, Depends(the_contest)], entry_id: EntryId
    ) -> Response:
        """Remove an entry from the standings.

        The entry's session can still be played, but it does not return to the standings.
        """
        await contests.remove(found, entry_id)
        return no_content()

    return router
