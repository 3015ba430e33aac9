"""`python -m tests.releases.snapshot` keeps what a release documents, in place of the last's."""

import importlib
import inspect
import re
import shutil
from pathlib import Path

from flipgames.client import AsyncClient, Client
from tests.support.forks import run_fork

PACKAGES = "agents client gym inspect_tasks models puzzle server sim testing"
LAST = Path(__file__).parent / "last"
MODULES = ["flipgames", *(f"flipgames.{name}" for name in PACKAGES.split())]


def python_surface():
    """Public names, signatures, model fields and flags, as a stub that griffe can compare.

    It is made from the live objects, since many of them are built at run time.
    """
    lines = []
    for module in map(importlib.import_module, MODULES):
        body = [line for name in module.__all__ for line in _stub(name, getattr(module, name))]
        lines += _class(module.__name__.replace(".", "_"), body)
    for client in Client, AsyncClient:
        game = client().gap_flip
        lines += _class(f"{client.__name__}_game", _methods(game, _public(dir(game))))
    return "\n".join([*lines, *_commands([]), ""])


def _public(names):
    return sorted(name for name in names if not name.startswith("_"))


def _class(name, body):
    return [f"class {name}:", *(f"    {line}" for line in body or ["pass"])]


def _stub(name, value):
    if not isinstance(value, type):
        return [_function(name, value) if inspect.isfunction(value) else f"{name}: object"]
    if hasattr(value, "model_rebuild"):
        value.model_rebuild()  # A model has its signature only once it is built.
    own = {
        name
        for base in value.__mro__
        if base.__module__.startswith("flipgames")
        for name in vars(base)
    }
    names = _public(name for name in own if inspect.isfunction(getattr(value, name, None)))
    fields = [f"{field}: object" for field in getattr(value, "model_fields", ())]
    # `start` makes a Position, and an exception takes any arguments.
    constructor = (
        [] if name in ("Position", "Unavailable", "Illegal") else [_function("__init__", value)]
    )
    return _class(name, [*constructor, *fields, *_methods(value, names)])


def _methods(owner, names):
    return [_function(name, getattr(owner, name)) for name in names]


def _function(name, function):
    def plain(parameter):
        is_literal = isinstance(parameter.default, str | int | float | None | type(parameter.empty))
        default = parameter.default if is_literal else ...
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = map(plain, inspect.signature(function).parameters.values())
    return f"def {name}{inspect.Signature(parameters)}: ..."


def _commands(words):
    done = run_fork([*words, "--help"])
    done.check_returncode()
    usage = done.stdout
    flags = re.findall(r"(?m)^  (?:-\w(?: \w+)?, )?--([\w-]+)", usage)
    lines = _class(
        "_".join(["command", *words]), [f"{flag.replace('-', '_')}: object" for flag in flags]
    )
    for command in re.findall(r"(?m)^    ([a-z]+)  ", usage):
        lines += _commands([*words, command])
    return lines


if __name__ == "__main__":
    root = Path(__file__).parents[2]
    shutil.rmtree(LAST)
    shutil.copytree(root / "schemas" / "transcripts", LAST / "transcripts")
    (LAST / "surface.txt").write_text(python_surface())
    for name in "openapi.json", "openapi-sdk.json", "test-mode.json":
        shutil.copy(root / "schemas" / name, LAST)
    shutil.copy(root / "tests" / "js" / "usage.ts", LAST)
