"""Routes that describe a game, or work out answers and store nothing."""

from typing import Annotated, cast

from fastapi import APIRouter, Request, Response
from msgspec.json import decode

from flipgames.contract.answers import CheckResult
from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import CheckResultDict, ControlsDict, GameDescriptionDict
from flipgames.contract.paths import SESSION
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import levels_of
from flipgames.engine.needs import solve, solver_of
from flipgames.server.openapi.examples import example, example_levels
from flipgames.server.routing.guards import (
    HINTS,
    RATE_LIMIT,
    TheCaller,
    allowing,
    needing,
    secrecy_problems,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse, public_path
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import views
from flipgames.service.policy import hints_disabled
from flipgames.stores.base import StoredSession


def puzzle_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models, backend = new_router(shared, game), api_models(game), shared.backend
    settings, levels = shared.settings, backend.levels[game.id]
    contests = backend.contests[game.id]
    action = game.publish_action(game.actions[0])

    @router.get("", response_model=models.description)
    async def describe(request: Request) -> Response:
        """Describe the game."""
        description: GameDescriptionDict = {
            "id": game.id,
            "title": game.title,
            "url": public_path(request.scope, router.prefix),
            "rules": game.summary,
            "rules_version": game.rules_version,
            "actions": list(map(game.publish_action, game.actions)),
            "hints": bool(game.solver) and not settings.no_hints,
            "sign_in": bool(shared.sign_in),
            "suites": levels.suites,
            "levels": [] if game.has_secrets else decode(levels.campaign_pack.source),
        }
        if controls := game.controls():
            description["controls"] = cast(ControlsDict, controls)
        return JsonResponse(description)

    @router.get(f"{SESSION}/hint", response_model=models.hint, dependencies=[RATE_LIMIT])
    async def get_hint(
        request: Request, stored: Annotated[StoredSession, allowing("hint")]
    ) -> Response:
        """Find a shortest way to clear the current level."""
        current = slice(stored.run.level - 1, stored.run.level)
        await contests.refuse_to_solve(lambda: levels_of(game, stored.run.pack.source, current))
        search = backend.searchers.run(solve, game, stored.run, settings.search_budget)
        return JsonResponse(views.hint(game, await unless_abandoned(request, search)))

    @router.post(
        "/levels/check",
        response_model=CheckResult,
        dependencies=[needing("play"), RATE_LIMIT, HINTS],
    )
    @refuses("invalid_level")
    async def check_levels(
        request: Request, body: Annotated[models.check_request, example(example_levels(game))]
    ) -> Response:
        """Find out whether levels can be solved, and their par.

        The levels share one search budget, so send those that come back `unknown` one at a time.
        """
        solver_of(game)
        await contests.refuse_to_solve(lambda: body.levels)
        search = levels.check(body.levels, bool(body.analysis))
        return JsonResponse(CheckResultDict(levels=await unless_abandoned(request, search)))

    @router.post(
        "/replay", response_model=models.replay_result, dependencies=[needing("play"), RATE_LIMIT]
    )
    @refuses(
        "invalid_level",
        "invalid_save",
        "unsupported_save_version",
        "hints_disabled",
        *secrecy_problems(game),
    )
    async def replay(
        request: Request,
        body: Annotated[models.replay_request, example({"actions": [action]})],
        caller: TheCaller,
    ) -> Response:
        """Play actions or a save from the start, with no session.

        With `frames`, the answer shows each step, so that a viewer needs no rules.
        """
        if body.distances and settings.no_hints:
            raise hints_disabled()
        if body.distances:
            solver_of(game)
            await contests.refuse_to_solve(
                lambda: body.save.levels if body.save else body.levels or levels.campaign
            )
        if not (body.save or body.levels):
            caller.check_secret("replay on its campaign")
        playing = backend.replays.replay(game, levels.campaign_pack, body)
        return JsonResponse(await unless_abandoned(request, playing))

    return router
