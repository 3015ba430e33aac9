"""Level and save files as people save them.

Encoding, line ends, letter case and stray spaces make no difference. Anything that could be read
in two ways is refused.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from flipgames.contract.api_models import api_models
from flipgames.contract.reading import MAX_BODY_BYTES, decode, parse, refusal_of
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.saves import Save
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Fault, Refusal
from flipgames.errors.validation import faults_in
from flipgames.files.shipped import shipped


def read_levels(path: Path, games: Sequence[AnyGame]) -> tuple[AnyGame, list[Level]]:
    """The levels in a file, and which of `games` they belong to."""
    document = _read(path)
    if document.get("format") == "flipgames-save":
        raise FileError(path, "This is a save, not a level file.")
    version = document.get("format_version")
    if isinstance(version, int) and version > 1:
        raise FileError(path, "Its format_version is newer than this release. Upgrade flipgames.")
    game = max(games, key=lambda game: _count_known_fields(game, document))
    try:
        return game, api_models(game).level_file.model_validate(document).levels
    except ValidationError as error:
        raise FileError(path, *map(_in_words, faults_in(document, error.errors()))) from None


def read_save(path: Path, game: AnyGame) -> Save[Level]:
    body = {"save": _read(path)}
    try:
        save: Save[Level] = api_models(game).load_request.model_validate(body).save
    except ValidationError as error:
        refusal = refusal_of(body, error.errors())
        if refusal.code == "unsupported_save_version":
            raise FileError(path, "This save's version is unknown. Upgrade flipgames.") from None
        inside = [Fault(fault.path[1:], fault.detail) for fault in refusal.faults]
        raise FileError(path, *map(_in_words, inside)) from None
    return save


def read_campaigns(games: Sequence[AnyGame], folder: Path | None) -> dict[str, list[Level]]:
    """Each game's levels: from its file in `folder` if there is one, or else the shipped ones."""
    own = {} if folder is None else _level_files(folder, games)
    return {
        game.id: read_levels(own.get(game.id, shipped("levels") / f"{game.id}.json"), [game])[1]
        for game in games
    }


def _level_files(folder: Path, games: Sequence[AnyGame]) -> dict[str, Path]:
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
    def tidy(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for spelling, value in pairs:
            key = spelling.strip().lower()
            if key in fields:
                raise FileError(path, f"The field {key[:40]!a} appears twice. Keep one.")
            is_word = key in ("format", "game") and isinstance(value, str)
            fields[key] = value.strip().lower() if is_word else value
        return fields

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BODY_BYTES * 4 + 1)  # UTF-32 takes four bytes a letter.
        if len(data) > MAX_BODY_BYTES * 4:
            raise FileError(path, "This is too large to be a level or save file.")
        text = decode(data)
        parse(text)  # This is as strict as the server, and its errors name the line.
    except OSError as error:
        raise FileError(path, f"{error.strerror}.") from None
    except Refusal as refusal:
        raise FileError(path, refusal.detail) from None
    document = json.loads(text, object_pairs_hook=tidy)
    if not isinstance(document, dict):
        raise FileError(path, 'Expected a JSON object, such as {"levels": [...]}.')
    return document


def _count_known_fields(game: AnyGame, document: dict[str, Any]) -> int:
    """How many of the first level's fields this game knows."""
    match document:
        case {"levels": [dict(first), *_]}:
            return len(first.keys() & game.models.level.model_fields.keys())
    return 0


def _in_words(fault: Fault) -> str:
    """`level 2, goal row 3: ...`, counted from 1 as people count."""
    words: list[str] = []
    for part in fault.path:
        if isinstance(part, str):
            words.append(part)
        elif words[-1].endswith("s"):
            words[-1] = f"{words[-1][:-1]} {part + 1}"
        else:
            words[-1] += f" row {part + 1}"
    return f"{', '.join(words)}: {fault.detail}" if words else fault.detail
