"""A game's checks, from its code or from the files of its contract."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from pydantic import BaseModel, ValidationError

from flipgames.conformance.checks import Check
from flipgames.conformance.probes import probes, walks
from flipgames.conformance.probes.playground import Playground, playground_of
from flipgames.conformance.profiles import profile_of_check
from flipgames.conformance.sample import public_levels, sample_of, with_fixed_chance
from flipgames.conformance.scripts import COMMON_SCRIPTS, OWN_GAME_SCRIPTS, scripts_of, text_of
from flipgames.conformance.subject import NotChecked
from flipgames.conformance.transcripts.format import Transcript
from flipgames.conformance.transcripts.playing import check_of, transcripts_in
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Level
from flipgames.errors.fatal import FileError
from flipgames.files.shipped import shipped

KIT_FILE = "conformance.json"
_NO_LEVEL = "its levels are secret, so give the game a generate or an example level"


class Kit(BaseModel):
    """What a contract's files hold for the checks, beside the transcripts."""

    game: str
    playground: Playground | None = None
    gaps: dict[str, str] = {}
    """By the name of a check, why it cannot be made."""
    has_a_win: bool = True
    """Whether any transcript wins a level."""


def kit_files(game: AnyGame) -> tuple[Kit, dict[str, str]]:
    """The kit, and by their paths the files of it and of its transcripts. They hold no secret."""
    kit, transcripts = _kit_of(game, () if game.is_built_in else public_levels(game))
    files = {f"transcripts/{name}.json": text for name, text in transcripts.items()}
    return kit, files | {KIT_FILE: kit.model_dump_json(indent=2) + "\n"}


def checks_of(game: AnyGame, has_key: bool, seed: int) -> list[Check]:
    """Nothing of these is written down, so they may use a secret campaign."""
    levels: Sequence[Level] = ()
    if not game.is_built_in:
        levels = public_levels(game) or with_fixed_chance(game, game.campaign)
    kit, transcripts = _kit_of(game, levels)
    checks = [
        check_of(name, Transcript.model_validate_json(text), Path(name))
        for name, text in transcripts.items()
    ]
    if kit.playground:
        checks += walks(game, kit.playground.model_copy(update={"has_key": has_key}), seed)
    return _completed(checks, kit, has_key)


def checks_in(folder: Path, has_key: bool) -> tuple[Kit, list[Check]]:
    try:
        kit = Kit.model_validate(_read_json(folder / KIT_FILE))
    except ValidationError:
        raise FileError(folder / KIT_FILE, "This is not as flipgames contract writes it.") from None
    transcripts = folder / "transcripts"
    return kit, _completed(
        transcripts_in(transcripts) if transcripts.is_dir() else [], kit, has_key
    )


def openapi_in(folder: Path) -> Json:
    document = _read_json(folder / "openapi.json")
    if not (isinstance(document, dict) and document.keys() >= {"paths", "components"}):
        raise FileError(folder / "openapi.json", "This is not an OpenAPI document.")
    return document


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        raise FileError(
            path, "It is missing. Write it with flipgames contract GAME --out."
        ) from None
    except ValueError as error:
        raise FileError(path, f"This is not valid JSON: {error}.") from None


def _kit_of(game: AnyGame, levels: Sequence[Level]) -> tuple[Kit, dict[str, str]]:
    if game.is_built_in:
        files = sorted((shipped("schemas") / "transcripts" / game.id).glob("*.json"))
        texts = {f"{game.id}/{file.stem}": file.read_text("utf-8") for file in files}
        return Kit(game=game.id, playground=playground_of(game)), texts
    kit, texts = Kit(game=game.id), {}
    try:
        if not levels:
            raise NotChecked(_NO_LEVEL)
        sample = sample_of(game, levels)
        kit.has_a_win = bool(sample.known_ending and sample.known_ending.is_won)
        for name, script in scripts_of(sample, COMMON_SCRIPTS + OWN_GAME_SCRIPTS):
            if isinstance(script, NotChecked):
                kit.gaps[name] = str(script)
            else:
                texts[f"{game.id}/{name}"] = text_of(script)
        kit.playground = playground_of(game, sample)
    except NotChecked as reason:
        kit.gaps["retries-and-streams" if texts else "rules-and-all-else"] = str(reason)
    return kit, texts


def _completed(checks: list[Check], kit: Kit, has_key: bool) -> list[Check]:
    if kit.playground:
        checks += probes(kit.playground.model_copy(update={"has_key": has_key}))
    checks += _gaps_in(kit)
    return [one._replace(profile=profile_of_check(one.name)) for one in checks]


def _gaps_in(kit: Kit) -> Iterator[Check]:
    def say_why(reason: str, _: object) -> NoReturn:
        raise NotChecked(reason)

    return (
        Check(f"{kit.game}/{name}", partial(say_why, reason)) for name, reason in kit.gaps.items()
    )
