"""The built-in games' transcripts as the text of their files."""

import json

from flipgames.conformance.scripts import COMMON_SCRIPTS, scripts_of, text_of
from flipgames.conformance.subject import NotChecked
from tools.transcripts.postman import postman_collection
from tools.transcripts.rules import gap_rules, gravity_rules, hints, ranked_pars
from tools.transcripts.samples import GAP, GRAVITY


def transcript_files() -> dict[str, str]:
    scripts = {f"gravity-flip/{name}": script for name, script in gravity_rules()}
    scripts |= {f"gap-flip/{name}": script for name, script in gap_rules()}
    for sample in GRAVITY, GAP:
        for name, script in scripts_of(sample, (*COMMON_SCRIPTS, hints, ranked_pars)):
            if isinstance(script, NotChecked):
                raise script
            scripts[f"{sample.game.id}/{name}"] = script
    files = {f"transcripts/{name}.json": text_of(script) for name, script in scripts.items()}
    return files | {"postman.json": json.dumps(postman_collection(scripts), indent=1) + "\n"}
