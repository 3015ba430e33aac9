"""The contract of some games as files. `schemas/` and `flipgames contract` both come from here."""

import json
from collections.abc import Mapping, Sequence

from fastapi import FastAPI

from flipgames.contract.api_models import api_models
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.asyncapi import build_asyncapi
from flipgames.server.openapi.components import standalone_schema
from flipgames.server.openapi.document import build_openapi
from flipgames.server.openapi.examples import RecordedExamples
from flipgames.server.openapi.sdk import build_sdk_openapi


def documents_of(
    app: FastAPI, games: Sequence[AnyGame], examples: RecordedExamples
) -> dict[str, Json]:
    """By the path of each one's file."""
    openapi = build_openapi(app, games, examples)
    documents = {
        "openapi.json": openapi,
        "openapi-sdk.json": build_sdk_openapi(openapi, games),
        "asyncapi.json": build_asyncapi(openapi, games),
        "problem.schema.json": standalone_schema("Problem", Problem),
    }
    for game in games:
        models = api_models(game)
        annotations = {
            "state": game.models.state,
            "action": game.models.action,
            "session": models.session,
            "result": models.result,
            "level-file": models.level_file,
            "save": models.save,
            "client-frame": models.client_frame,
            "server-frame": models.server_frame,
        }
        for name, annotation in annotations.items():
            title = models.prefix + name.title().replace("-", "")
            documents[f"{game.id}/{name}.schema.json"] = standalone_schema(title, annotation)
    return documents


def as_texts(documents: Mapping[str, object]) -> dict[str, str]:
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}
