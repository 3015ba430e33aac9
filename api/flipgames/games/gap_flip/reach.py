"""All that lies a given number of flips away, which is most of the generator's work.

A position is one small number here. Its low bits give each token's place among the floor cells, and
above those is a bit for each place that has a token. A flip then adds a number to it. That number
depends only on the bits of the token's row and column, so the rules are asked once for each case.
"""

from functools import cache
from itertools import islice

from flipgames.engine.search import layers
from flipgames.games.gap_flip.room import ACROSS, DOWN, Cells, x_and_y
from flipgames.games.gap_flip.rules import corridor


def positions_at(floor: bytes, start: Cells, distance: int) -> list[Cells]:
    cells = [cell for cell, is_floor in enumerate(floor) if is_floor]
    places, width = range(len(cells)), len(cells).bit_length()
    shifts, field = range(0, len(start) * width, width), (1 << width) - 1
    bits = [1 << shifts.stop + place for place in places]
    rows, columns = (
        [sum(bits[one] for one in places if line[one] == line[place]) for place in places]
        for line in reversed([*zip(*map(x_and_y, cells), strict=True)])
    )

    @cache
    def landing(place: int, step: int, occupied: int) -> int:
        tokens = tuple([cell for cell, bit in zip(cells, bits, strict=True) if occupied & bit])
        return cells.index(corridor(floor, tokens, cells[place], step)[2])

    def changes(case: int, shift: int) -> list[int]:
        place = case >> shift & field
        across = landing(place, ACROSS, case & rows[place])
        down = landing(place, DOWN, case & columns[place])
        return [
            bits[to] - bits[place] + (to - place << shift) for to in (across, down) if to != place
        ]

    # For each token: the bits that make its case at each place, and the cases met so far.
    tokens: list[tuple[int, list[int], dict[int, list[int]]]] = [
        (shift, [rows[place] | columns[place] | field << shift for place in places], {})
        for shift in shifts
    ]

    def neighbours(layer: set[int]) -> set[int]:
        reached = []
        for shift, masks, known in tokens:
            for position in layer:
                case = position & masks[position >> shift & field]
                if (found := known.get(case)) is None:
                    found = known[case] = changes(case, shift)
                for change in found:
                    reached.append(position + change)
        return set(reached)

    pairs = zip(map(cells.index, start), shifts, strict=True)
    first = sum(bits[place] + (place << shift) for place, shift in pairs)
    last = next(islice(layers(first, neighbours), distance, None), set())
    return [tuple([cells[position >> shift & field] for shift in shifts]) for position in last]
