"""The source of a `TypedDict` for each model that the server answers with."""

from collections.abc import Sequence
from keyword import iskeyword
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import AwareDatetime, BaseModel
from typing_extensions import TypeAliasType

from flipgames.contract.frames import TaggedProblem, TaggedResult
from flipgames.engine.fields import Output
from flipgames.engine.saves import Save

_START = '''"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict
'''
# A game's own parts are left open here, and have dicts of their own beside that game's models.
_OBJECT = "Mapping[str, object]"
_PARAMETERS = {
    "SessionT": "SessionDict",
    "StateT": _OBJECT,
    "EffectT": _OBJECT,
    "FrameT": "ReplayFrameDict",
}
# The server makes these by adding a field to another answer.
_SPLICED = (TaggedResult, TaggedProblem)
_PLAIN: dict[object, str] = {NoneType: "None", AwareDatetime: "str", Any: "object"}


def typed_dicts(modules: Sequence[ModuleType], prefix: str = "") -> str:
    """`prefix` is left out of the names."""
    classes: dict[str, str] = {}

    def name_of(model: type[BaseModel]) -> str:
        model = model.__pydantic_generic_metadata__["origin"] or model
        name = f"{model.__name__.removeprefix(prefix)}Dict"
        if name not in classes:
            fields = {}
            for key, field in model.model_fields.items():
                kind = written(field.annotation)
                fields[field.alias or key] = kind if field.is_required() else f"NotRequired[{kind}]"
            classes[name] = _definition(name, fields)
        return name

    def written(kind: Any) -> str:
        origin, parts = get_origin(kind), get_args(kind)
        if isinstance(kind, TypeAliasType):
            return written(kind.__value__)
        if origin is Annotated:
            return written(parts[0])
        if origin in (Union, UnionType):
            return " | ".join(map(written, parts))
        if origin is Literal:
            return f"Literal{list(parts)}"
        if origin is list:
            return f"Sequence[{written(parts[0])}]"
        if origin is dict:
            return f"Mapping[{', '.join(map(written, parts))}]"
        if isinstance(kind, TypeVar):
            return _PARAMETERS.get(kind.__name__, "object")
        return name_of(kind) if issubclass(kind, BaseModel) else _PLAIN.get(kind, kind.__name__)

    for module in modules:
        for one in vars(module).values():
            is_own = isinstance(one, type) and one.__module__ == module.__name__
            if is_own and (issubclass(one, Output) or one is Save) and one not in _SPLICED:
                name_of(one)
    return "\n".join([_START, *classes.values()])


def _definition(name: str, fields: dict[str, str]) -> str:
    if any(map(iskeyword, fields)):
        items = ", ".join(f"{key!r}: {kind}" for key, kind in fields.items())
        return f"{name} = TypedDict({name!r}, {{{items}}})"
    return f"class {name}(TypedDict):" + "".join(f"\n    {k}: {v}" for k, v in fields.items())
