"""Routes for scores: ranked records, and scorecards over many levels."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from msgspec.json import encode

from flipgames.contract.answers import NewScorecard, RankedRecord, Scorecard
from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import RecordsResultDict, TaggedRecordDict
from flipgames.contract.paths import SCORECARD, SESSION, SHARED
from flipgames.contract.requests import RecordsRequest
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.examples import SESSION_ID, example, example_levels
from flipgames.server.routes.each import answer_each
from flipgames.server.routing.guards import (
    NO_SESSION,
    RATE_LIMIT,
    CreateKey,
    ScorecardId,
    Seen,
    SessionId,
    TheCaller,
    by_share_id,
    check_owner,
    needing,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, created
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import views
from flipgames.service.policy import Caller
from flipgames.service.scorecards import ScorecardPlan
from flipgames.service.sessions import tally_of


def score_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    sessions, scorecards = backend.sessions[game.id], backend.scorecards[game.id]
    levels = backend.levels[game.id]
    seeded = {"generate": {"seed": 0, "difficulty": "easy", "count": 2}}
    source = seeded if game.generator else example_levels(game)
    a_card = source and {"name": "My bot", **source}

    @router.get(f"{SESSION}/record", response_model=RankedRecord)
    @refuses(*NO_SESSION, "not_ranked")
    async def get_record(session_id: SessionId) -> Response:
        """Read a ranked session's record.

        It can still be read after the session has expired or been deleted, for as long as a
        scorecard is kept. It proves that these actions were played here, in this time, and cannot
        prove that no solver ran elsewhere.
        """
        return JsonResponse(views.record(await sessions.tally(session_id)))

    @router.get(f"{SHARED}/record", response_model=RankedRecord)
    @refuses("not_ranked")
    async def get_shared_record(seen: Annotated[Seen, Depends(by_share_id)]) -> Response:
        """Read a ranked session's record."""
        return JsonResponse(views.record(tally_of(seen.stored.extras)))

    @router.post(
        "/records",
        response_model=models.records_result,
        dependencies=[needing("run_bots"), RATE_LIMIT],
    )
    @refuses("store_unavailable")
    async def read_records(
        body: Annotated[RecordsRequest, example({"session_ids": [SESSION_ID]})],
        caller: TheCaller,
    ) -> Response:
        """Read the records of many ranked sessions."""
        records = await answer_each(body.session_ids, partial(tagged_record, caller))
        return JsonResponse(RecordsResultDict(records=records))

    async def tagged_record(caller: Caller, session_id: str) -> bytes:
        await check_owner(shared, caller, session_id)
        record = views.record(await sessions.tally(session_id))
        return encode(TaggedRecordDict(type="record", **record))

    @router.post(
        "/scorecards",
        status_code=201,
        response_model=NewScorecard,
        dependencies=[needing("run_bots"), RATE_LIMIT],
    )
    @refuses("invalid_level", "no_such_level")
    async def create_scorecard(
        request: Request,
        body: Annotated[models.scorecard_request, example(a_card)],
        key: CreateKey,
        caller: TheCaller,
    ) -> Response:
        """Start a scorecard.

        The answer has a ranked session for each level. Play those, and the scorecard collects their
        scores.
        """

        async def plan() -> ScorecardPlan:
            scored = await levels.to_score(body.suite, body.levels, body.generate)
            return ScorecardPlan(body.name, scored, body.max_actions, body.forbid, caller)

        made = await scorecards.create(lambda: unless_abandoned(request, plan()), key)
        return created(request, router.prefix + SCORECARD, made)

    @router.get(SCORECARD, response_model=Scorecard)
    @refuses("scorecard_not_found", "not_found", "store_unavailable")
    async def get_scorecard(scorecard_id: ScorecardId) -> Response:
        """Read a scorecard.

        A result stays on it when its session is deleted or expires.
        """
        return JsonResponse(await scorecards.show(scorecard_id))

    return router
