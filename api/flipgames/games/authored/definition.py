"""Checking what an author has declared, before any of it is served."""

import re
from collections.abc import Mapping
from inspect import signature
from typing import Any, get_args, get_origin, get_type_hints

from flipgames.engine.fields import MAX_LEVELS
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.games.authored.rules import MAX_ACTION_LENGTH, NEXT_LEVEL, UNDO

_MAX_ACTIONS = 4096


def overrides(puzzle: Puzzle[Any, Any], method: str) -> bool:
    return getattr(type(puzzle), method) is not getattr(Puzzle, method)


def declared_models(kind: type[Puzzle[Any, Any]]) -> tuple[type[Level], type[State]]:
    for base in (base for owner in kind.__mro__ for base in vars(owner).get("__orig_bases__", ())):
        match get_origin(base), get_args(base):
            case type(), (type() as level, type() as state):
                if issubclass(level, Level) and issubclass(state, State):
                    return level, state
    raise TypeError("it must subclass Puzzle[YourLevel, YourState], with a Level and a State")


def view_model(puzzle: Puzzle[Any, Any]) -> type[State] | None:
    if not overrides(puzzle, "view"):
        return None
    model = get_type_hints(puzzle.view).get("return")
    if not (isinstance(model, type) and issubclass(model, State)) or model is State:
        raise TypeError("view needs a return annotation that names a State of its own")
    return model


def check_definition(puzzle: Puzzle[Any, Any]) -> None:
    def require(condition: object, rule: str) -> None:
        if not condition:
            raise ValueError(rule)

    for name in "id", "title", "rules", "actions", "campaign":
        require(getattr(puzzle, name, None), f"it has no {name}")
    is_id = re.fullmatch("(?=.{1,40}$)[a-z][a-z0-9]*(-[a-z0-9]+)*", puzzle.id)
    require(is_id, "its id must be up to 40 small letters, digits and hyphens")
    version = puzzle.rules_version
    require(type(version) is int and version >= 1, "its rules_version must be an integer from 1")
    require(len(puzzle.campaign) <= MAX_LEVELS, f"its campaign may have {MAX_LEVELS} levels")
    require(len(puzzle.actions) <= _MAX_ACTIONS, f"it may have {_MAX_ACTIONS:,} actions")
    require(overrides(puzzle, "words") or overrides(puzzle, "cells"), "it needs words or cells")
    require(len(signature(puzzle.solve).parameters) == 2, "solve takes a state and a budget")
    require(isinstance(puzzle.keys, Mapping), "its keys must map names of keys to actions")
    for key, action in puzzle.keys.items():
        is_known = action in (*puzzle.actions, UNDO, NEXT_LEVEL)
        require(is_known, f"its key {key} plays {action!r}, which is not in actions")
    taken = {UNDO, NEXT_LEVEL}
    for action in puzzle.actions:
        require(
            re.fullmatch(r"[A-Za-z0-9,+>-]+( [A-Za-z0-9,+>-]+)*", action)
            and len(action) <= MAX_ACTION_LENGTH,
            f"its action {action!r} must be up to {MAX_ACTION_LENGTH} letters, digits, single "
            "spaces and the signs , + - >",
        )
        require(action.lower() not in taken, f"its action {action!r} is reserved or listed twice")
        taken.add(action.lower())
