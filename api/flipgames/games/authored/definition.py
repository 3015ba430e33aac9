"""Checking what an author has declared, before any of it is served."""

import re
from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from typing import Any, get_args, get_origin, get_type_hints

from flipgames.engine.fields import MAX_LEVELS
from flipgames.engine.puzzle import Level, Puzzle, State


def overrides(puzzle: Puzzle[Any, Any], method: str) -> bool:
    return getattr(type(puzzle), method) is not getattr(Puzzle, method)


def takes_random(method: Callable[..., object]) -> bool:
    return [*signature(method).parameters][-1:] == ["random"]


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


def _is_optional(one: Parameter) -> bool:
    return one.default is not one.empty or one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)


def check_definition(puzzle: Puzzle[Any, Any]) -> None:
    def require(condition: object, rule: str) -> None:
        if not condition:
            raise ValueError(rule)

    for name in "id", "title", "rules", "actions", "campaign":
        require(getattr(puzzle, name, None), f"it has no {name}")
    is_id = re.fullmatch("(?=.{1,40}$)[a-z0-9]+(-[a-z0-9]+)*", puzzle.id)
    require(is_id, "its id must be up to 40 small letters, digits and hyphens")
    version = puzzle.rules_version
    require(type(version) is int and version >= 1, "its rules_version must be an integer from 1")
    require(len(puzzle.campaign) <= MAX_LEVELS, f"its campaign may have {MAX_LEVELS} levels")
    require(overrides(puzzle, "words") or overrides(puzzle, "cells"), "it needs words or cells")
    require(len(signature(puzzle.solve).parameters) == 2, "solve takes a state and a budget")
    require(isinstance(puzzle.keys, Mapping), "its keys must map names of keys to actions")
    for method, usual in ("start", 1), ("step", 2):
        extra = [*signature(getattr(puzzle, method)).parameters.values()][usual:]
        is_known = all(one.name == "random" or _is_optional(one) for one in extra)
        require(is_known, f"its {method} has a parameter that only chance can fill; name it random")
    is_solvable = not (takes_random(puzzle.step) and overrides(puzzle, "solve"))
    require(is_solvable, "its step has chance, so no solve can know the way")
