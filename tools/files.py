"""Every JSON file in schemas/."""

import json

from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.games import GAMES
from flipgames.server.app import app_for
from flipgames.server.openapi.document import build_openapi
from flipgames.server.openapi.examples import RecordedExamples
from flipgames.server.openapi.files import as_texts, documents_of
from flipgames.service.settings import Settings
from tools.recording import record_examples
from tools.saves import named_saves
from tools.transcripts.files import transcript_files
from tools.vectors import generator_vectors


def published_files() -> dict[str, str]:
    """The text of each file, by its path."""
    app = app_for(GAMES, Settings())
    examples = record_examples(app)
    documents: dict[str, object] = {
        **documents_of(app, GAMES, examples),
        "examples.json": examples,
        "test-mode.json": _test_mode_contract(examples),
        "generator-vectors.json": generator_vectors(GAMES),
    }
    for game in GAMES:
        documents |= {
            f"saves/{game.id}/{name}.json": save for name, save in named_saves(game).items()
        }
    return as_texts(documents) | transcript_files()


def _test_mode_contract(examples: RecordedExamples) -> Json:
    document = build_openapi(app_for([], Settings(test_mode=True)), [], examples)
    document["info"] |= {"title": "flipgames test mode", "description": "Faults on purpose."}
    paths = {path: one for path, one in document["paths"].items() if path.startswith("/test/")}
    for kind in "schemas", "examples":
        parts, text = document["components"][kind], json.dumps([paths, Problem.model_json_schema()])
        document["components"][kind] = {k: v for k, v in parts.items() if f'/{k}"' in text}
    return {**document, "paths": paths, "tags": [{"name": "Test mode"}]}
