"""The NumPy search, held to the reducer."""

import random
import subprocess
import sys
import tracemalloc

import pytest

from flipgames.engine.search import Budget
from flipgames.games.gap_flip import search, space
from flipgames.games.gap_flip.space import Space
from tests.support.samples import GAP, WORST, after, open_run, random_room


def runs(seed, count, sides, tokens):
    rng = random.Random(seed)
    for _ in range(count):
        size = rng.randint(*sides), rng.randint(*sides)
        yield open_run(GAP, random_room(rng, *size, rng.randint(*tokens)))


def layers_by_the_reducer(run):
    """For each layer, its positions and how many shortest ways lead to each."""
    seen, layer = {run.cells}, {run.cells: (run, 1)}
    while layer:
        yield {cells: ways for cells, (_, ways) in layer.items()}
        earlier, layer = layer, {}
        for before, ways in earlier.values():
            for action, *_ in run.room.flips:
                if (moved := GAP.reduce(before, action)[0]).cells not in seen:
                    layer[moved.cells] = moved, ways + layer.get(moved.cells, (0, 0))[1]
        seen |= layer.keys()


def test_every_flip_lands_where_the_reducer_puts_it():
    for run in runs(1, 400, (3, 16), (1, 8)):
        room = Space(run.room.floor, len(run.cells))
        reached = room.flipped(room.layer_of(run.cells))[:, :, 0].T.ravel()
        expected = [GAP.reduce(run, action)[0].cells for action, *_ in run.room.flips]
        assert list(map(room.cells_of, reached)) == expected


@pytest.mark.parametrize("piece", [64, space._PIECE])
def test_layers_and_solutions_are_those_of_the_reducer(monkeypatch, piece):
    monkeypatch.setattr(space, "_PIECE", piece)
    found = 0
    for run in runs(2, 60, (3, 4), (1, 3)):
        room, expected = Space(run.room.floor, len(run.cells)), list(layers_by_the_reducer(run))
        layers = room.layers_from(run.cells, Budget(10**6))
        assert [list(map(room.cells_of, layer)) for layer in layers] == list(map(sorted, expected))
        par = next((at for at, layer in enumerate(expected) if run.room.goal in layer), 0)
        solution = search.solve(run.room, run.cells, Budget(10**6))
        assert (solution.status, len(solution.actions)) == ("found" if par else "unsolvable", par)
        assert not par or after(GAP, run, *solution.actions).status == "solved"
        found += bool(par)
    assert 10 < found < 50


def test_a_search_keeps_to_its_budget_and_to_64_bytes_a_state():
    run, budget = open_run(GAP, WORST), 500_000
    tracemalloc.start()
    solution = search.solve(run.room, run.cells, Budget(budget))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (solution.status, solution.spent) == ("unknown", budget)
    assert peak < 64 * budget


def test_the_server_and_plain_play_do_not_import_numpy():
    program = (
        "import sys, flipgames.server; from flipgames import sim; flipgames.server.create_app(); "
        "sim.start('gap-flip').step('A h'); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
