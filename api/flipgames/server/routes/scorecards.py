"""Routes that score a bot over many levels."""

from collections.abc import Sequence

from flipgames.contract.dicts import ScorecardDict
from flipgames.contract.paths import SCORECARD
from flipgames.contract.requests import ScorecardRequest
from flipgames.engine.fields import Input
from flipgames.engine.game import Level
from flipgames.server.openapi.examples import example_levels
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.operation import Call
from flipgames.service.scorecards import ScorecardPlan


def add_scorecard_routes(routes: GameRoutes) -> None:
    game, levels = routes.game, routes.levels
    seeded = {"generate": {"seed": 0, "difficulty": "easy", "count": 2}}

    async def levels_for(call: Call[ScorecardRequest[Level]]) -> Sequence[Level]:
        if generate := call.input.generate:
            return await levels.with_pars(await levels.generate(generate))
        return await levels.with_pars(call.input.levels or levels.suite(call.input.suite))

    @routes.create_scorecard(
        "/scorecards",
        routes.models.scorecard_request,
        example={"name": "My bot", **(seeded if game.has_generator else example_levels(game))},
        own_problems=("invalid_level", "no_such_level"),
        needs_api_key=True,
        is_costly=True,
    )
    async def create_scorecard(call: Call[ScorecardRequest[Level]]) -> ScorecardPlan:
        """Start a scorecard.

        It comes with a ranked session for each level, and is made whole or not at all.
        """
        scored = await call.unless_abandoned(levels_for(call))
        return ScorecardPlan(call.input.name, scored, call.input.max_actions, call.input.forbid)

    @routes.get(SCORECARD, own_problems=("scorecard_not_found", "not_found", "store_unavailable"))
    async def get_scorecard(call: Call[Input]) -> ScorecardDict:
        """Read a scorecard.

        A result stays on it when its session is deleted or expires.
        """
        return await routes.scorecards.show(call.request.path_params["scorecard_id"])
