"""Routes that describe a game, or work out answers and store nothing."""

from functools import partial
from typing import Any

from fastapi import Response
from orjson import dumps, loads

from flipgames.contract.answers import CheckResult
from flipgames.contract.api_models import api_models
from flipgames.contract.requests import CheckRequest, ReplayRequest
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack, solve_levels
from flipgames.errors.refusal import Refusal
from flipgames.server.openapi.examples import example_levels
from flipgames.server.routing.bodies import JsonRequest
from flipgames.server.routing.operations import SESSION, JsonResponse, Operations
from flipgames.server.routing.paths import public_path
from flipgames.service import views
from flipgames.service.backend import Backend


def add_puzzle_routes(operations: Operations, backend: Backend, game: AnyGame) -> None:
    models, settings = api_models(game), backend.settings
    campaign = backend.campaigns[game.id]

    def check_hints_are_on() -> None:
        if settings.no_hints:
            raise Refusal(
                "hints_disabled", "This server gives no hints. Use one without --no-hints."
            )

    @operations.add("GET", "", models.description)
    async def describe(request: JsonRequest) -> Response:
        """Describe the game."""
        description = {
            **views.summary(game, public_path(request.scope, "")),
            "rules": game.summary,
            "rules_version": game.rules_version,
            "actions": list(map(game.publish_action, game.actions)),
            "hints": not settings.no_hints,
            "levels": loads(campaign.source),
        }
        return JsonResponse(dumps(description))

    @operations.add("GET", f"{SESSION}/hint", models.hint, errors=["hints_disabled"])
    async def get_hint(request: JsonRequest) -> Response:
        """Find a shortest way to clear the current level."""
        check_hints_are_on()
        run = (await backend.sessions[game.id].read(request.session_id)).run
        solution = await backend.searchers.run(game.solve, run, settings.search_budget)
        return JsonResponse(dumps(views.hint(game, solution)))

    @operations.add(
        "POST",
        "/levels/check",
        CheckResult,
        body=models.check_request,
        example=example_levels(game),
        errors=["invalid_level", "hints_disabled", "server_busy"],
        guarded=True,
    )
    async def check_levels(body: CheckRequest[Any]) -> Response:
        """Find out whether levels can be solved, and their par.

        The levels share one search budget, so send those that come back `unknown` one at a time.
        """
        check_hints_are_on()
        arguments = (game, body.levels, settings.search_budget)
        solutions = await backend.searchers.run(solve_levels, *arguments)
        return JsonResponse(
            dumps({"levels": list(map(partial(views.level_check, game), body.levels, solutions))})
        )

    @operations.add(
        "POST",
        "/replay",
        models.replay_result,
        body=models.replay_request,
        example={"actions": [game.publish_action(game.actions[0])]},
        errors=["invalid_level", "server_busy"],
        guarded=True,
    )
    async def replay(body: ReplayRequest[Any, Any]) -> Response:
        """Play actions from the start, with no session."""
        pack = make_pack(game, body.levels) if body.levels else campaign
        return JsonResponse(await backend.replays.replay(game, pack, body.actions))
