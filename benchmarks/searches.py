"""How long searches take, and what heavy work does to other clients' moves."""

import json
import random
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

import httpx

from benchmarks import report
from benchmarks.load import CONNECTIONS, Round, middle, wrk
from benchmarks.servers import Server, flipgames
from benchmarks.timing import milliseconds
from benchmarks.workloads import WORST_ROOM, largest_save, moves, new_sessions
from flipgames.client import Client
from flipgames.engine.dicts import Figures

_SEEDS = 40
_WALK = 150
_ROUNDS = 3
_SECONDS = 15


def searches() -> list[list[str]]:
    with flipgames("memory") as server, Client(server.url) as client:
        game, rng = client.gap_flip, random.Random(0)
        game.hint(game.create())  # Starts the worker.
        campaign, generated, expert = [], [], []
        for room in game.describe().levels:
            session = game.create(levels=[room])
            for _ in range(_WALK):
                campaign.append(milliseconds(partial(game.hint, session)))
                flips = [action for action in session.legal_actions if action.type == "flip"]
                session = game.act(session, rng.choice(flips)).session
        for seed in range(_SEEDS):
            create = partial(game.create, seed=seed, difficulty="expert")
            generated.append(milliseconds(create))
            expert.append(milliseconds(partial(game.hint, create())))
        figures = Figures(width=10, height=10, walls=24, tokens=3, par=45)
        deep = [milliseconds(partial(game.create, seed=seed, **figures)) for seed in range(_SEEDS)]
    return [
        report.at_most("Generating par 45 in 10 by 10, median", median(deep), 1000, " ms"),
        report.at_most(
            f"Slowest hint of {len(campaign):,} campaign positions", max(campaign), 100, " ms"
        ),
        report.at_most(f"Slowest hint of {_SEEDS} expert rooms", max(expert), 500, " ms"),
        report.at_most("Generating an expert room, median", median(generated), 54, " ms"),
    ]


def heavy_work() -> list[list[str]]:
    rows, targets = [], []
    with flipgames("memory") as server:
        sessions = new_sessions(server, 256)
        for name, connections, pause in ("saturated", CONNECTIONS, 0), ("lightly loaded", 4, 1):
            play = partial(wrk, server, moves(sessions), _SECONDS, 1, connections, pause)
            pairs = [(play(), *_beside_heavy_work(server, play)) for _ in range(_ROUNDS)]
            quiet, busy = middle([pair[0] for pair in pairs]), middle([pair[1] for pair in pairs])
            done = f"{sum(pair[2] for pair in pairs)} and {sum(pair[3] for pair in pairs)}"
            rows.append([name, f"{quiet.p99:.2f}", f"{busy.p99:.2f}", f"{busy.worst:.0f}", done])
            what = f"p99 beside searches and loads, to quiet, {name}"
            targets.append(report.at_most(what, busy.p99 / quiet.p99, 3))
    header = [
        "Server",
        "Quiet p99, ms",
        "Busy p99, ms",
        "Busy worst, ms",
        "Searches and loads done",
    ]
    report.table("Beside heavy work", header, rows)
    return targets


def _beside_heavy_work(server: Server, play: Callable[[], Round]) -> tuple[Round, int, int]:
    """Play while one client asks for the worst search and one for the largest load."""
    (session,), (other,) = new_sessions(server, 1, room=WORST_ROOM), new_sessions(server, 1)
    body, stop = json.dumps({"save": largest_save()}), threading.Event()

    def repeat(method: str, path: str, content: str | None) -> int:
        done = 0
        with httpx.Client(base_url=server.url, timeout=300) as http:
            while not stop.is_set():
                headers = {"Content-Type": "application/json"}
                http.request(method, path, content=content, headers=headers).raise_for_status()
                done += 1
        return done

    with ThreadPoolExecutor() as pool:
        hints = pool.submit(repeat, "GET", f"{session}/hint", None)
        loads = pool.submit(repeat, "POST", f"{other}/load", body)
        try:
            measured = play()
        finally:
            stop.set()
        return measured, hints.result(), loads.result()
