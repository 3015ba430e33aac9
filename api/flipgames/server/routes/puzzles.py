"""Routes that describe a game, or work out answers and store nothing."""

from msgspec.json import decode

from flipgames.contract.dicts import (
    CheckResultDict,
    Encoded,
    GameDescriptionDict,
    HintDict,
    ReplayResultDict,
)
from flipgames.contract.paths import SESSION
from flipgames.contract.requests import CheckRequest, ReplayRequest
from flipgames.engine.fields import Input
from flipgames.engine.game import Level
from flipgames.engine.saves import Save
from flipgames.server.openapi.examples import example_levels
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.operation import Call
from flipgames.server.routing.paths import public_path
from flipgames.service import views
from flipgames.service.permissions import hints_disabled


def add_puzzle_routes(routes: GameRoutes) -> None:
    game, models, backend = routes.game, routes.models, routes.backend
    settings, campaign = backend.settings, routes.levels.campaign_pack

    @routes.get("")
    async def describe(call: Call[Input]) -> GameDescriptionDict:
        """Describe the game."""
        return {
            **views.summary(game, public_path(call.request.scope, "")),
            "rules": game.summary,
            "rules_version": game.rules_version,
            "actions": list(map(game.publish_action, game.actions)),
            "hints": not settings.no_hints,
            "suites": routes.levels.suites,
            "levels": decode(campaign.source),
        }

    @routes.get(
        f"{SESSION}/hint",
        permission="hint",
        is_costly=True,
    )
    async def get_hint(call: Call[Input]) -> HintDict:
        """Find a shortest way to clear the current level."""
        run = (await routes.permitted(call)).run
        search = backend.searchers.run(game.solve, run, settings.search_budget)
        return views.hint(game, await call.unless_abandoned(search))

    @routes.post(
        "/levels/check",
        models.check_request,
        example=example_levels(game),
        own_problems=("invalid_level", "hints_disabled"),
        needs_api_key=True,
        is_costly=True,
    )
    async def check_levels(call: Call[CheckRequest[Level]]) -> CheckResultDict:
        """Find out whether levels can be solved, and their par.

        The levels share one search budget, so send those that come back `unknown` one at a time.
        """
        if settings.no_hints:
            raise hints_disabled()
        search = routes.levels.check(call.input.levels, bool(call.input.analysis))
        return {"levels": await call.unless_abandoned(search)}

    @routes.post(
        "/replay",
        models.replay_request,
        example={"actions": [game.publish_action(game.actions[0])]},
        own_problems=(
            "invalid_level",
            "invalid_save",
            "unsupported_save_version",
            "hints_disabled",
        ),
        needs_api_key=True,
        is_costly=True,
    )
    async def replay(
        call: Call[ReplayRequest[Level, object, Save[Level]]],
    ) -> Encoded[ReplayResultDict]:
        """Play actions or a save from the start, with no session.

        With `frames`, the answer shows each step, so that a viewer needs no rules.
        """
        if call.input.distances and settings.no_hints:
            raise hints_disabled()
        return await call.unless_abandoned(backend.replays.replay(game, campaign, call.input))
