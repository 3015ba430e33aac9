"""What the probes need to know of a game. It is plain data, so a contract's files can hold it."""

from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel, Field

from flipgames.conformance.sample import Sample, bad_level_of, no_op_of, wander
from flipgames.conformance.subject import NotChecked, Subject, expect
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import write_save

_MOVES = 6
_BUILT_IN: dict[str, tuple[Json, list[str]]] = {
    "gap-flip": ({"start": ["A...", "...."], "goal": ["....", "A..."]}, ["A h"]),
    "gravity-flip": ({"obstacles": ["ceiling"] * 200}, ["advance"]),
}
_SOON_WON: dict[str, tuple[Json, list[str]]] = {
    "gap-flip": ({"start": ["A."], "goal": [".A"]}, ["A h"]),
    "gravity-flip": ({"obstacles": ["ceiling"]}, ["advance"]),
}


class Playground(BaseModel):
    format_version: Literal[1] = 1
    game: str
    has_secrets: bool
    has_generator: bool
    level: Json
    moves: list[str]
    """Each changes a run of the level, when they are played in order."""
    goes_round: bool
    """Whether they can then be played again and again."""
    save: Json
    """Of the level, after the first move."""
    no_op: str
    bad_level: Any
    scored: tuple[Json, list[str]] | None
    """A level, and moves that give it its score."""
    has_key: bool = Field(default=False, exclude=True)
    """Whether this run has the server's API key."""

    @property
    def path(self) -> str:
        return f"/v1/games/{self.game}"

    @property
    def is_a_player(self) -> bool:
        """Then the game has secrets, and a session only takes single actions."""
        return self.has_secrets and not self.has_key

    @property
    def action(self) -> str:
        return self.action_after(0)

    def can_repeat(self, route: str) -> bool:
        """Whether the route's body in `changes` changes the run each time that it is sent."""
        return route in ("restart", "load") or (
            self.goes_round and (route == "batch" or len(self.moves) == 1)
        )

    def action_after(self, count: int) -> str:
        if count >= len(self.moves) and not self.goes_round:
            raise NotChecked(f"no level was found that goes on for {count + 1} moves")
        return self.moves[count % len(self.moves)]

    @property
    def changes(self) -> dict[str, Json]:
        """A body for each route that changes a new session."""
        bodies: dict[str, Json] = {"actions": {"action": self.action}}
        batch = self.moves * 3 if self.goes_round else self.moves[:1]
        others: dict[str, Json] = {
            "batch": {"actions": batch},
            "restart": {},
            "load": {"save": self.save},
        }
        return bodies if self.is_a_player else bodies | others

    def new_session(self, subject: Subject) -> str:
        return subject.create(self.path, levels=[self.level])

    def move(self, subject: Subject, session: str) -> Json:
        """The session after one more change."""
        promise, actions = "An action is played", self.moves
        if not self.goes_round:
            actions = [self.action_after(subject.get(promise, session)["state"]["moves"])]
        for action in actions:
            result = subject.post(promise, f"{session}/actions", {"action": action})
            if result["changed"]:
                break
        return dict(result["session"])


def playground_of(game: AnyGame, sample: Sample | None = None) -> Playground:
    """An own game needs its sample."""
    if sample:
        ways = [
            [*islice(wander(game, game.models.level.model_validate(one), 0), _MOVES)]
            for one in sample.levels
        ]
        level, moves = max(zip(sample.levels, ways, strict=True), key=lambda one: len(one[1]))
        if not moves:
            raise NotChecked("every first move of its levels ends the game")
        moves = moves if game.has_secrets else [moves[0], "undo"]
        ending = sample.known_ending
        scored = (sample.levels[0], sample.way[: ending.moves]) if ending else None
    else:
        (level, moves), scored = _BUILT_IN[game.id], _SOON_WON[game.id]
    start = game.start(make_pack(game, [game.models.level.model_validate(level)]))
    return Playground(
        game=game.id,
        has_secrets=game.has_secrets,
        has_generator=bool(game.generator),
        level=level,
        moves=moves,
        goes_round=not game.has_secrets,
        save=dict(write_save(game, game.reduce(start, moves[0])[0])),
        no_op=no_op_of(game),
        bad_level=bad_level_of(game),
        scored=scored,
    )


def expect_version(subject: Subject, promise: str, session: str, version: int) -> None:
    expect(promise, {"version": version}, subject.get(promise, session))
