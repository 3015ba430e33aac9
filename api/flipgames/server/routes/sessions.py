"""Routes that make, share and remove sessions."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from flipgames.contract.answers import Share
from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import ShareDict
from flipgames.contract.paths import SESSION, SHARED
from flipgames.contract.requests import EmptyRequest
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.server.openapi.examples import example
from flipgames.server.routing.guards import (
    NO_SESSION,
    RATE_LIMIT,
    CreateKey,
    SessionId,
    TheCaller,
    allowing,
    needing,
    problems_of,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, created, no_content, public_path
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service.sessions import ranked
from flipgames.stores.base import StoredSession


def session_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    sessions, links = backend.sessions[game.id], backend.links[game.id]
    levels = backend.levels[game.id]
    campaign = game.start(levels.campaign_pack)
    # In both games this seed's level starts with the actions of the other routes' examples.
    seeded = {"generate": {"seed": 170, "difficulty": "easy"}} if game.generator else {}

    @router.post(
        "/sessions",
        status_code=201,
        response_model=models.session,
        dependencies=[needing("play"), RATE_LIMIT],
    )
    @refuses("invalid_level", "no_such_level", "invalid_save", "unsupported_save_version")
    async def create_session(
        request: Request,
        key: CreateKey,
        caller: TheCaller,
        body: Annotated[models.create_request, example(seeded)] = models.create_request(),
    ) -> Response:
        """Start a session.

        It plays the campaign if the body is `{}`, or else levels that you `generate` from a seed,
        or your own `levels`, or a `save`.
        """

        async def open_session() -> StoredSession:
            may_take_long, work = body.save or body.generate or body.ranked, work_out(body)
            stored = await (unless_abandoned(request, work) if may_take_long else work)
            return caller.as_maker(stored, body.forbid)

        return created(request, router.prefix + SESSION, await sessions.create(open_session, key))

    async def work_out(body: models.create_request) -> StoredSession:
        if body.save:
            return StoredSession(await backend.replays.restore(game, body.save))
        if body.ranked:
            scored = await levels.to_score(None, body.levels, body.generate)
            return ranked(game, scored, body.ranked.max_actions)
        chosen = await levels.to_play(body.levels, body.generate)
        return StoredSession(
            campaign if chosen is levels.campaign else game.start(make_pack(game, chosen))
        )

    @refuses(*NO_SESSION, *problems_of("delete"))
    async def may_delete(session_id: SessionId, caller: TheCaller) -> None:
        caller.check(await sessions.extras(session_id), "delete")

    @router.delete(SESSION, status_code=204, dependencies=[Depends(may_delete)])
    async def delete_session(session_id: SessionId) -> Response:
        """Delete a session."""
        await sessions.delete(session_id)
        return no_content()

    @refuses(*NO_SESSION, *problems_of("fork"))
    async def original(session_id: SessionId, caller: TheCaller, key: CreateKey) -> StoredSession:
        """A retry is answered even if the original has gone, so the fork then stands in for it."""
        stored = await sessions.made_with(key, session_id) or await sessions.read(session_id)
        caller.check(stored.extras, "fork")
        return stored

    @router.post(
        f"{SESSION}/fork",
        status_code=201,
        response_model=models.session,
        dependencies=[needing("play"), RATE_LIMIT],
    )
    async def fork(
        request: Request,
        session_id: SessionId,
        stored: Annotated[StoredSession, Depends(original)],
        key: CreateKey,
        caller: TheCaller,
        body: Annotated[EmptyRequest, example({})] = EmptyRequest(),
    ) -> Response:
        """Copy a session.

        The copy is a new session at version 0, in the same position and with the same moves to
        undo. It has the original's `forbid` list.
        """

        async def copy() -> StoredSession:
            return caller.as_maker(StoredSession(stored.run), stored.extras.forbidden)

        answer = await sessions.create(copy, key, session_id)
        return created(request, router.prefix + SESSION, answer)

    @router.post(f"{SESSION}/share", response_model=Share, dependencies=[allowing("share")])
    @refuses("server_full")
    async def share(
        request: Request,
        session_id: SessionId,
        body: Annotated[EmptyRequest, example({})] = EmptyRequest(),
    ) -> Response:
        """Get a watch-only link.

        Whoever has the link can watch the session, but cannot play. Asking again gives the same
        link, until it is revoked.
        """
        share_id = await links.share(session_id)
        url = public_path(request.scope, router.prefix + SHARED.format(share_id=share_id))
        return JsonResponse(ShareDict(share_id=share_id, url=url))

    @router.delete(f"{SESSION}/share", status_code=204, dependencies=[allowing("share")])
    @refuses("server_full")
    async def revoke_share(session_id: SessionId) -> Response:
        """Revoke the watch-only link, and end its streams."""
        await links.revoke(session_id)
        return no_content()

    return router
