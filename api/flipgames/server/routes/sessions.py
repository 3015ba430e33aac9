"""Routes that make, share and remove sessions."""

from flipgames.contract.dicts import ShareDict
from flipgames.contract.paths import SESSION, SHARED
from flipgames.contract.requests import (
    CreateRequest,
    EmptyRequest,
)
from flipgames.engine.fields import Input
from flipgames.engine.game import Level
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import Save
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.operation import Call
from flipgames.server.routing.paths import public_path
from flipgames.service.permissions import forbidding
from flipgames.service.sessions import ranked
from flipgames.stores.base import Record


def add_session_routes(routes: GameRoutes) -> None:
    game, models, sessions, backend = routes.game, routes.models, routes.sessions, routes.backend
    campaign = game.start(routes.levels.campaign_pack)

    @routes.create(
        "/sessions",
        models.create_request,
        # In both games this seed's level starts with the actions of the other routes' examples.
        example={"generate": {"seed": 170, "difficulty": "easy"}} if game.has_generator else {},
        own_problems=("invalid_level", "no_such_level", "invalid_save", "unsupported_save_version"),
        needs_api_key=True,
        is_costly=True,
    )
    async def create_session(call: Call[CreateRequest[Level, Save[Level]]]) -> Record:
        """Start a session.

        It plays the campaign if the body is `{}`, or else levels that you `generate` from a seed,
        or your own `levels`, or a `save`.
        """
        return forbidding(await open_record(call), call.input.forbid)

    async def open_record(call: Call[CreateRequest[Level, Save[Level]]]) -> Record:
        if save := call.input.save:
            return Record(await call.unless_abandoned(backend.replays.restore(game, save)))
        levels = call.input.levels
        if generate := call.input.generate:
            levels = await call.unless_abandoned(routes.levels.generate(generate))
        if call.input.ranked:
            proving = routes.levels.with_pars(levels or routes.levels.campaign)
            return ranked(game, await call.unless_abandoned(proving), call.input.ranked.max_actions)
        return Record(game.start(make_pack(game, levels)) if levels else campaign)

    @routes.command("DELETE", SESSION, permission="delete")
    async def delete_session(call: Call[Input]) -> None:
        """Delete a session."""
        await routes.permitted(call)
        await sessions.delete(call.session_id)

    @routes.create(
        f"{SESSION}/fork",
        EmptyRequest,
        permission="fork",
        needs_api_key=True,
        is_costly=True,
    )
    async def fork(call: Call[EmptyRequest]) -> Record:
        """Copy a session.

        The copy is independent, starts at version 0, and can undo what the original could. It
        forbids what the original does.
        """
        original = await routes.permitted(call)
        return forbidding(Record(original.run), original.extras.forbidden)

    @routes.post(
        f"{SESSION}/share", EmptyRequest, permission="share", own_problems=("server_full",)
    )
    async def share(call: Call[EmptyRequest]) -> ShareDict:
        """Get a watch-only link.

        It is the same one until it is revoked.
        """
        await routes.permitted(call)
        share_id = await routes.links.share(call.session_id)
        path = routes.path_prefix + SHARED.format(share_id=share_id)
        return {"share_id": share_id, "url": public_path(call.request.scope, path)}

    @routes.command("DELETE", f"{SESSION}/share", permission="share", own_problems=("server_full",))
    async def revoke_share(call: Call[Input]) -> None:
        """Revoke the watch-only link, and end its streams."""
        await routes.permitted(call)
        await routes.links.revoke(call.session_id)
