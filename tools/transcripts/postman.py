"""The transcripts as a Postman collection: a folder for each, which carries its ids along."""

import json
from collections.abc import Mapping
from pathlib import Path

from flipgames.conformance.scripts.script import Script
from flipgames.engine.fields import Json

_ABOUT = (
    "Run a folder from its top against a flipgames server with default settings. Each request's "
    "own script holds what it expects, in the form of docs/testing/conformance.md."
)


def postman_collection(scripts: Mapping[str, Script]) -> Json:
    games: dict[str, list[Json]] = {}
    for name, script in sorted(scripts.items()):
        if set(script.requires) <= {"hints", "no API key"}:
            game, _, title = name.partition("/")
            steps = [_item(step, is_first=not at) for at, step in enumerate(script.steps)]
            folder = {"name": title, "description": script.about, "item": steps}
            games.setdefault(game, []).append(folder)
    return {
        "info": {
            "name": "flipgames",
            "description": _ABOUT,
            "schema": "https://schema.getpostman.com/json/collection/v2.1.0/collection.json",
        },
        "variable": [{"key": "baseUrl", "value": "http://127.0.0.1:8000"}],
        "event": [_script("test", Path(__file__).with_name("postman-test.js").read_text())],
        "item": [{"name": game, "item": folders} for game, folders in games.items()],
    }


def _item(step: Json, is_first: bool) -> Json:
    sent, wanted = step["request"], {"expect": step["expect"], "keep": step.get("keep", {})}
    lines = [f'pm.variables.set("step", {json.dumps(wanted)});']
    if is_first:
        lines.append('pm.collectionVariables.set("uuid", pm.variables.replaceIn("{{$guid}}"));')
    request: Json = {"method": sent["method"], "url": "{{baseUrl}}" + sent["path"]}
    headers = sent.get("headers", {})
    if "json" in sent or "text" in sent:
        headers = {"content-type": "application/json", **headers}
        raw = _with_variables(sent["json"] if "json" in sent else sent["text"], lines)
        request["body"] = {"mode": "raw", "raw": json.dumps(raw) if "json" in sent else raw}
        request["body"]["raw"] = request["body"]["raw"].replace('"{{repeated}}"', "{{repeated}}")
    request["header"] = [{"key": key, "value": value} for key, value in headers.items() if value]
    event = _script("prerequest", "\n".join(lines))
    return {"name": step["about"], "event": [event], "request": request}


def _with_variables(body: object, lines: list[str]) -> object:
    """A part that is repeated would swell the file, so a line of script makes it."""
    match body:
        case {"$repeat": int(times), "of": part}:
            value = f"{json.dumps(part)}.repeat({times})"
            if isinstance(part, list):
                value = f"JSON.stringify(Array({times}).fill({json.dumps(part)}).flat())"
            lines.append(f'pm.variables.set("repeated", {value});')
            return "{{repeated}}"
        case dict():
            return {key: _with_variables(value, lines) for key, value in body.items()}
    return body


def _script(moment: str, code: str) -> Json:
    return {"listen": moment, "script": {"type": "text/javascript", "exec": code.splitlines()}}
