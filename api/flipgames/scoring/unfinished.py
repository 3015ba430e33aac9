"""The file of an episode that is being played: a line about it, and then one for each answer."""

import json
import os
from hashlib import sha256
from pathlib import Path

from flipgames.engine.fields import Json
from flipgames.errors.fatal import FileError
from flipgames.files.writing import write_whole
from flipgames.scoring.dialogue import Answer

# Any answer outlasts the process. One that took this long is also worth a wait for the disk.
_COSTLY_SECONDS = 0.1


class Unfinished:
    def __init__(self, folder: Path, *key: object) -> None:
        self.path = folder / f"{sha256(json.dumps(key).encode()).hexdigest()[:32]}.jsonl"
        self._about: Json = {}

    def begin(self, about: Json) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.path, [json.dumps(about).encode(), b"\n"])

    def open(self, about: Json) -> tuple[Json, list[Answer]]:
        """What it was begun with, which is `about` if it is new, and its answers so far."""
        self._about = about
        if not self.path.exists():
            return about, []
        *lines, cut_short = (data := self.path.read_bytes()).split(b"\n")
        os.truncate(self.path, len(data) - len(cut_short))
        try:
            return about | json.loads(lines[0]), [*map(Answer.model_validate_json, lines[1:])]
        except (ValueError, TypeError, IndexError):
            raise FileError(
                self.path, "It is damaged. Remove it to play its episode anew."
            ) from None

    def add(self, answer: Answer) -> None:
        if not self.path.exists():
            self.begin(self._about)
        with self.path.open("ab") as file:
            file.write(answer.model_dump_json().encode() + b"\n")
            if answer.seconds >= _COSTLY_SECONDS:
                file.flush()
                os.fsync(file.fileno())

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
