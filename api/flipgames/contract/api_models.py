"""The contract's generic models, made concrete for one game."""

import copyreg
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, create_model

from flipgames.contract import answers, frames, problems, requests
from flipgames.engine.fields import AS_JSON_INTEGER
from flipgames.engine.game import AnyGame
from flipgames.engine.saves import OwnSave, Save

ModelT = TypeVar("ModelT", bound=BaseModel)

_BY_TYPE = Field(discriminator="type")


def schema_prefix(game_id: str) -> str:
    """Generated code names its classes so, and no language lets a name start with a digit."""
    return "Game" * game_id[0].isdigit() + game_id.title().replace("-", "")


class ApiModels:
    """Each model has the game in its name, which is also its name in the published schemas."""

    def __init__(self, game: AnyGame) -> None:
        self.prefix = schema_prefix(game.id)
        self._game = game
        self.by_name: dict[str, type[BaseModel]] = {}
        make = self._make
        level, state, effect, self.session, action, legal = game.models
        self.by_name[self.session.__name__] = self.session
        this_game = Literal[game.id]  # type: ignore[name-defined]
        # Under other rules, a save's actions would lead somewhere else.
        version = Field(strict=True, ge=game.rules_version, le=game.rules_version)
        rules_version = Annotated[int, version, AS_JSON_INTEGER]
        outcome = Field(
            description="Later releases may add outcomes.",
            examples=[*game.outcomes, "restarted", "loaded"],
        )

        save = Save if game.is_built_in else OwnSave
        self.save = make(save, level, game=this_game, rules_version=rules_version)
        self.level_file = make(requests.LevelFile, level)
        self.local_level_file = make(requests.LocalLevelFile, level)
        self.create_request = make(requests.CreateRequest, level, self.save)
        self.scorecard_request = make(requests.ScorecardRequest, level)
        self.contest_request = make(requests.ContestRequest, level)
        self.action_request = make(requests.ActionRequest, action)
        self.batch_request = make(requests.BatchRequest, action)
        self.load_request = make(requests.LoadRequest, self.save)
        self.steps_request = make(requests.StepsRequest, make(requests.Step, action))
        self.replay_request = make(requests.ReplayRequest, level, action, self.save)
        self.check_request = make(requests.CheckRequest, level)

        self.description = make(answers.GameDescription, level, legal)
        self.result = make(answers.Result, self.session, effect, outcome=(str, outcome))
        self.batch_result = make(answers.BatchResult, self.session)
        frame = make(answers.ReplayFrame, state, effect, legal)
        self.replay_result = make(answers.ReplayResult, state, frame)
        self.hint = make(answers.Hint, legal)
        self.contest = make(answers.Contest, level)
        self.conflict = make(problems.Conflict, self.session)

        problem = make(frames.TaggedProblem, self.session)
        reply = make(frames.TaggedResult, self.session, effect) | problem
        record = Annotated[frames.TaggedRecord | problem, _BY_TYPE]  # type: ignore[valid-type]
        self.records_result = make(answers.RecordsResult, record)
        push = make(frames.SessionFrame, self.session) | frames.HeartbeatFrame | frames.EndFrame
        command = make(frames.ActionFrame, action) | frames.RestartFrame
        self.steps_result = make(answers.StepsResult, Annotated[reply, _BY_TYPE])
        self.client_frame: Any = Annotated[command, _BY_TYPE]
        self.server_frame: Any = Annotated[reply | push, _BY_TYPE]

    @cached_property
    def validate_frame(self) -> Callable[[object], Any]:
        return TypeAdapter(self.client_frame).validator.validate_python

    def _make(self, generic: type[ModelT], *parameters: object, **fields: Any) -> type[ModelT]:
        base: type[ModelT] = generic[parameters]  # type: ignore[index]
        name = self.prefix + generic.__name__.removeprefix("Own")
        model = create_model(name, __base__=base, __doc__=generic.__doc__, **fields)
        # Pickle finds a class by importing its name, and these are in no module.
        copyreg.pickle(model, lambda value: (_unpickle, (self._game, name), value.__getstate__()))
        self.by_name[name] = model
        return model


_made: dict[type, ApiModels] = {}


def api_models(game: AnyGame) -> ApiModels:
    # A game that is sent to another process may arrive as a new object, so it cannot be the key.
    if (key := game.models.session) not in _made:
        _made[key] = ApiModels(game)
    return _made[key]


def _unpickle(game: AnyGame, name: str) -> Any:
    """An empty instance, for pickle to fill."""
    return object.__new__(api_models(game).by_name[name])
