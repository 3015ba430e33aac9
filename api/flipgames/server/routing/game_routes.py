"""Decorators that declare one game's operations.

Only `change` and the two that create take an idempotency key. Their endpoints say what to play and
never write, so an operation cannot publish a key or a version check that it does not honour.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar, Unpack

from fastapi import FastAPI, Response
from pydantic import BaseModel

from flipgames.contract.answers import NewScorecard
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import SCORECARD, SESSION, SHARED, game_path, with_id
from flipgames.contract.requests import ChangeRequest
from flipgames.engine.game import AnyGame
from flipgames.server.routing.keys import ANY_KEY, UUID_KEY, is_api_key
from flipgames.server.routing.operation import Call, Operation
from flipgames.server.routing.paths import public_path
from flipgames.server.routing.responses import JsonResponse
from flipgames.server.routing.route import Guards
from flipgames.server.routing.routes import (
    Answer,
    Declare,
    Endpoint,
    InputT,
    Options,
    Routes,
    responding,
)
from flipgames.service.backend import Backend
from flipgames.service.permissions import Caller
from flipgames.service.scorecards import ScorecardPlan
from flipgames.service.sessions import Made
from flipgames.service.turns import Play
from flipgames.service.watchers import Viewer
from flipgames.stores.base import Record

ChangeT = TypeVar("ChangeT", bound=ChangeRequest)
ViewEndpoint = Callable[[Call[InputT], Viewer, Record], Awaitable[Answer]]


class GameRoutes(Routes):
    """Adds one game's operations, under its path."""

    def __init__(self, app: FastAPI, backend: Backend, guards: Guards, game: AnyGame) -> None:
        super().__init__(app, backend, guards, game.title)
        self.path_prefix = game_path(game)
        self.id_prefix = game.id.replace("-", "_") + "_"
        self.game = game
        self.models = api_models(game)
        self.sessions = backend.sessions[game.id]
        self.scorecards = backend.scorecards[game.id]
        self.levels = backend.levels[game.id]
        self.links = backend.links[game.id]

    async def look_up(self, parameters: Mapping[str, str]) -> tuple[Viewer, Record]:
        """The session that a path names, by its own id or by a link."""
        if "share_id" in parameters:
            return await self.links.follow(parameters["share_id"])
        session_id = parameters["session_id"]
        return Viewer(session_id, session_id), await self.sessions.read(session_id)

    def caller(self, call: Call[object]) -> Caller:
        settings, header = self.backend.settings, call.request.headers.get("authorization", "")
        has_key = settings.api_key and is_api_key(header.encode("latin-1"), settings.api_key)
        return Caller(settings, bool(has_key))

    async def permitted(self, call: Call[object]) -> Record:
        """The call's session, if it allows this caller what the operation has declared."""
        record = await self.sessions.read(call.session_id)
        self.caller(call).check(record, call.request.scope["route"].operation.permission)
        return record

    def view(
        self, path: str, query: type[InputT] | None = None, **options: Unpack[Options]
    ) -> Callable[[ViewEndpoint[InputT]], None]:
        """A GET under a session, and the same under its watch-only link."""

        def declare(endpoint: ViewEndpoint[InputT]) -> None:
            async def show(call: Call[InputT]) -> Answer:
                return await endpoint(call, *await self.look_up(call.request.path_params))

            own = Operation("GET", SESSION + path, responding(show), query=query, **options)
            self._add(endpoint, own)
            shared_name = endpoint.__name__.replace("_", "_shared_", 1)
            self._add(endpoint, replace(own, id=shared_name, path=SHARED + path))

        return declare

    def change(
        self, path: str, body: type[ChangeT], **options: Unpack[Options]
    ) -> Declare[ChangeT, Play[Mapping[str, object]]]:
        """A POST that changes a session, by the play that its endpoint gives."""
        options["conflict"] = self.models.conflict

        def declare(endpoint: Endpoint[ChangeT, Play[Mapping[str, object]]]) -> None:
            async def respond(call: Call[ChangeT]) -> Response:
                play, version = await endpoint(call), call.input.expected_version
                change = await self.sessions.change(call.session_id, play, version, call.key)
                return JsonResponse(change.answer, is_replayed=change.is_replayed)

            self._add(endpoint, Operation("POST", path, respond, body, key_rule=ANY_KEY, **options))

        return declare

    def create(
        self, path: str, body: type[InputT], **options: Unpack[Options]
    ) -> Declare[InputT, Record]:
        """A POST that makes a session of the record that its endpoint gives. A retry skips that."""

        def declare(endpoint: Endpoint[InputT, Record]) -> None:
            async def make(call: Call[InputT]) -> Made:
                parent = call.request.path_params.get("session_id", "")
                return await self.sessions.create(partial(endpoint, call), call.key, parent)

            creation = self._creation(path, body, make, SESSION, options)
            self._add(endpoint, replace(creation, answer=self.models.session))

        return declare

    def create_scorecard(
        self, path: str, body: type[InputT], **options: Unpack[Options]
    ) -> Declare[InputT, ScorecardPlan]:
        """A POST that makes a scorecard to the plan that its endpoint gives. A retry skips that."""

        def declare(endpoint: Endpoint[InputT, ScorecardPlan]) -> None:
            async def make(call: Call[InputT]) -> Made:
                return await self.scorecards.create(partial(endpoint, call), call.key)

            creation = self._creation(path, body, make, SCORECARD, options)
            self._add(endpoint, replace(creation, answer=NewScorecard))

        return declare

    def _creation(
        self,
        path: str,
        body: type[InputT],
        make: Endpoint[InputT, Made],
        place: str,
        options: Options,
    ) -> Operation:
        location = self.path_prefix + place

        async def respond(call: Call[InputT]) -> Response:
            made, answer, is_replayed = await make(call)
            response = JsonResponse(answer, 201, is_replayed)
            response.headers["Location"] = public_path(call.request.scope, with_id(location, made))
            return response

        return Operation(
            "POST", path, respond, body, status=201, location=location, key_rule=UUID_KEY, **options
        )

    def _add(self, declared: Callable[..., object], operation: Operation) -> None:
        if not self.game.is_built_in and "session_not_found" in operation.problems:
            operation = replace(operation, own_problems=(*operation.own_problems, "rules_changed"))
        super()._add(declared, operation)

    def _model(self, name: str) -> type[BaseModel]:
        return self.models.by_name.get(self.models.prefix + name) or super()._model(name)
