"""For each game, a level on which one action changes the run a hundred times and more."""

from typing import NamedTuple

from flipgames.conformance.samples import ENDLESS, save_of
from flipgames.conformance.subject import Subject, expect
from flipgames.contract.paths import game_path
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.games import GAMES


class Playground(NamedTuple):
    game: AnyGame
    level: Json
    action: str

    @property
    def path(self) -> str:
        return game_path(self.game)

    @property
    def changes(self) -> dict[str, Json]:
        """A body for each route that changes a session."""
        return {
            "actions": {"action": self.action},
            "batch": {"actions": [self.action] * 3},
            "restart": {},
            "load": {"save": save_of(self.game.id, [self.level], [self.action])},
        }

    def new_session(self, subject: Subject) -> str:
        return subject.create(self.path, levels=[self.level])

    def move(self, subject: Subject, session: str) -> Json:
        """The session after one more action."""
        result = subject.post("An action is played", f"{session}/actions", {"action": self.action})
        return dict(result["session"])


def expect_version(subject: Subject, promise: str, session: str, version: int) -> None:
    expect(promise, {"version": version}, subject.get(promise, session))


_LEVELS = {
    "gravity-flip": ({"obstacles": ["ceiling"] * 200}, "advance"),
    "gap-flip": (ENDLESS, "A h"),
}
PLAYGROUNDS = [Playground(game, *_LEVELS[game.id]) for game in GAMES if game.id in _LEVELS]
