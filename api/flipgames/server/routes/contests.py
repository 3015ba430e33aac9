"""Routes that make, show, change and remove contests."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from flipgames.contract.answers import ContestList, NewContest
from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import ContestListDict
from flipgames.contract.paths import CONTEST
from flipgames.contract.requests import MAX_STANDINGS, ContestChange
from flipgames.engine.game import AnyGame
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Refusal
from flipgames.server.openapi.examples import example, example_levels
from flipgames.server.routing.guards import RATE_LIMIT, ContestId, CreateKey, TheCaller, needing
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, created, no_content
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service.contests import Found
from flipgames.service.days import day_named

_CURSOR = "Where the page starts. To go on, send an answer's `next_cursor`."
Cursor = Annotated[str, Query(pattern="^[A-Za-z0-9_-]{0,80}$", description=_CURSOR)]
_Place = Annotated[str, Query(pattern="^[A-Za-z0-9_-]{0,64}$", description=_CURSOR)]
Limit = Annotated[int, Query(ge=1, le=MAX_STANDINGS, description="The most that a page may have.")]
_PAGE = 50


def finding(shared: Shared, game: AnyGame) -> Any:
    """The contest that the path names."""
    # A day's level is made when it is first asked for, and an author's may have no provable par.
    unscorable: list[ProblemCode] = [] if game.is_built_in else ["invalid_level"]

    @refuses("contest_not_found", "not_found", "server_full", "store_unavailable", *unscorable)
    async def the_contest(contest_id: ContestId) -> Found:
        return await shared.backend.contests[game.id].find(contest_id)

    return Depends(the_contest)


def contest_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    contests, entries = backend.contests[game.id], backend.entries[game.id]
    the_contest = finding(shared, game)
    source = {"generate": {"difficulty": "easy"}} if game.generator else example_levels(game)
    a_contest = source and {"name": "Friday cup", **source}

    @router.post(
        "/contests",
        status_code=201,
        response_model=NewContest,
        dependencies=[needing("host"), RATE_LIMIT],
    )
    @refuses("invalid_level", "no_such_level")
    async def create_contest(
        request: Request,
        body: Annotated[models.contest_request, example(a_contest)],
        key: CreateKey,
        caller: TheCaller,
    ) -> Response:
        """Start a contest.

        Everyone who enters it plays the same levels, and the server keeps the standings. A game
        that has a generator also has a contest for each day, which needs no creating.
        """
        made = await unless_abandoned(request, contests.create(body, key, caller.is_operator))
        return created(request, router.prefix + CONTEST, made)

    @router.get("/contests", response_model=ContestList, dependencies=[needing("manage")])
    @refuses("store_unavailable")
    async def list_contests(
        caller: TheCaller, cursor: Cursor = "", limit: Limit = _PAGE
    ) -> Response:
        """List the contests.

        A day is listed once it has been planned or asked for.
        """
        found, next_cursor = await contests.page(cursor, limit)
        listed = [await entries.summary(one, caller) for one in found]
        return JsonResponse(ContestListDict(contests=listed, next_cursor=next_cursor))

    @router.get(CONTEST, response_model=models.contest)
    async def get_contest(
        found: Annotated[Found, the_contest],
        caller: TheCaller,
        cursor: _Place = "",
        limit: Limit = _PAGE,
    ) -> Response:
        """Read a contest's standings.

        The best come first. The levels and their seed are shown once the contest has closed.
        """
        return JsonResponse(await entries.show(found, cursor, limit, caller))

    @router.put(
        CONTEST, response_model=models.contest, dependencies=[needing("manage"), RATE_LIMIT]
    )
    @refuses(
        "invalid_level",
        "no_such_level",
        "contest_closed",
        "not_found",
        "server_full",
        "store_unavailable",
    )
    async def put_contest(
        contest_id: ContestId,
        body: Annotated[models.contest_request, example(a_contest)],
        caller: TheCaller,
    ) -> Response:
        """Make or replace a contest under an id of your own.

        A date as the id sets that day's levels. If the levels or `max_actions` change, the entries
        are removed, their sessions get `contest_closed`, and their players may enter again.
        Otherwise they stay, so repeating this request is safe. A level's name may change too. A
        contest that has closed is not replaced.
        """
        _check_id(contest_id)
        found = await contests.put(contest_id, body)
        return JsonResponse(await entries.show(found, "", _PAGE, caller))

    @router.patch(CONTEST, response_model=models.contest, dependencies=[needing("manage")])
    @refuses("contest_closed")
    async def close_contest(
        found: Annotated[Found, the_contest],
        body: Annotated[ContestChange, example({"closes_at": "now"})],
        caller: TheCaller,
    ) -> Response:
        """Close a contest now, or at another time.

        One that has closed has shown its levels, so it cannot be opened again.
        """
        moment = datetime.now(UTC) if body.closes_at == "now" else body.closes_at
        changed = await contests.close_at(found, moment)
        return JsonResponse(await entries.show(changed, "", _PAGE, caller))

    @router.delete(CONTEST, status_code=204, dependencies=[needing("manage")])
    @refuses("contest_not_found", "not_found", "store_unavailable")
    async def delete_contest(contest_id: ContestId) -> Response:
        """Remove a contest and its standings.

        A day that has begun then has no contest, and a later one gets a generated level again.
        """
        await contests.remove(contest_id)
        return no_content()

    return router


def _check_id(contest_id: str) -> None:
    detail = None
    if not re.fullmatch("[A-Za-z0-9_-]{1,64}", contest_id):
        detail = "A contest's id is up to 64 ASCII letters, digits, hyphens and underscores."
    elif re.fullmatch(r"\d{4}-\d\d?-\d\d?", contest_id) and not day_named(contest_id):
        detail = "This id looks like a date, but is none. Write a day as in 2030-01-31."
    if detail:
        raise Refusal.without_field("invalid_request", detail)
