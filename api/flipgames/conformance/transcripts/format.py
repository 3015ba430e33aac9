"""A transcript file."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from flipgames.contract.reading import explain, parse
from flipgames.engine.fields import Json
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Refusal
from flipgames.errors.validation import faults_in


class _Part(BaseModel):
    # A misspelt field would make a step that checks less than its author thinks.
    model_config = ConfigDict(frozen=True, extra="forbid")


class Request(_Part):
    method: str
    path: str
    headers: dict[str, str | None] = {}
    document: Any = Field(default=None, alias="json")
    text: str | Json | None = None


class Step(_Part):
    about: str = ""
    request: Request
    expect: dict[Literal["status", "headers", "text", "json"], Any]
    keep: dict[str, str] = {}


class Transcript(_Part):
    format_version: Literal[1]
    about: str = ""
    requires: list[Literal["hints", "no hints", "an API key", "no API key"]] = []
    steps: list[Step] = Field(min_length=1)


def read_transcript(path: Path) -> Transcript:
    try:
        document = parse(path.read_bytes())
        return Transcript.model_validate(document)
    except Refusal as refusal:
        raise FileError(path, refusal.detail) from None
    except ValidationError as error:
        raise FileError(path, *map(explain, faults_in(document, error.errors()))) from None
