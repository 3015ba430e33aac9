"""Every JSON file in schemas/."""

import json

from flipgames.contract.api_models import api_models
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.games import GAMES
from flipgames.server.app import app_for
from flipgames.server.openapi.asyncapi import build_asyncapi
from flipgames.server.openapi.components import standalone_schema
from flipgames.server.openapi.document import build_openapi
from flipgames.server.openapi.examples import RecordedExamples
from flipgames.server.openapi.sdk import build_sdk_openapi
from flipgames.service.settings import Settings
from tools.recording import record_examples
from tools.saves import named_saves
from tools.transcripts.files import transcript_files
from tools.vectors import generator_vectors


def published_files() -> dict[str, str]:
    """The text of each file, by its path."""
    app = app_for(GAMES, Settings())
    examples = record_examples(app)
    openapi = build_openapi(app, GAMES, examples)
    documents: dict[str, object] = {
        "examples.json": examples,
        "openapi.json": openapi,
        "openapi-sdk.json": build_sdk_openapi(openapi, GAMES),
        "asyncapi.json": build_asyncapi(openapi, GAMES),
        "test-mode.json": _test_mode_contract(examples),
        "generator-vectors.json": generator_vectors(GAMES),
        **_standalone_schemas(),
    }
    for game in GAMES:
        documents |= {
            f"saves/{game.id}/{name}.json": save for name, save in named_saves(game).items()
        }
    texts = {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}
    return texts | transcript_files()


def _test_mode_contract(examples: RecordedExamples) -> Json:
    document = build_openapi(app_for([], Settings(test_mode=True)), [], examples)
    document["info"] |= {"title": "flipgames test mode", "description": "Faults on purpose."}
    paths = {path: one for path, one in document["paths"].items() if path.startswith("/test/")}
    for kind in "schemas", "examples":
        parts, text = document["components"][kind], json.dumps([paths, Problem.model_json_schema()])
        document["components"][kind] = {k: v for k, v in parts.items() if f'/{k}"' in text}
    return {**document, "paths": paths, "tags": [{"name": "Test mode"}]}


def _standalone_schemas() -> dict[str, Json]:
    schemas = {"problem.schema.json": standalone_schema("Problem", Problem)}
    for game in GAMES:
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
            schemas[f"{game.id}/{name}.schema.json"] = standalone_schema(title, annotation)
    return schemas
