"""Transcripts as checks."""

import json
import re
from functools import partial
from pathlib import Path

import httpx

from flipgames.conformance.checks import Check
from flipgames.conformance.subject import Failure, Subject, expect, parts_of
from flipgames.conformance.transcripts.format import Step, Transcript, read_transcript
from flipgames.conformance.transcripts.matching import Variables, fill, look_up
from flipgames.errors.fatal import FileError


def transcripts_in(folder: Path) -> list[Check]:
    checks = []
    for path in sorted(folder.rglob("*.[jJ][sS][oO][nN]")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        checks.append(check_of(name, read_transcript(path), path))
    if not checks:
        raise FileError(folder, "This is not a folder with a .json file in it.")
    return checks


def check_of(name: str, transcript: Transcript, path: Path) -> Check:
    return Check(name, partial(_play, path, transcript), transcript.requires)


def _play(path: Path, transcript: Transcript, subject: Subject) -> None:
    variables = Variables()
    for number, step in enumerate(transcript.steps, start=1):
        where = f"step {number} ({step.about}): {step.request.method} {step.request.path}"
        try:
            _play_step(subject, where, step, variables)
        except KeyError as error:
            raise FileError(
                path, f"{where}: {error} is not a kept name or a known $type."
            ) from None
        except (re.error, httpx.InvalidURL, TypeError, UnicodeError) as error:
            raise FileError(path, f"{where}: {error}.") from None


def _play_step(subject: Subject, where: str, step: Step, variables: Variables) -> None:
    request, body = step.request, None
    if "document" in request.model_fields_set:
        body = json.dumps(fill(request.document, variables)).encode()
    elif request.text is not None:
        body = str(fill(request.text, variables)).encode()
    path, headers = fill([request.path, request.headers], variables)
    answer = parts_of(subject.send(where, request.method, path, body, headers))
    for name, pointer in step.keep.items():
        try:
            variables[name] = look_up(answer, pointer)
        except (LookupError, TypeError, ValueError):
            detail = f"{pointer}: is missing from this HTTP {answer['status']} answer"
            raise Failure(f"{where}\n{detail}") from None
    expect(where, fill(step.expect, variables), answer, "")
