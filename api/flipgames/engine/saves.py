"""A save is levels and actions, never a state, so it can hold nothing that play could not reach."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, Generic, Literal, TypeVar, cast

from pydantic import Field
from pydantic_core import from_json, to_json

from flipgames.engine.dicts import SaveDict
from flipgames.engine.fields import AS_JSON_INTEGER, MAX_LEVELS, Input, Json
from flipgames.engine.game import AnyGame, GameOutcome, Level, Run
from flipgames.engine.levels import make_pack, name_without_seed
from flipgames.engine.runs import play
from flipgames.errors.refusal import Fault, Refusal

LevelT = TypeVar("LevelT", bound=Level)

FORMAT_VERSION = 1
MAX_ACTIONS = 200_000
"""No game may let more than this stand in a run."""


class Save(Input, Generic[LevelT]):
    """A saved game: its levels and its actions. It opens on any server."""

    format: Literal["flipgames-save"]
    format_version: Annotated[int, Field(strict=True, ge=1, le=FORMAT_VERSION), AS_JSON_INTEGER]
    """The version of this layout."""
    game: str
    rules_version: int
    levels: Annotated[list[LevelT], Field(min_length=1, max_length=MAX_LEVELS)]
    actions: Annotated[list[str], Field(max_length=MAX_ACTIONS, fail_fast=True)]
    """The actions that lead from the start to the saved position, as text. None may be a no-op."""


class OwnSave(Save[LevelT], Generic[LevelT]):
    """A saved game: its levels and its actions. It opens on any server that has the same rules."""

    format_version: Annotated[int, Field(strict=True, ge=1, le=2), AS_JSON_INTEGER]
    """The version of this layout."""
    digest: Annotated[str, Field(max_length=64)] | None = None
    """From version 2, which position these actions lead to. It is ignored if they are edited."""


def write_save(game: AnyGame, run: Run) -> SaveDict:
    save: SaveDict = {
        "format": "flipgames-save",
        "format_version": FORMAT_VERSION,
        "game": game.id,
        "rules_version": game.rules_version,
        "levels": from_json(run.pack.source),
        "actions": list(run.history),
    }
    if position := game.digest(run):
        digest = _mark_of(save["actions"]) + position
        return cast(SaveDict, save | {"format_version": 2, "digest": digest})
    return save


def write_reached(game: AnyGame, run: Run) -> SaveDict:
    """A save that has only the levels which the run has reached, and not the seed of any."""
    save, levels = write_save(game, run), from_json(run.pack.source)[: run.level]
    for level in levels:
        if name := level.get("name"):
            level["name"] = name_without_seed(name)
    if run.status == "solved":
        # In this save the level is the last, which gives its win another status and digest.
        cast(Json, save).pop("digest", None)
    save["levels"] = levels
    return save


def restore(game: AnyGame, save: Save[Level]) -> Run:
    start = game.start(make_pack(game, save.levels))
    run, outcomes, _ = play(game, start, save.actions)
    check_replay(game, save, run, outcomes)
    return run


def _mark_of(actions: Iterable[str]) -> str:
    """The start of a digest, which shows whether the actions have been edited."""
    return sha256(to_json([*actions])).hexdigest()[:8]


def check_replay(
    game: AnyGame, save: Save[Level], run: Run, outcomes: Iterable[GameOutcome]
) -> None:
    if isinstance(save, OwnSave) and save.digest:
        mark = _mark_of(save.actions)
        is_unedited = save.digest.startswith(mark)
        if is_unedited and not game.has_digest(run, save.digest.removeprefix(mark)):
            cause = (
                f"The save's actions now lead to another position, so {game.title}'s rules have "
                "changed. Open it where the old rules run, or remove its digest to play it here."
            )
            raise Refusal("invalid_save", cause, [Fault(("save", "digest"), cause)])
    for index, outcome in enumerate(outcomes):
        if not game.outcomes[outcome]:
            cause = f"Action {index + 1} of the save would change nothing ({outcome})."
            raise Refusal(
                "invalid_save",
                f"{cause} Remove it, or use the save as the server gave it.",
                [Fault(("save", "actions", index), cause)],
            )
