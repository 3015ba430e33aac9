"""The docstring under each field of a model, as that field's description.

Pydantic's `use_attribute_docstrings` does this as each class is made, which took half of the
server's start-up. Only schemas and help need the text, so it is read when they ask.
"""

import ast
import inspect
import sys
from contextlib import suppress
from functools import cache
from itertools import pairwise

from pydantic import BaseModel


def field_descriptions(model: type[BaseModel]) -> dict[str, str]:
    """By field name. A subclass that declares a field again also replaces its description."""
    found: dict[str, str] = {}
    for owner in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        found |= _docstrings(owner.__module__).get(owner.__name__, {})
    return {name: text for name, text in found.items() if text and name in model.model_fields}


@cache
def _docstrings(module: str) -> dict[str, dict[str, str]]:
    """For each class of a module, each field's docstring, or "" if it has none."""
    # A class from an interactive session has no source.
    with suppress(OSError, TypeError, KeyError):
        tree = ast.parse(inspect.getsource(sys.modules[module]))
        return {one.name: _in_class(one) for one in tree.body if isinstance(one, ast.ClassDef)}
    return {}


def _in_class(definition: ast.ClassDef) -> dict[str, str]:
    fields = {}
    for pair in pairwise([*definition.body, None]):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                fields[name] = inspect.cleandoc(text)
            case ast.AnnAssign(ast.Name(name)), _:
                fields[name] = ""
    return fields
