"""Two sessions that differ only in their secret get the same random requests, from every route.

Until their views differ, their answers are the same. And the rules are called only for actions that
counted, since the time that they take would tell the secret too.
"""

import json
import os
import random
import re
from itertools import islice
from pathlib import Path

import pytest

from flipgames.server.openapi.examples import SESSION_ID

V = "/v1/games/vault"
OPERATOR = {"Authorization": "Bearer key"}
MOMENT = r'\d{4}-\d\d-\d\dT[\d:.]+Z|"seconds":[\d.]+'
ACTIONS = "a", "b", "c", "kick", "undo", "next-level", "nonsense"


class Twin:
    """One session of a pair. Its levels' secrets end with `letters`, which are what counts."""

    def __init__(self, api, letters, kind, limit):
        self.secrets = [f"level{at}-{letter}" for at, letter in enumerate(letters)]
        levels = [{"secret": secret} for secret in self.secrets]

        def post(path, **body):
            return api.post(path, json=body, headers=OPERATOR).raise_for_status()

        card = post(f"{V}/scorecards", levels=levels, max_actions=limit).json()
        contest = post(f"{V}/contests", levels=levels, max_actions=limit).json()["id"]
        entry = post(f"{V}/contests/{contest}/entries").json()["id"]
        ranked = {"max_actions": limit} if kind == "ranked" else None
        alone = post(f"{V}/sessions", levels=levels, ranked=ranked).json()["id"]
        self.ids = {
            "session_id": {"entry": entry, "episode": card["sessions"][0]}.get(kind, alone),
            "share_id": post(f"{V}/sessions/{alone}/share").json()["share_id"],
            "scorecard_id": card["id"],
            "contest_id": contest,
            "player": "nobody",
            "entry_id": api.get(f"{V}/sessions/{entry}/standing").json()["entry_id"],
        }
        self.path = f"{V}/sessions/{self.ids['session_id']}"
        self.counted, self._guesses, self._version = set(), [], 0
        self._steps = Path(os.environ["STEPS"])
        self.view = api.get(self.path).json()["state"]

    def ask(self, api, method, path, body, headers):
        """The answer, without what must differ between twins and has nothing to do with secrets."""
        content = json.dumps(body).replace(SESSION_ID, self.ids["session_id"])
        content = None if body is None else content
        url = path.format_map(self.ids)
        self._steps.write_text("")
        with api.stream(method, url, content=content, headers=headers) as answer:
            is_stream = "event-stream" in answer.headers.get("content-type", "")
            text = "".join(islice(answer.iter_lines(), 3 if is_stream else None))
        self._look(api, body)
        # A request that brings its own levels or seed plays other secrets than the session's.
        steps = {line for line in self._steps.read_text().splitlines() if line.startswith("level")}
        assert steps <= self.counted, (method, path, body)
        text = re.sub(rf'{MOMENT}|(?<=["/])([\w-]{{22}}|[\w-]{{40}})(?=")', "", text)
        return answer.status_code, text

    def _look(self, api, body):
        session = api.get(self.path).json()
        if session.get("version", self._version) > self._version:
            action = body.get("action") or body["steps"][0]["action"]
            self._guesses = [] if action == "next-level" else [*self._guesses, action]
            self.view, self._version = session["state"], session["version"]
            self.counted.add(" ".join([self.secrets[self.view["level"] - 1], *self._guesses]))


def random_request(rng, operations, unasked):
    ends = "/actions", "/batch", "/save"
    moves = [one for end in ends for one in operations if one[1].endswith(end)]
    method, path, operation = rng.choice(rng.choice([unasked or operations, moves, moves[:1]]))
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    body = content and {**content.get("examples", {}).get("example", {}).get("value", {})}
    if body and "action" in body:
        body["action"] = rng.choice(ACTIONS)
    if body and "actions" in body:
        body["actions"] = rng.choices(ACTIONS, k=rng.choice([1, 2, 500]))
    if body is not None and "{session_id}" in path and rng.random() < 0.5:
        body["expected_version"] = rng.randrange(4)
    headers = {"Content-Type": "application/json"}
    if "{session_id}" in path and rng.random() < 0.3:
        headers["Idempotency-Key"] = rng.choice("xyz")
    query = rng.choice(["", "", "?format=svg", "?format=prompt", "?distances=true"])
    return method, path + query, body, headers


@pytest.mark.parametrize("has_key", [False, True], ids=["open", "guarded"])
@pytest.mark.parametrize("any_store", ["memory", "sqlite"], indirect=True)
def test_twins_cannot_be_told_apart(serve, any_store, has_key, tmp_path, monkeypatch):
    monkeypatch.setenv("STEPS", str(tmp_path / "steps"))
    flags = "--game", "tests.support.vault:Audited", "--store", any_store, "--sqlite-sync", "normal"
    flags += ("--api-key", "key") * has_key
    # With two servers, each one's cache is often stale.
    servers = [serve(*flags) for _ in range(1 if any_store == "memory" else 2)]
    for api in servers:
        api.event_hooks["response"].clear()  # They would read a stream to its end.
    paths = servers[0].get("/openapi.json").json()["paths"]
    operations = [(verb, path, paths[path][verb]) for path in paths for verb in paths[path]]
    operations = [one for one in operations if one[1].startswith(V)]
    rng, asked, ends = random.Random(f"{any_store[:6]} {has_key}"), set(), set()
    for number in range(32):
        kind = ("plain", "ranked", "entry", "episode")[number % 4]
        letters = rng.choice([("ab", "ac"), ("cb", "ca"), ("aa", "ba"), ("bc", "ca")])
        limit = rng.choice([2, 50, 50])
        twins = [Twin(servers[0], own, kind, limit) for own in letters]
        for _ in range(40):
            unasked = [one for one in operations if one[:2] not in asked]
            api, request = rng.choice(servers), random_request(rng, operations, unasked)
            one, other = (twin.ask(api, *request) for twin in twins)
            asked.add((request[0], request[1].partition("?")[0]))
            level, status = twins[0].view["level"], twins[0].view["status"]
            is_over = status in ("completed", "deadlocked")
            # A level's secret is shown once the run is over, but not those of later levels.
            if twins[0].view != twins[1].view or (
                is_over and letters[0][:level] != letters[1][:level]
            ):
                break
            assert one == other, request
            ends.add(status)
    assert len(asked) == len(operations) and ends >= {"playing", "solved", "deadlocked"}
