"""A save is levels and actions, never a state, so it can hold nothing that play could not reach."""

from collections.abc import Iterable
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field
from pydantic_core import from_json

from flipgames.engine.dicts import SaveDict
from flipgames.engine.fields import AS_JSON_INTEGER, MAX_LEVELS, Input
from flipgames.engine.game import AnyGame, GameOutcome, Level, Run
from flipgames.engine.pack import Pack
from flipgames.engine.runs import play
from flipgames.errors.refusal import Fault, Refusal

LevelT = TypeVar("LevelT", bound=Level)

FORMAT_VERSION = 1
MAX_ACTIONS = 200_000
"""No game may let more than this stand in a run."""


class Save(Input, Generic[LevelT]):
    """A whole run. It opens on any server, whatever that server's campaign is."""

    format: Literal["flipgames-save"]
    format_version: Annotated[int, Field(strict=True, ge=1, le=FORMAT_VERSION), AS_JSON_INTEGER]
    """The version of this layout."""
    game: str
    rules_version: int
    levels: Annotated[list[LevelT], Field(min_length=1, max_length=MAX_LEVELS)]
    actions: Annotated[list[str], Field(max_length=MAX_ACTIONS, fail_fast=True)]
    """The actions that still stand, as text. Each must change the run."""


def write_save(game: AnyGame, run: Run) -> SaveDict:
    return {
        "format": "flipgames-save",
        "format_version": FORMAT_VERSION,
        "game": game.id,
        "rules_version": game.rules_version,
        "levels": from_json(run.pack.source),
        "actions": list(run.history),
    }


def restore(game: AnyGame, pack: Pack[object], actions: Iterable[str]) -> Run:
    run, outcomes, _ = play(game, game.start(pack), actions)
    check_saved_outcomes(game, outcomes)
    return run


def check_saved_outcomes(game: AnyGame, outcomes: Iterable[GameOutcome]) -> None:
    for index, outcome in enumerate(outcomes):
        if not game.outcomes[outcome]:
            cause = f"Action {index + 1} of the save would change nothing ({outcome})."
            raise Refusal(
                "invalid_save",
                f"{cause} Remove it, or use the save as the server gave it.",
                [Fault(("save", "actions", index), cause)],
            )
