"""Writing a transcript step by step, while an oracle plays along."""

from collections.abc import Sequence
from typing import Any, Self

from flipgames.engine.fields import Json
from tools.samples import MIRROR, save_of
from tools.transcripts.gap_oracle import GapOracle
from tools.transcripts.gravity_oracle import GravityOracle

Oracle = GravityOracle | GapOracle

CHANGES = {
    *("advanced", "level_cleared", "completed", "collided", "deadlocked"),
    *("flipped", "solved", "undone", "next_room", "restarted", "loaded"),
}
TEXT = {"$type": "string"}
A, F = "advance", "flip-advance"
CORRIDORS: list[Json] = [
    {"name": "One", "obstacles": ["ceiling", "floor", "floor"]},
    {"obstacles": ["floor", "ceiling"]},
]
ROOMS: list[Json] = [
    {"name": "One", **MIRROR, "par": 1},
    {"start": ["#.A...B"], "goal": ["#...A.B"]},
]
# For each game: its oracle, two levels, and actions that clear the first.
GAMES: list[tuple[type[Oracle], list[Json], list[str]]] = [
    (GravityOracle, CORRIDORS, [A, F, A]),
    (GapOracle, ROOMS, ["A h", "next-room"]),
]


class Script:
    """A transcript in the making, with an oracle that plays along."""

    def __init__(
        self,
        about: str,
        oracle: type[Oracle],
        levels: list[Json],
        requires: Sequence[str] = (),
        body: Json | None = None,
    ) -> None:
        self.about, self.requires = about, list(requires)
        self.steps: list[Json] = []
        self.oracle, self.version, self.id = oracle(levels), 0, "{{id}}"
        self.game = f"/v1/games/{oracle.game}"
        self.create({"levels": levels} if body is None else body)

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
        head = {"id": self.id, "game": self.oracle.game, "version": self.version}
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

    def read(self, about: str = "read") -> Self:
        return self.ok(about, "GET", self.path, self.session())

    def result(self, outcome: str, effect: Json | None) -> Json:
        self.version += outcome in CHANGES
        head = {"outcome": outcome, "changed": outcome in CHANGES, "message": TEXT}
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
        return [
            {"outcome": name, "changed": name in CHANGES} for name in map(self.oracle.play, actions)
        ]

    def batch(self, actions: Sequence[str]) -> Self:
        outcomes = self.outcomes(actions)
        self.version += any(one["changed"] for one in outcomes)
        answer = {"outcomes": outcomes, "session": self.session()}
        return self.ok("batch", "POST", f"{self.path}/batch", answer, json={"actions": actions})

    def restart(self) -> Self:
        self.oracle.restart()
        result = self.result("restarted", None)
        return self.ok("restart", "POST", f"{self.path}/restart", result)

    def saved(self) -> Json:
        return save_of(self.oracle.game, self.oracle.levels, list(self.oracle.standing))

    def save(self) -> Self:
        return self.ok("save", "GET", f"{self.path}/save", self.saved())

    def load(self, save: Json, written: Json | None = None) -> Self:
        self.oracle = type(self.oracle)(save["levels"])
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
