"""A third game, to show that routes and stores need no edit for one: count up to a target."""

import re
from itertools import accumulate
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from flipgames.contract.answers import Session
from flipgames.engine.fields import Output
from flipgames.engine.game import GameModels, Level, View
from flipgames.engine.history import History
from flipgames.engine.pictures import Picture
from flipgames.engine.prompts import Phrase, Wording
from flipgames.engine.search import Solution


class TallyLevel(Level):
    target: Annotated[int, Field(ge=1, le=99)]


class TallyState(Output):
    status: Literal["playing", "completed"]
    left: int


class TallySession(Session[TallyState, Literal["count"]]):
    game: Literal["tally"]


class TallyEffect(Output):
    total: int


class Run(NamedTuple):
    pack: object
    history: History

    @property
    def left(self):
        return sum(self.pack.levels) - len(self.history)

    @property
    def level(self):
        cleared = sum(end <= len(self.history) for end in accumulate(self.pack.levels))
        return min(cleared + 1, len(self.pack.levels))

    @property
    def status(self):
        return "playing" if self.left else "completed"


class Tally:
    id = "tally"
    title = "Tally"
    summary = ("Count until nothing is left.",)
    rules_version = 1
    actions = ("count",)
    outcomes = {"counted": True, "unknown_action": False, "frozen": False}  # noqa: RUF012
    models = GameModels(TallyLevel, TallyState, TallyEffect, TallySession, str, Literal["count"])
    example_level = TallyLevel(target=3)
    wording = Wording(
        "Count until nothing is left.\n",
        "{left} left.".format_map,
        [Phrase(re.compile("count", re.IGNORECASE), lambda _: "count")],
    )

    def build_level(self, level):
        return level.target

    def stated_par(self, level):
        return level.target

    def par(self, level):
        return level

    def start(self, pack):
        return Run(pack, History())

    def read_action(self, value):
        return "count" if value == "count" else None

    def reduce(self, run, action):
        if not run.left:
            return run, "frozen"
        if action is None:
            return run, "unknown_action"
        return Run(run.pack, run.history.push(action)), "counted"

    def restart(self, run):
        return self.start(run.pack)

    def legal_actions(self, run):
        return ["count"] if run.left else []

    def arrangement(self, run):
        return run.left

    def describe(self, run):
        state = {"status": run.status, "left": run.left}
        return View(state, self.legal_actions(run), f"{run.left} left.")

    def moves_by_level(self, run):
        cleared = run.pack.levels[: run.level - 1]
        return [*cleared, len(run.history) - sum(cleared)]

    def narrate(self, before, action, after, outcome):
        return f"{outcome}.", None if after is before else {"total": len(after.history)}

    def publish_action(self, action):
        return action

    def board_text(self, run):
        return f"{run.left} left.\n"

    def board_picture(self, run):
        return Picture("Tally", f"{run.left} left.", 10, 10, [])

    def solve(self, run, budget):
        return Solution("found", ("count",) * run.left)

    def generate(self, rng, difficulty):
        return TallyLevel(target=1 + rng.below(9))
