"""flipgames beside its peers, and late in a run beside early. Rounds alternate."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks import report, sockets, walks, workloads
from benchmarks.load import CONNECTIONS, Round, middle, wrk
from benchmarks.servers import HERE, PEERS, Server, flipgames, peer
from benchmarks.walks import new_walks
from benchmarks.workloads import FLIPS, moves, new_sessions

STORES = ("memory", "SQLite", "Redis")
# Many short rounds, because a shared machine's speed drifts from one second to the next.
ROUNDS = 25
SECONDS = 1
CHART = HERE / "chart.svg"


def _alternate(cases: Mapping[str, Callable[[], Round]]) -> dict[str, list[Round]]:
    """The first round only warms up."""
    rounds = [{name: run() for name, run in cases.items()} for _ in range(ROUNDS + 1)][1:]
    return {name: [one[name] for one in rounds] for name in cases}


def _ratio(rounds: Mapping[str, list[Round]], field: str, ours: str, theirs: str) -> float:
    pairs = zip(rounds[ours], rounds[theirs], strict=True)
    return float(median(getattr(a, field) / getattr(b, field) for a, b in pairs))


def peers() -> list[list[str]]:
    with ExitStack() as stack:
        memory, sqlite, redis = (stack.enter_context(flipgames(store)) for store in STORES)
        own = stack.enter_context(flipgames("memory", "--game", walks.LIGHTS_OUT))
        ordinary, raw, boardgame, openenv = map(stack.enter_context, map(peer, PEERS))

        def http(server: Server, keyed: bool = True) -> Round:
            return wrk(server, walks.moves(new_walks(server, 300, 100)), SECONDS, keyed=keyed)

        def batch(as_text: bool) -> Round:
            requests = [
                (f"{walk.session}/batch", {"actions": walk.flips if as_text else walk.objects})
                for walk in new_walks(memory, 100, 1000)
            ]
            return wrk(memory, requests, SECONDS, 1000, 4)

        def live(server: Server, players: Callable[[Server, int], list[sockets.Player]]) -> Round:
            return sockets.play(server, players(server, CONNECTIONS), SECONDS)

        rounds = _alternate(
            {
                "Ordinary FastAPI, HTTP": lambda: http(ordinary, keyed=False),
                "Raw ASGI, HTTP": lambda: http(raw, keyed=False),
                "flipgames, HTTP": lambda: http(memory),
                "flipgames, HTTP, no key": lambda: http(memory, keyed=False),
                "flipgames, HTTP, Lights Out": lambda: wrk(
                    own, walks.presses(own, 300, 100), SECONDS, keyed=True
                ),
                "flipgames, HTTP, SQLite": lambda: http(sqlite),
                "flipgames, HTTP, Redis": lambda: http(redis),
                "Raw ASGI, WebSocket": lambda: live(raw, sockets.flipgames_players),
                "flipgames, WebSocket": lambda: live(memory, sockets.flipgames_players),
                "boardgame.io, only counting": lambda: live(boardgame, sockets.boardgame_players),
                "OpenEnv, WebSocket": lambda: live(openenv, sockets.openenv_players),
                "flipgames, `steps`": lambda: wrk(
                    memory, walks.steps(new_walks(memory, 2048, 24)), SECONDS, 256, 4
                ),
                "flipgames, `batch` of text": lambda: batch(as_text=True),
                "flipgames, `batch` of objects": lambda: batch(as_text=False),
            }
        )
        for server in memory, sqlite, redis, own:
            workloads.check_all_were_moves(server)

    typical = {name: middle(measured) for name, measured in rounds.items()}
    report.rounds_table("Side by side", typical)
    CHART.write_text(report.chart({name: one for name, one in typical.items() if "`" not in name}))
    plain, _, keyed, unkeyed, lights, sqlite_, redis_, *others = rounds
    limit, socket, node, env, many, text, objects = others

    rate, cpu = (partial(_ratio, rounds, field) for field in ("rate", "cpu"))
    print(f"\nA move of Lights Out takes {cpu(lights, keyed):.2f} times the CPU of Gap Flip's.")
    return [
        report.at_least("HTTP rate, to an ordinary endpoint", rate(keyed, plain), 1.5),
        report.at_most("CPU with an Idempotency-Key, to without", cpu(keyed, unkeyed), 1.15),
        report.at_least("WebSocket rate, to OpenEnv", rate(socket, env), 1.7),
        report.at_least("WebSocket rate, to raw ASGI", rate(socket, limit), 0.7),
        report.at_least("WebSocket rate, to boardgame.io", rate(socket, node), 2.7),
        report.at_least("`batch` of text, to an ordinary endpoint", rate(text, plain), 45),
        report.at_least("`batch` of objects, to an ordinary endpoint", rate(objects, plain), 45),
        report.at_least("`steps`, to an ordinary endpoint", rate(many, plain), 7),
        report.at_least("SQLite rate, to an ordinary endpoint", rate(sqlite_, plain), 0.8),
        report.at_least("Redis rate, to an ordinary endpoint", rate(redis_, plain), 0.6),
    ]


def long_runs() -> list[list[str]]:
    return [row for store in STORES for row in _long_run(store)]


def _long_run(store: str) -> list[list[str]]:
    with flipgames(store) as server:
        # The early ones start with 1,000 flips, so that undo always has some to take back.
        early, late = new_sessions(server, 64, flips=1), new_sessions(server, 64, flips=50)
        rounds = _alternate(
            {
                f"{kind} {age}": partial(wrk, server, moves(sessions, actions), 1)
                for kind, actions in (("A move", FLIPS), ("An undo", [{"type": "undo"}]))
                for age, sessions in (("early", early), ("late", late))
            }
        )
        workloads.check_all_were_moves(server)
    return [
        report.at_most(
            f"{kind} after 50,000, to early on, {store}",
            _ratio(rounds, "cpu", f"{kind} late", f"{kind} early"),
            1.15,
        )
        for kind in ("A move", "An undo")
    ]
