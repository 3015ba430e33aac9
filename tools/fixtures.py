"""`python -m tools.fixtures` records what the stores keep in today's format, for the tests.

Run it only for a format that no release has yet. A released format's fixtures never change.
"""

import json
import shutil
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import httpx
from redis import Redis

from flipgames.engine.fields import Json
from flipgames.stores.journal.format import FORMAT_VERSION
from flipgames.stores.sqlite.backup import back_up
from flipgames.testing import live_server
from tools.samples import MIRROR, save_of

_FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"
_GAMES = {
    "gravity-flip": (["advance", "jump", "flip-advance"], {"obstacles": ["ceiling", "floor"]}),
    "gap-flip": (["A h", "jump", "undo"], MIRROR),
}


def _play(url: str) -> list[Json]:
    with httpx.Client(base_url=url, trust_env=False) as http:
        return [_play_game(http, game, *sample) for game, sample in _GAMES.items()]


def _play_game(http: httpx.Client, game_id: str, actions: list[str], level: Json) -> Json:
    game, requests = f"/v1/games/{game_id}", []

    def send(path: str, body: Json) -> Any:
        key = str(uuid4())
        answer = http.post(path, json=body, headers={"Idempotency-Key": key}).raise_for_status()
        requests.append({"path": path, "key": key, "body": body, "answer": answer.json()})
        return answer.json()

    def new_session(body: Json) -> str:
        return f"{game}/sessions/{send(f'{game}/sessions', body)['id']}"

    session, deleted = new_session({}), new_session({"ranked": {}})
    ranked = new_session({"ranked": {}, "forbid": ["load"]})
    for path in session, ranked, deleted:
        for action in actions:
            send(f"{path}/actions", {"action": action})
    send(f"{session}/restart", {})
    send(f"{session}/load", {"save": save_of(game_id, [level], [])})
    send(f"{session}/batch", {"actions": actions[:2]})
    http.delete(deleted).raise_for_status()
    card = send(f"{game}/scorecards", {"levels": [level] * 2, "name": "Bot"})
    send(f"{game}/sessions/{card['sessions'][0]}/actions", {"action": actions[0]})
    scorecard, link = f"{game}/scorecards/{card['id']}", http.post(f"{ranked}/share").json()["url"]
    contest = f"{game}/contests/{send(f'{game}/contests', {'levels': [level]})['id']}"
    for name in "Idle", "Winner":
        entrant = {"name": name, "player": str(uuid4())}
        entry = f"{game}/sessions/{send(f'{contest}/entries', entrant)['id']}"
    send(f"{entry}/batch", {"actions": actions})
    views = [f"{one}/record" for one in (ranked, link, deleted)]
    views += [f"{ranked}/permissions", scorecard, contest, f"{entry}/standing"]
    views += [f"{game}/players/{entrant['player']}/entries"]
    return {
        "path": session,
        **{name: http.get(session).json()[name] for name in ("version", "state")},
        "actions": http.get(f"{session}/save").json()["actions"],
        "requests": [one for one in requests if deleted.rpartition("/")[2] not in json.dumps(one)],
        "results": {path: http.get(path).raise_for_status().json() for path in views},
        "scorecard": scorecard,
        "unplayed": f"{game}/sessions/{card['sessions'][1]}",
    }


def _commands(redis: Any) -> Iterator[list[bytes]]:
    """They make the same keys again, with no expiry."""
    for key in sorted(redis.keys()):
        match redis.type(key):
            case b"string":
                yield [b"SET", key, redis.get(key)]
            case b"hash":
                yield [
                    b"HSET",
                    key,
                    *(part for item in redis.hgetall(key).items() for part in item),
                ]
            case b"zset":
                members = redis.zrange(key, 0, -1)
                yield [b"ZADD", key, *(part for member in members for part in (b"0", member))]
            case _:
                yield [b"RPUSH", key, *redis.lrange(key, 0, -1)]


def _record(folder: Path) -> None:
    version, stored = f"v{FORMAT_VERSION}", {}
    with live_server("--store", f"sqlite:///{folder}/games.db") as url:
        stored[f"sqlite_{version}"] = _play(url)
    back_up(folder / "games.db", folder / "copy.db")
    shutil.copyfile(folder / "copy.db", _FIXTURES / f"sqlite-{version}.sqlite")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as redis:
        try:
            next(line for line in redis.stdout or () if "Ready to accept" in line)
            with live_server("--store", f"redis://127.0.0.1:{port}", "--lossy-store") as url:
                stored[f"redis_{version}"] = _play(url)
            commands = [
                [part.decode("latin-1") for part in one]
                for one in _commands(Redis("127.0.0.1", port))
            ]
        finally:
            redis.kill()
    lines = ",\n".join(map(json.dumps, commands))
    (_FIXTURES / f"redis-{version}.json").write_text(f"[\n{lines}\n]\n")
    (_FIXTURES / f"stored-{version}.json").write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        _record(Path(scratch))
