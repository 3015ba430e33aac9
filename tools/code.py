"""python -m tools.code: the modules that are made from others."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from flipgames.contract import answers, frames, problems
from flipgames.engine import saves
from flipgames.engine.generate import FIGURES
from flipgames.games.gap_flip import models as gap_flip
from flipgames.games.gravity_flip import models as gravity_flip
from tools.typed_dicts import typed_dicts

PACKAGE = Path(__file__).parents[1] / "api" / "flipgames"

_WITHOUT_ASYNC = {
    r"\b(async|await) ": "",
    r"\bAsync(?=[A-Z])": "",
    r"_async_": "_",
    r"\basyncio\b": "time",
    r"\.aio\.": ".sync.",
    r"(\b|__)a(?=(close|closing|read|iter_bytes|enter__|exit__)\b)": r"\1",
    r"for (\w+) in (.*):\n +yield \1\n": r"yield from \2\n",
}


def generated_modules() -> dict[Path, str]:
    return {PACKAGE / name: _finished(name, *rest) for name, *rest in _drafts()}


def _drafts() -> Iterator[tuple[str, str, str]]:
    """Each module's path, what it is made from, and its text."""
    yield "contract/dicts.py", "the models", typed_dicts([answers, problems, frames])
    figures = "".join(f"\n    {name}: int | None" for name in FIGURES)
    text = f"{typed_dicts([saves])}\nclass Figures(TypedDict, total=False):{figures}"
    yield "engine/dicts.py", "the models", text
    yield "games/gap_flip/dicts.py", "models.py", typed_dicts([gap_flip], "GapFlip")
    yield "games/gravity_flip/dicts.py", "models.py", typed_dicts([gravity_flip], "GravityFlip")
    yield "client/sync/__init__.py", "../aio", '"""The client that blocks."""\n'
    for path in sorted((PACKAGE / "client" / "aio").glob("[!_]*.py")):
        text = path.read_text(encoding="utf-8")
        for pattern, replacement in _WITHOUT_ASYNC.items():
            text = re.sub(pattern, replacement, text)
        yield f"client/sync/{path.name}", f"../aio/{path.name}", text


def _finished(name: str, source: str, text: str) -> str:
    text = f"# `make schemas` writes this file from {source}. Do not edit it.\n{text}"
    for command in ("check", "--select", "I,F401", "--fix", "--quiet"), ("format",):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(PACKAGE / name)]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8", cwd=PACKAGE.parents[1])
    return text


if __name__ == "__main__":
    for path, text in generated_modules().items():
        path.write_text(text, encoding="utf-8", newline="\n")
