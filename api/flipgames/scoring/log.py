"""The folder of `eval --out`: the plan, the episodes that have ended, and those under way."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from flipgames.contract.reading import explain, parse
from flipgames.errors.fatal import FileError
from flipgames.errors.refusal import Refusal
from flipgames.errors.validation import faults_in
from flipgames.files.writing import write_whole
from flipgames.scoring.judge import Episode, Judge
from flipgames.scoring.plan import Plan, PlannedLevel
from flipgames.scoring.unfinished import Unfinished

ModelT = TypeVar("ModelT", bound=BaseModel)


class Log:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._plan = folder / "settings.json"
        self._episodes = folder / "episodes.jsonl"
        self._unfinished = folder / "unfinished"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock however this process ends."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise FileError(self.folder, "Another run is writing to it.") from None
        with held:
            yield

    @property
    def has_begun(self) -> bool:
        """Until it has, nothing is lost by starting another run in the folder."""
        if not self._episodes.exists():
            return False
        return any(self._unfinished.glob("*.jsonl")) or any(self.read_episodes())

    def unfinished(self, bot: str, puzzle: PlannedLevel) -> Unfinished:
        return Unfinished(self._unfinished, bot, puzzle.label)

    def open(self, plan: Plan, resume: bool, retry_errors: bool) -> list[Episode]:
        """Get ready to add to the folder, and give the episodes in it that stand."""
        kept: Iterable[Episode] = ()
        if self.has_begun:
            if not resume:
                raise FileError(
                    self.folder, "It has episodes. Add --resume, or name another folder."
                )
            self._check_same_run(self.read_plan(), plan)
            for episode in self.read_episodes():
                # A crash may have left the answers of an episode that has ended.
                (file := self.unfinished(episode.bot, episode.puzzle)).remove()
                if retry_errors and episode.has_failed:
                    file.begin({"second_chances": episode.second_chances + 1})
            kept = (
                _with_plans_par(_renumbered(episode, plan), plan)
                for episode in self.read_episodes()
                if not (retry_errors and episode.has_failed)
            )
        # Writing what was read also drops a line that a crash cut short.
        write_whole(self._episodes, map(_line, kept))
        write_whole(self._plan, [plan.model_dump_json(indent=2).encode(), b"\n"])
        return [episode.without_words() for episode in self.read_episodes()]

    def add(self, episode: Episode) -> None:
        # An episode may have cost money, so it goes all the way to the disk.
        with self._episodes.open("ab") as file:
            file.write(_line(episode))
            file.flush()
            os.fsync(file.fileno())
        self.unfinished(episode.bot, episode.puzzle).remove()

    def read_plan(self) -> Plan:
        with _reading(self._plan):
            return _checked(Plan, self._plan.read_bytes(), self._plan, "")

    def read_episodes(self) -> Iterator[Episode]:
        with _reading(self._episodes), self._episodes.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip() and (line.endswith(b"\n") or _is_json(line)):
                    yield _checked(Episode, line, self._episodes, f"line {number}: ")

    def read_results(self, plan: Plan) -> list[Episode]:
        return in_order(plan, map(Episode.without_words, self.read_episodes()))

    def _check_same_run(self, old: Plan, new: Plan) -> None:
        changed = {name for name, value in old if value != getattr(new, name)} - {"format_version"}
        has_same_draws = not new.levels or new.seeds[0] == old.seeds[0]
        if has_same_draws and new.seeds[0] <= old.seeds[0] and old.seeds[1] <= new.seeds[1]:
            changed -= {"seeds"}
        if old.levels_without_pars == new.levels_without_pars:
            changed -= {"levels"}
        if old.format_version == 1:  # It could not say what ran.
            changed -= {"about", "label"}
        if changed:
            names = ", ".join(sorted(changed)).replace("_", "-").replace("about", "the bot's ABOUT")
            raise FileError(self._plan, f"The run was started with other settings: {names}.")


def in_order(plan: Plan, episodes: Iterable[Episode]) -> list[Episode]:
    """By level and then by bot, whatever order the jobs ended in."""
    places = {bot: place for place, bot in enumerate(plan.bots)}
    return sorted(episodes, key=lambda episode: (episode.level, places.get(episode.bot, -1)))


def _renumbered(episode: Episode, plan: Plan) -> Episode:
    """With more seeds, a level of a later difficulty has another place in the plan."""
    if plan.suite or episode.difficulty not in plan.difficulty or episode.seed is None:
        return episode
    (first, last), before = plan.seeds, plan.difficulty.index(episode.difficulty)
    level = before * (last - first + 1) + episode.seed - first + 1
    return episode.model_copy(update={"level": level})


def _with_plans_par(episode: Episode, plan: Plan) -> Episode:
    """A log of format 2 may have scored it against a par that was wrong or missing."""
    if not (plan.levels and 1 <= episode.level <= len(plan.levels)):
        return episode
    puzzle = PlannedLevel(episode.level)
    judge = Judge(plan.rules, plan.max_moves, puzzle, plan.maker(puzzle).level())
    for action in episode.actions:
        judge.play(action)
    scored = judge.episode(episode.bot, episode.result)
    return episode.model_copy(update=scored.model_dump(include={"par", "par_proven", "score"}))


def _line(episode: Episode) -> bytes:
    return episode.model_dump_json().encode() + b"\n"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"{error.strerror}.") from None


def _is_json(data: bytes) -> bool:
    try:
        parse(data, checks_fields=False)
    except Refusal:
        return False
    return True


def _checked(model: type[ModelT], data: bytes, path: Path, place: str) -> ModelT:
    try:
        document = parse(data, checks_fields=False)
        return model.model_validate(document)
    except Refusal as refusal:
        raise FileError(path, place + refusal.detail) from None
    except ValidationError as error:
        raise FileError(path, place + explain(faults_in(document, error.errors())[0])) from None
