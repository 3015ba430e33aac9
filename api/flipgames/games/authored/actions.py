"""The two ways to declare a game's actions: a list of texts, or `Action` classes.

Inside the server an action is always text. These turn it into what the author's code and clients
see, and back.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, cast, get_args

from pydantic_core import to_jsonable_python

from flipgames.engine.actions import Action, Partial, type_of
from flipgames.engine.fields import Json, invalid
from flipgames.engine.puzzle import Puzzle
from flipgames.games.authored.notation import Notation

UNDO, NEXT_LEVEL = "undo", "next-level"
COMMANDS = UNDO, NEXT_LEVEL

MAX_LISTED_LENGTH = 32
MAX_TYPED_BYTES = 1_000
_MAX_LISTED = 4096
_REMEMBERED = 8192


class Listed:
    def __init__(self, actions: Sequence[str]) -> None:
        if len(actions) > _MAX_LISTED:
            raise ValueError(f"it may list {_MAX_LISTED:,} actions; for more, use an Action class")
        self.all = tuple(actions)
        self.spellings = {one: one for one in COMMANDS}
        for action in actions:
            is_plain = re.fullmatch(r"[A-Za-z0-9,+>-]+( [A-Za-z0-9,+>-]+)*", action)
            if not is_plain or len(action) > MAX_LISTED_LENGTH:
                raise ValueError(
                    f"its action {action!r} must be up to {MAX_LISTED_LENGTH} letters, digits, "
                    "single spaces and the signs , + - >"
                )
            if action.lower() in self.spellings:
                raise ValueError(f"its action {action!r} is reserved or listed twice")
            self.spellings[action.lower()] = action
        self._places = {action: place for place, action in enumerate(actions)}

    def read(self, value: object) -> str | None:
        if not isinstance(value, str):
            return None
        return self.spellings.get(" ".join(value.lower().split(maxsplit=MAX_LISTED_LENGTH)))

    def for_author(self, action: str) -> object:
        return action

    def in_order(self, given: Iterable[Any]) -> list[str]:
        """The author's legal actions, in the order of `actions` even if they came as a set."""
        legal = set(given)
        if unlisted := legal - self._places.keys():
            raise ValueError(f"legal_actions gave {unlisted.pop()!r}, which is not in actions")
        return sorted(legal, key=self._places.__getitem__)

    def publish(self, action: Any) -> object:
        return action


class Typed:
    def __init__(self, kinds: Sequence[type[Action]]) -> None:
        self.notations = {type_of(kind): Notation(kind) for kind in kinds}
        for kind in kinds:
            name = type_of(kind)
            if not re.fullmatch("[a-z][a-z0-9-]*", name):
                raise ValueError(f"its action {kind.__name__} needs a name of ASCII letters")
            if name in COMMANDS or self.notations[name].kind is not kind:
                raise ValueError(f"its action {kind.__name__} has the type {name}, which is taken")
            if "type" in self.notations[name].fields:
                raise ValueError(f"its action {kind.__name__} has a field type, which is reserved")
        self._read_text = lru_cache(_REMEMBERED)(self._text_for)
        self.for_author = lru_cache(_REMEMBERED)(self._action_in)
        self._published = lru_cache(_REMEMBERED)(self._object_for)

    def read(self, value: object) -> str | None:
        if isinstance(value, str):
            return self._read_text(value) if len(value) <= 6 * MAX_TYPED_BYTES else None
        # A client's model of a listed action is a subclass of the author's, or else a command.
        for notation in self.notations.values():
            if type(value) is notation.kind or getattr(value, "type", None) == notation.type:
                return self._read_text(notation.write(cast(Action, value)))
        command = getattr(value, "type", None)
        return command if command in COMMANDS else None

    def text_of(self, action: Action) -> str:
        """For a validator, since it says what is wrong with an action that cannot be kept."""
        text = self.notations[type_of(type(action))].write(action)
        if (size := len(text.encode())) > MAX_TYPED_BYTES:
            raise invalid(f"An action may have {MAX_TYPED_BYTES:,} bytes, and this has {size:,}")
        if self.for_author(text) != action:
            raise invalid("The action does not come back the same from its JSON")
        return text

    def in_order(self, given: Iterable[Any]) -> list[str]:
        """The author's legal actions. A set's order differs from one process to the next."""
        legal = []
        for action in given:
            if not (isinstance(action, Action) and (text := self.read(action))):
                raise ValueError(f"legal_actions gave {action!r}, which is not one of its actions")
            legal.append(text)
        return sorted(legal) if isinstance(given, set | frozenset) else [*dict.fromkeys(legal)]

    def publish(self, action: Any) -> object:
        """An action's text, or whatever a cell carries, as an object."""
        if isinstance(action, Partial):
            notation = self.notations[type_of(action.kind)]
            fields = {notation.keys[name]: value for name, value in action.fields}
            return {"type": notation.type, **to_jsonable_python(fields)}
        if not (text := self.read(action)):
            raise ValueError(f"{action!r} is not one of its actions")
        return self._published(text)

    def _object_for(self, text: str) -> Json:
        if not (action := self.for_author(text)):
            return {"type": text}
        notation = self.notations[type_of(type(action))]
        return {"type": notation.type, **notation.values_of(action)}

    def _text_for(self, typed: str) -> str | None:
        if (command := typed.strip().lower()) in COMMANDS:
            return command
        try:
            return self.text_of(action) if (action := self._action_in(typed)) else None
        except ValueError:
            return None

    def _action_in(self, text: str) -> Action | None:
        if not text.strip() or text in COMMANDS:
            return None
        first, *rest = text.split(maxsplit=1)
        notation = self.notations.get(first.lower())
        if notation and (action := notation.read("".join(rest))):
            return action
        only, *others = self.notations.values()
        # With one kind of action the type may be left out, so the word "guess" can be a guess. But
        # the type with bad values after it is a mistake, and is not read as one long value.
        return None if others or (notation and rest) else only.read(text)


Actions = Listed | Typed


def actions_of(puzzle: Puzzle[Any, Any]) -> Actions:
    declared: Any = puzzle.actions
    kinds = [*declared] if isinstance(declared, Sequence) else get_args(declared) or [declared]
    if all(isinstance(one, type) and issubclass(one, Action) for one in kinds):
        return Typed(kinds)
    if isinstance(declared, str) or not all(isinstance(one, str) for one in kinds):
        raise TypeError("its actions must be an Action class, a union of them, or a list of texts")
    return Listed(kinds)
