"""Level and save files as people save them.

Encoding, line ends, letter case and stray spaces make no difference. Anything that could be read
in two ways is refused.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails, to_json

from flipgames.contract.api_models import api_models
from flipgames.contract.reading import decode, parse, refusal_of
from flipgames.engine.fields import MAX_LEVELS, tidy_word
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.saves import Save
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Fault, Refusal
from flipgames.errors.validation import faults_in
from flipgames.files.shipped import shipped
from flipgames.files.writing import write_whole

_MAX_BYTES = 256 * 1024 * 1024
"""This holds the most levels, even if they are large and indented."""


def read_levels(path: Path, games: Sequence[AnyGame]) -> tuple[AnyGame, list[Level]]:
    """The levels in a file, and which of `games` they belong to."""
    document = _read(path)
    if document.get("format") == "flipgames-save":
        raise FileError(path, "This is a save, not a level file.")
    version = document.get("format_version")
    if isinstance(version, int) and version > 1:
        raise FileError(path, "Its format_version is newer than this release. Upgrade flipgames.")
    fitting, failures = [], []
    for game in games:
        try:
            fitting.append(
                (game, api_models(game).local_level_file.model_validate(document).levels)
            )
        except ValidationError as error:
            failures.append(error.errors())
    if len(fitting) > 1:
        names = " and ".join(game.id for game, _ in fitting)
        raise FileError(path, f"These levels fit {names}. Name the game with --game.")
    if not fitting:
        faults = faults_in(document, min(failures, key=_count_wrong_fields))
        raise FileError(path, *(_in_words(fault, document) for fault in faults))
    return fitting[0]


def update_levels(path: Path, fields: Mapping[int, Mapping[str, object]]) -> None:
    """Set these fields of the levels at these indexes, and keep all else that the file says."""
    document = _read(path)
    for index, found in fields.items():
        document["levels"][index].update(found)
    write_whole(path, [json.dumps(document, indent=2, ensure_ascii=False).encode(), b"\n"])


def read_session_levels(path: Path, game: AnyGame) -> list[Level]:
    levels = read_levels(path, [game])[1]
    if len(levels) > MAX_LEVELS:
        raise FileError(
            path, f"A session has at most {MAX_LEVELS} levels, and this has {len(levels)}."
        )
    return levels


def read_save(path: Path, game: AnyGame) -> Save[Level]:
    body = {"save": _read(path)}
    try:
        save: Save[Level] = api_models(game).load_request.model_validate(body).save
    except ValidationError as error:
        refusal = refusal_of(body, error.errors())
        if refusal.code == "unsupported_save_version":
            raise FileError(path, "This save's version is unknown. Upgrade flipgames.") from None
        inside = [Fault(fault.path[1:], fault.detail) for fault in refusal.faults]
        raise FileError(path, *(_in_words(fault, body["save"]) for fault in inside)) from None
    return save


def campaign_of(game: AnyGame) -> list[Level]:
    return [*game.campaign] or read_levels(shipped("levels") / f"{game.id}.json", [game])[1]


def campaign_files(folder: Path, games: Sequence[AnyGame]) -> dict[str, Path]:
    """The files in a folder that replace games' campaigns, by the game's id."""
    if not folder.is_dir():
        raise FileError(folder, "This is not a folder.")
    names = {f"{game.id}.json": game.id for game in games}
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        game_id = names.get(path.name.strip().lower())
        if game_id and found.setdefault(game_id, path) != path:
            raise FileError(path, f"{found[game_id].name} is for the same game. Remove one.")
    if not found:
        raise FileError(folder, f"It holds no level file; name one {' or '.join(names)}.")
    return found


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise FileError(path, "This is too large to be a level or save file.")
        document = _tidied(data)
    except OSError as error:
        raise FileError(path, f"{error.strerror}.") from None
    except Refusal as refusal:
        raise FileError(path, refusal.detail) from None
    if not isinstance(document, dict):
        raise FileError(path, 'Expected a JSON object, such as {"levels": [...]}.')
    return document


def tidy_file(data: bytes) -> bytes:
    """A file's JSON as the API takes it."""
    return to_json(_tidied(data))


def _tidied(data: bytes) -> Any:
    parse(text := decode(data))  # This is as strict as the server, and its errors name the line.
    document = _with_tidy_keys(json.loads(text, object_pairs_hook=_each_once))
    if not isinstance(document, dict):
        return document
    for key in document.keys() & {"title", "author"}:
        document[key] = document[key].strip() if isinstance(document[key], str) else document[key]
    if isinstance(document.get("levels"), list):
        document["levels"] = list(map(_with_tidy_keys, document["levels"]))
    return document | {
        key: tidy_word(document[key]) for key in document.keys() & {"format", "game"}
    }


def _with_tidy_keys(value: Any) -> Any:
    """Only for the file and its levels. Deeper keys may be a game's data, whose case counts."""
    if not isinstance(value, dict):
        return value
    return _each_once((key.strip().lower(), field) for key, field in value.items())


def _each_once(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise Refusal("malformed_json", f"The field {key[:40]!a} appears twice. Keep one.")
        fields[key] = value
    return fields


def _count_wrong_fields(errors: Sequence[ErrorDetails]) -> int:
    """The game for which this is lowest is the one that a faulty file was most likely meant for."""
    return sum(error["type"] == "extra_forbidden" for error in errors)


def _in_words(fault: Fault, value: Any) -> str:
    """`level 2, goal row 3: ...`, counted from 1 as people count."""
    words: list[str] = []
    for part in fault.path:
        try:
            value = value[part]
        except (LookupError, TypeError):
            value = None
        if isinstance(part, str):
            words.append(part)
        elif words[-1].endswith("s"):
            words[-1] = f"{words[-1][:-1]} {part + 1}"
        else:
            words[-1] += f" {'row' if isinstance(value, str | list) else 'item'} {part + 1}"
    return f"{', '.join(words)}: {fault.detail}" if words else fault.detail
