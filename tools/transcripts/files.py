"""The transcripts as the text of their files."""

import json

from flipgames.engine.fields import Json
from tools.transcripts import results, routes
from tools.transcripts.postman import postman_collection
from tools.transcripts.rules import gap_rules, gravity_rules
from tools.transcripts.script import GAMES, Script


def transcript_files() -> dict[str, str]:
    scripts = {f"gravity-flip/{name}": script for name, script in gravity_rules()}
    scripts |= {f"gap-flip/{name}": script for name, script in gap_rules()}
    for write in (
        routes.sessions,
        routes.first_errors,
        routes.board,
        routes.cors,
        routes.saves,
        routes.guards,
        routes.bulk,
        routes.hints,
        routes.no_hints,
        routes.api_key,
        routes.errors,
        routes.whole_campaign,
        routes.generator,
        results.progress,
        results.ranked,
        results.ranked_pars,
        results.ranked_hints,
        results.ranked_links,
        results.scorecards,
        results.contests,
        results.contests_generator,
        results.api_key_contests,
        results.links,
        results.frames,
        results.frames_with_hints,
        results.ranked_records,
        results.forbid,
    ):
        name = write.__name__.removeprefix("whole_").replace("_", "-")
        scripts |= {f"{game[0].game}/{name}": write(*game) for game in GAMES}
    files = {f"transcripts/{name}.json": _text(script) for name, script in scripts.items()}
    return files | {"postman.json": json.dumps(postman_collection(scripts), indent=1) + "\n"}


def _text(script: Script) -> str:
    """A line for each part of a step, which keeps differences between versions readable."""

    def lines(fields: Json, indent: str) -> str:
        return ",\n".join(f"{indent}{json.dumps(k)}: {json.dumps(v)}" for k, v in fields.items())

    head = lines({"format_version": 1, "about": script.about, "requires": script.requires}, "  ")
    steps = ",\n".join(f"    {{\n{lines(step, ' ' * 6)}\n    }}" for step in script.steps)
    return f'{{\n{head},\n  "steps": [\n{steps}\n  ]\n}}\n'
