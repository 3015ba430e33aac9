"""What clients may send as an authored game's action, and what they are shown."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Discriminator,
    Field,
    Tag,
    WrapValidator,
    create_model,
)

from flipgames.engine.actions import Action, type_of
from flipgames.engine.fields import Input, Json, invalid
from flipgames.games.authored.actions import COMMANDS, Actions, Listed, Typed
from flipgames.games.authored.notation import Notation


def action_models(actions: Actions, prefix: str) -> tuple[Any, Any]:
    """The annotations of an action as it is sent, and as it is listed.

    An object that is sent becomes its text as it is validated.
    """
    if isinstance(actions, Listed):
        sent: Any = Annotated[
            str, Field(description="In any letter case. Unknown text is a no-op.")
        ]
        return sent, Literal[(*actions.all, *COMMANDS)]
    about = "Take back a move, or leave a level that is won."
    command = _with_type(f"{prefix}Command", Input, about, COMMANDS)
    objects = {name: _object_model(one, prefix) for name, one in actions.notations.items()}
    choices = [
        Annotated[model, WrapValidator(_as_text(actions, actions.notations[name])), Tag(name)]
        for name, model in objects.items()
    ]
    choices += [Annotated[command, AfterValidator(lambda one: one.type), Tag("undo")]]
    choices += [Annotated[str, Tag("as text")]]

    def tag_of(value: Any) -> str | None:
        if isinstance(value, str):
            return "as text"
        kind = value.get("type") if isinstance(value, dict) else getattr(value, "type", None)
        kind = kind or (type_of(type(value)) if isinstance(value, Action) else None)
        return "undo" if kind in COMMANDS else kind if kind in [*objects] else None

    forms = ", ".join(f"`{one.form}`" for one in actions.notations.values())
    types = ", ".join([*objects, *COMMANDS])
    sent = Annotated[
        reduce(or_, choices),
        Discriminator(
            tag_of,
            custom_error_type="action",
            custom_error_message=f"An action is text, or an object whose type is one of {types}",
        ),
        Field(description=f"An object, or text: {forms}. Unknown text is a no-op."),
    ]
    return sent, reduce(or_, objects.values()) | command


def _with_type(name: str, base: type[Input], doc: str | None, types: tuple[str, ...]) -> Any:
    field: Any = Literal[types]
    return create_model(name, __base__=base, __doc__=doc, type=field)


def _object_model(notation: Notation, prefix: str) -> Any:
    """The author's class with its `type`. The schema has no named parts, as a level's has none."""
    kind = notation.kind
    name = f"{prefix}{notation.type.title().replace('-', '')}Action"
    model = _with_type(name, kind, kind.__doc__, (notation.type,))
    model.__get_pydantic_json_schema__ = classmethod(lambda *_: notation.schema | {"title": name})
    return model


def _as_text(actions: Typed, notation: Notation) -> Any:
    def validate(value: Any, _: object) -> str:
        """It is read as JSON, so that an object is taken exactly when its text would be."""
        values: Json = value if isinstance(value, dict) else notation.values_of(value)
        fields = {key: item for key, item in values.items() if key != "type"}
        action = notation.made_of(fields)
        if key := notation.misfit_in(fields):
            raise invalid("This value has the wrong JSON type", key)
        return actions.text_of(action)

    return validate
