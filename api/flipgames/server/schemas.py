"""The files in schemas/, generated from the models. `make schemas` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from flipgames.contract.api_models import api_models
from flipgames.contract.problems import Problem
from flipgames.games import GAMES
from flipgames.server.app import create_app


def schema_files() -> dict[str, str]:
    """The text of each file, by its path."""
    documents = {
        "openapi.json": create_app().openapi(),
        "problem.schema.json": _json_schema("Problem", Problem),
    }
    for game in GAMES:
        models = api_models(game)
        shapes = {
            "state": game.models.state,
            "action": game.models.action,
            "session": models.session,
            "result": models.result,
            "level-file": models.level_file,
            "save": models.save,
            "client-frame": models.client_frame,
            "server-frame": models.server_frame,
        }
        for name, shape in shapes.items():
            title = models.prefix + name.title().replace("-", "")
            documents[f"{game.id}/{name}.schema.json"] = _json_schema(title, shape)
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


def _json_schema(title: str, shape: Any) -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **TypeAdapter(shape).json_schema(), "title": title}


if __name__ == "__main__":
    for name, text in schema_files().items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
