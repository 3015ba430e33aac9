"""A seeded random walk, compared step by step with our own rules in this process."""

import random
from collections.abc import Mapping, Sequence

from pydantic_core import to_jsonable_python

from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.profiles import Profile
from flipgames.conformance.sample import choices
from flipgames.conformance.subject import Subject, expect
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.levels import dealt, generate_levels, make_pack
from flipgames.engine.needs import solve
from flipgames.engine.saves import write_save
from flipgames.engine.seeded_random import SeededRandom
from flipgames.files.reading import campaign_of
from flipgames.service import turns, views

# Many short walks keep the commands that repeat a failure short too.
_WALKS = 8
_REQUESTS = 25
_BUDGET = 20_000
_ANY_TEXT = {"$type": "string"}


def walk(seed: int, profile: Profile, game: AnyGame, ground: Playground, subject: Subject) -> None:
    """It uses the routes of `profile`."""
    rng = random.Random(seed)
    for _ in range(_WALKS):
        subject.start_over()
        if game.generator:
            levels = generate_levels(
                game,
                Generate(
                    seed=rng.randrange(2**32), difficulty=rng.choice(["easy", "medium"]), count=2
                ),
            )
        else:
            levels = rng.choices(game.campaign, k=2)
        walker = _Walker(
            game, ground, subject, rng, dealt(game, levels, SeededRandom(f"{rng.random()}"))
        )
        kinds = {walker.act: 12, walker.read: 1}
        if profile >= Profile.PLAY and not ground.is_a_player:
            kinds |= {walker.batch: 4, walker.preview: 2, walker.save: 2}
            kinds |= {walker.restart: 1, walker.load: 1, walker.fork: 1}
        if profile >= Profile.TOOLS:
            kinds |= {walker.step: 2, walker.replay: 1}
        for request in rng.choices(list(kinds), list(kinds.values()), k=_REQUESTS):
            request()


def campaign(game: AnyGame, ground: Playground, subject: Subject) -> None:
    if game.has_chance:  # The server picks its draws, so they cannot be foreseen.
        subject.create(ground.path)
    else:
        _Walker(game, ground, subject, random.Random(), None).play_through()


class _Walker:
    def __init__(
        self,
        game: AnyGame,
        ground: Playground,
        subject: Subject,
        rng: random.Random,
        levels: Sequence[Level] | None,
    ) -> None:
        """With no levels, it plays the campaign."""
        self._ground, self._game, self._subject, self._rng = ground, game, subject, rng
        pack = make_pack(self._game, levels or campaign_of(self._game))
        self._start = self._run = self._saved = self._game.start(pack)
        self._version = 0
        body = {"levels": write_save(self._game, self._run)["levels"]} if levels else {}
        self._path = subject.create(ground.path, **body)

    def play_through(self) -> None:
        """It goes as far as the solver can."""
        while actions := solve(self._game, self._run, _BUDGET).actions or self._way_on():
            for action in actions:
                self.act(action)

    def read(self) -> None:
        promise = "In a walk, the session reads as the rules say"
        expect(promise, self._session(self._run), self._subject.get(promise, self._path))

    def act(self, action: str | None = None) -> None:
        action = action or self._choose(self._run)
        self._change("actions", {"action": action}, turns.act(action, self._game, self._run))

    def batch(self) -> None:
        actions = self._choose_many(self._run)
        self._change("batch", {"actions": actions}, turns.batch(actions, self._game, self._run))

    def restart(self) -> None:
        self._change("restart", {}, turns.restart(self._game, self._run))

    def load(self) -> None:
        body = {"save": write_save(self._game, self._saved)}
        self._change("load", body, turns.load(self._saved, self._game, self._run))

    def preview(self) -> None:
        action = self._choose(self._run)
        expected = self._answer(turns.act(action, self._game, self._run))
        self._post(f"{self._path}/preview", {"action": action}, expected)

    def step(self) -> None:
        action = self._choose(self._run)
        expected = self._play(turns.act(action, self._game, self._run))
        body = {"steps": [{"session_id": self._id, "action": action}]}
        self._post(f"{self._ground.path}/steps", body, {"results": [expected]})

    def save(self) -> None:
        self._saved, promise = self._run, "A save holds the levels, and the actions that stand"
        expect(
            promise,
            write_save(self._game, self._run),
            self._subject.get(promise, f"{self._path}/save"),
        )

    def fork(self) -> None:
        self._version = 0
        fork = self._post(
            f"{self._path}/fork", {}, self._session(self._run) | {"id": _ANY_TEXT}, 201
        )
        self._path = f"{self._ground.path}/sessions/{fork['id']}"

    def replay(self) -> None:
        actions = self._choose_many(self._start)
        turn = turns.batch(actions, self._game, self._start)
        body = {"levels": write_save(self._game, self._start)["levels"], "actions": actions}
        expected = {"outcomes": turn.shown_outcomes, "state": self._session(turn.run)["state"]}
        self._post(f"{self._ground.path}/replay", body, expected)

    @property
    def _id(self) -> str:
        return self._path.rpartition("/")[2]

    def _way_on(self) -> Sequence[str]:
        is_solved = self._session(self._run)["state"]["status"] == "solved"
        return [*self._game.legal_actions(self._run)][-1:] if is_solved else ()

    def _choose(self, run: Run) -> str:
        """Mostly an action towards the goal, so that walks reach the ends of levels."""
        good = solve(self._game, run, _BUDGET).actions[:1]
        others = self._game.actions
        if self._game.controls():  # Its examples have only one of its own moves.
            others += tuple(choices(self._game, run))
        return self._rng.choice([*good * 2 * len(others), *others, self._ground.no_op])

    def _choose_many(self, run: Run) -> list[str]:
        actions = []
        for _ in range(self._rng.randrange(12)):
            actions.append(self._choose(run))
            run, _outcome = self._game.reduce(run, self._game.read_action(actions[-1]))
        return actions

    def _session(self, run: Run) -> Json:
        """Wording is each server's own."""
        shown = views.session(self._game, self._id, run, self._version)
        return {**to_jsonable_python(shown), "status_text": _ANY_TEXT}

    def _answer(self, turn: turns.Turn[Mapping[str, object]]) -> Json:
        answer = to_jsonable_python(turn.answer(views.session(self._game, "", turn.run, 0)))
        wording = {"message": _ANY_TEXT} if "message" in answer else {}
        return {**answer, **wording, "session": self._session(turn.run)}

    def _play(self, turn: turns.Turn[Mapping[str, object]]) -> Json:
        self._run, self._version = turn.run, self._version + turn.changed
        return self._answer(turn)

    def _change(self, route: str, body: Json, turn: turns.Turn[Mapping[str, object]]) -> None:
        self._post(f"{self._path}/{route}", body, self._play(turn))

    def _post(self, path: str, body: Json, expected: Json, status: int = 200) -> Json:
        promise = f"In a walk, {path.rpartition('/')[2]} answers as the rules say"
        answer: Json = self._subject.post(promise, path, body, status=status)
        expect(promise, expected, answer)
        return answer
