"""Writing a transcript step by step, while an oracle plays along."""

import re
from collections.abc import Sequence
from typing import Any, Self

from flipgames.conformance.sample import Sample
from flipgames.contract.paths import game_path
from flipgames.engine.fields import Json

TEXT = {"$type": "string"}
TIME = {"$matches": r"^\d{4}-\d\d-\d\dT"}
NO_KEY: Json = {"headers": {"authorization": None}}
"""For a request that is sent as a visitor would send it."""

_KEPT_FROM_PLAYERS = re.compile(r"\}\}/(batch|restart|preview|fork|load|save|hint|replay)\b")


class Script:
    """A transcript in the making, with an oracle that plays along.

    For a player of a game with secrets, it leaves out what only the operator may ask.
    """

    def __init__(
        self,
        about: str,
        sample: Sample,
        levels: list[Json] | None = None,
        requires: Sequence[str] = (),
        body: Json | None = None,
    ) -> None:
        self.about, self.requires, self.sample = about, list(requires), sample
        self.steps: list[Json] = []
        self.oracle, self.version, self.id = sample.oracle(levels or sample.levels), 0, "{{id}}"
        self.game = game_path(sample.game)
        self.create({"levels": self.oracle.levels} if body is None else body)

    @property
    def path(self) -> str:
        return f"{self.game}/sessions/{self.id}"

    def step(
        self,
        about: str,
        method: str,
        path: str,
        expect: Json,
        keep: Json | None = None,
        **request: Any,
    ) -> Self:
        if self.sample.is_a_player and "/contests/" not in path and _KEPT_FROM_PLAYERS.search(path):
            return self
        step = {"about": about, "request": {"method": method, "path": path, **request}}
        self.steps.append({**step, "expect": expect, **({"keep": keep} if keep else {})})
        return self

    def ok(self, about: str, method: str, path: str, answer: Json, **request: Any) -> Self:
        return self.step(about, method, path, {"status": 200, "json": answer}, **request)

    def refused(
        self,
        about: str,
        method: str,
        path: str,
        status: int,
        code: str,
        pointer: str | None = None,
        also: Json | None = None,
        sends: Json | None = None,
        **request: Any,
    ) -> Self:
        problem = {"status": status, "code": code, "title": TEXT, "detail": TEXT, **(also or {})}
        if pointer is not None:
            problem["errors"] = [{"pointer": pointer, "detail": TEXT}]
        headers = {"content-type": {"$matches": r"^application/problem\+json"}, **(sends or {})}
        expect = {"status": status, "headers": headers, "json": problem}
        return self.step(about, method, path, expect, **request)

    def session(self) -> Json:
        head = {"id": self.id, "game": self.sample.game.id, "version": self.version}
        state = {"state": self.oracle.state(), "legal_actions": self.oracle.legal()}
        return {**head, **state, "status_text": TEXT}

    def create(
        self, body: Json, name: str = "id", route: str | None = None, **request: Any
    ) -> Self:
        self.version, self.id = 0, "{{" + name + "}}"
        headers = {"location": {"$matches": f"{self.path}$"}}
        expect = {"status": 201, "headers": headers, "json": self.session()}
        route = route or f"{self.game}/sessions"
        return self.step("create", "POST", route, expect, {name: "/json/id"}, json=body, **request)

    def start_again(self, levels: list[Json] | None = None) -> Self:
        """For the next session that is made."""
        self.oracle = self.sample.oracle(levels or self.sample.levels)
        return self

    def read(self, about: str = "read") -> Self:
        return self.ok(about, "GET", self.path, self.session())

    def result(self, outcome: str, effect: Json | None) -> Json:
        head = {**self._outcome(outcome), "message": TEXT}
        self.version += head["changed"]
        return {**head, "effect": effect, "session": self.session()}

    def played(self, action: object) -> Json:
        outcome = self.oracle.play(action)
        return self.result(outcome, self.oracle.effect)

    def act(self, *actions: object, guard: Json | None = None, **request: Any) -> Self:
        for action in actions:
            result, body = self.played(action), {"action": action, **(guard or {})}
            self.ok(result["outcome"], "POST", f"{self.path}/actions", result, json=body, **request)
        return self

    def outcomes(self, actions: Sequence[str]) -> list[Json]:
        return [*map(self._outcome, map(self.oracle.play, actions))]

    def _outcome(self, name: str) -> Json:
        changes: dict[str, bool] = {**self.sample.game.outcomes}  # type: ignore[dict-item]
        return {"outcome": name, "changed": changes.get(name, True)}

    def batch(self, actions: Sequence[str]) -> Self:
        if self.sample.is_a_player:
            return self.act(*actions)
        outcomes = self.outcomes(actions)
        self.version += any(one["changed"] for one in outcomes)
        answer = {"outcomes": outcomes, "session": self.session()}
        return self.ok("batch", "POST", f"{self.path}/batch", answer, json={"actions": actions})

    def restart(self) -> Self:
        if self.sample.is_a_player:
            return self.act(self.sample.no_op)  # It counts in a record as a restart does.
        self.oracle.restart()
        result = self.result("restarted", None)
        return self.ok("restart", "POST", f"{self.path}/restart", result)

    def saved(self) -> Json:
        return self.sample.save_of(self.oracle)

    def save(self) -> Self:
        return self.ok("save", "GET", f"{self.path}/save", without_digest(self.saved()))

    def load(self, save: Json, written: Json | None = None) -> Self:
        if self.sample.is_a_player:
            return self
        self.oracle = self.sample.oracle(save["levels"])
        assert all(one["changed"] for one in self.outcomes(save["actions"]))
        body = {"save": {**save, **(written or {})}}
        return self.ok("load", "POST", f"{self.path}/load", self.result("loaded", None), json=body)

    def again(self, about: str, index: int = -1) -> Self:
        request, expect = (self.steps[index][part] for part in ("request", "expect"))
        if "idempotency-key" in request.get("headers", ()):
            expect = {
                **expect,
                "headers": {**expect.get("headers", {}), "idempotent-replayed": "true"},
            }
        self.steps.append({"about": about, "request": request, "expect": expect})
        return self


def without_digest(save: Json) -> Json:
    """A digest changes with a new field in the state, which breaks nothing."""
    return {name: value for name, value in save.items() if name != "digest"}
