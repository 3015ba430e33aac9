"""A game's drill: a level, and actions that go on changing a run of it."""

from typing import NamedTuple

from flipgames.conformance.subject import Subject, expect
from flipgames.contract.paths import game_path
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import write_save


class Playground(NamedTuple):
    game: AnyGame

    @property
    def path(self) -> str:
        return game_path(self.game)

    @property
    def level(self) -> Json:
        return self.game.drill[0].model_dump(mode="json", exclude_none=True)

    @property
    def action(self) -> str:
        return self.action_after(0)

    @property
    def can_repeat(self) -> bool:
        """Whether `action` changes the run each time that it is played."""
        return len(self.game.drill[1]) == 1

    def action_after(self, moves: int) -> str:
        actions = self.game.drill[1]
        return actions[moves % len(actions)]

    @property
    def changes(self) -> dict[str, Json]:
        """A body for each route that changes a session."""
        start = self.game.start(make_pack(self.game, [self.game.drill[0]]))
        return {
            "actions": {"action": self.action},
            "batch": {"actions": [*self.game.drill[1]] * 3},
            "restart": {},
            "load": {"save": write_save(self.game, self.game.reduce(start, self.action)[0])},
        }

    def new_session(self, subject: Subject) -> str:
        return subject.create(self.path, levels=[self.level])

    def move(self, subject: Subject, session: str) -> Json:
        """The session after one more change. Where the drill's first action is spent, it undoes."""
        for action in self.game.drill[1]:
            result = subject.post("An action is played", f"{session}/actions", {"action": action})
            if result["changed"]:
                break
        return dict(result["session"])


def expect_version(subject: Subject, promise: str, session: str, version: int) -> None:
    expect(promise, {"version": version}, subject.get(promise, session))
