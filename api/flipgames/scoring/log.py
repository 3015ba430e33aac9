"""The folder of `eval --out`: the plan, and a line for each episode that has ended."""

import os
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from flipgames.contract.reading import explain, parse
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Refusal
from flipgames.errors.validation import faults_in
from flipgames.scoring.judge import Episode
from flipgames.scoring.plan import Plan

ModelT = TypeVar("ModelT", bound=BaseModel)


class Log:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._plan = folder / "settings.json"
        self._episodes = folder / "episodes.jsonl"

    def open(self, plan: Plan, resume: bool) -> list[Episode]:
        """Get ready to add to the folder, and give the episodes that it has already."""
        episodes = self.read_episodes() if self._episodes.exists() else []
        if not episodes:
            self.folder.mkdir(parents=True, exist_ok=True)
            _write(self._plan, "wb", plan.model_dump_json(indent=2).encode() + b"\n")
        elif not resume:
            raise FileError(self.folder, "It has episodes. Add --resume, or name another folder.")
        elif changed := [name for name, old in self.read_plan() if old != getattr(plan, name)]:
            names = ", ".join(name.replace("_", "-") for name in changed)
            raise FileError(self._plan, f"The run was started with other settings: {names}.")
        # Writing what was read drops a line that a crash cut short.
        whole = self._episodes.with_suffix(".new")
        _write(whole, "wb", b"".join(map(_line, episodes)))
        whole.replace(self._episodes)
        return episodes

    def add(self, episode: Episode) -> None:
        _write(self._episodes, "ab", _line(episode))

    def read_plan(self) -> Plan:
        return _checked(Plan, _read(self._plan), self._plan, "")

    def read_episodes(self) -> list[Episode]:
        *lines, unended = _read(self._episodes).split(b"\n")
        if _is_json(unended):
            lines.append(unended)
        return [
            _checked(Episode, line, self._episodes, f"line {number}: ")
            for number, line in enumerate(lines, start=1)
            if line.strip()
        ]


def _line(episode: Episode) -> bytes:
    return episode.model_dump_json().encode() + b"\n"


def _write(path: Path, mode: str, data: bytes) -> None:
    """An episode may have cost money, so it goes all the way to the disk."""
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"{error.strerror}.") from None


def _is_json(data: bytes) -> bool:
    try:
        parse(data)
    except Refusal:
        return False
    return True


def _checked(model: type[ModelT], data: bytes, path: Path, place: str) -> ModelT:
    try:
        document = parse(data)
        return model.model_validate(document)
    except Refusal as refusal:
        raise FileError(path, place + refusal.detail) from None
    except ValidationError as error:
        raise FileError(path, place + explain(faults_in(document, error.errors())[0])) from None
