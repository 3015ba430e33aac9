"""What a bot author gets: the simulator, Gymnasium, and the Python client."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from random import Random
from statistics import median

import gymnasium
import numpy as np

import flipgames.gym  # noqa: F401 - it registers the environments
from benchmarks import report, servers
from benchmarks.workloads import ROOM, TEXT_FLIPS
from flipgames import sim
from flipgames.client import Client

_ROUNDS = 15
_SECONDS = 0.3
_ENVS = 1024

_Rate = Callable[[], float]


def _rate(step: Callable[[], object], steps_each: int = 1) -> float:
    began, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < _SECONDS:
        step()
        calls += 1
    return calls * steps_each / elapsed


def _walk(chooses_legally: bool) -> _Rate:
    start, rng = sim.start("gap-flip", levels=[ROOM]), Random(0)

    def thousand_steps() -> None:
        position = start
        for _, flip in zip(range(1000), cycle(TEXT_FLIPS)):
            position, _ = position.step(
                rng.choice(position.legal_actions) if chooses_legally else flip
            )

    return partial(_rate, thousand_steps, 1000)


def _vector(name: str, difficulty: str, mode: str | None) -> _Rate:
    envs = gymnasium.make_vec(f"flipgames/{name}-v1", _ENVS, mode, pool=32, difficulty=difficulty)
    envs.reset(seed=0)
    actions = cycle([envs.action_space.sample() for _ in range(101)])
    return partial(_rate, lambda: envs.step(next(actions)), _ENVS)


def _single() -> _Rate:
    env = gymnasium.make("flipgames/GapFlip-v1", pool=32, difficulty="hard")
    env.reset(seed=0)
    actions = cycle(np.random.default_rng(0).integers(6, size=1009).tolist())
    return partial(_rate, lambda: any(env.step(next(actions))[2:4]) and env.reset())


def _minigrid(stack: ExitStack) -> _Rate:
    command = [servers.INSTALLED / "venv" / "bin" / "python", servers.HERE / "peers" / "grid.py"]
    pipe, quiet = subprocess.PIPE, {**os.environ, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    child = stack.enter_context(
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=quiet)
    )

    def rate() -> float:
        assert child.stdin and child.stdout
        print(_SECONDS, file=child.stdin, flush=True)
        return float(child.stdout.readline())

    return rate


def _ratio(rates: Mapping[str, list[float]], one: str, other: str) -> float:
    return median(a / b for a, b in zip(rates[one], rates[other], strict=True))


def bots() -> list[list[str]]:
    with ExitStack() as stack:
        server = stack.enter_context(servers.flipgames("memory"))
        game = stack.enter_context(Client(server.url)).gap_flip
        session = game.create(levels=[ROOM])
        live = stack.enter_context(game.connect(game.create(levels=[ROOM])))
        cases: dict[str, _Rate] = {
            "Simulator, `step`": _walk(chooses_legally=False),
            "Simulator, a random one of `legal_actions`": _walk(chooses_legally=True),
            "`make_vec`, Gap Flip": _vector("GapFlip", "hard", None),
            "`SyncVectorEnv`, Gap Flip": _vector("GapFlip", "hard", "sync"),
            "`make_vec`, Gravity Flip": _vector("GravityFlip", "easy", None),
            "`SyncVectorEnv`, Gravity Flip": _vector("GravityFlip", "easy", "sync"),
            "One Gap Flip environment": _single(),
            "One MiniGrid environment": _minigrid(stack),
            "Client, `act`": partial(_rate, partial(game.act, session, "A h")),
            "Client, `connect`": partial(_rate, partial(live.act, "A h")),
        }
        rounds = [{name: run() for name, run in cases.items()} for _ in range(_ROUNDS + 1)][1:]
    rates = {name: [one[name] for one in rounds] for name in cases}
    rows = [[name, f"{median(rates[name]):,.0f}"] for name in cases]
    report.table("Bots", ["", "Steps a second"], rows)
    step, _, gap, gap_sync, gravity, gravity_sync, _, _, act, connect = cases
    return [
        report.at_least("The simulator's steps a second", median(rates[step]), 150_000, ""),
        *(
            report.at_least(f"{name}, a second", median(rates[name]), 1e6, "")
            for name in (gap, gravity)
        ),
        report.at_least(f"{gap}, to `SyncVectorEnv`", _ratio(rates, gap, gap_sync), 15),
        report.at_least(f"{gravity}, to `SyncVectorEnv`", _ratio(rates, gravity, gravity_sync), 15),
        report.at_least("The client's `connect`, to its `act`", _ratio(rates, connect, act), 4),
    ]
