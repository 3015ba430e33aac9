"""Sokoban, as a game for flipgames. It has keys, and a solver of its own."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Literal

from flipgames.puzzle import Budget, Cell, Level, Puzzle, State, Status

SIDE = 32  # A place is y * SIDE + x. A row is shorter than this, so no step wraps round.
STEPS = {"up": -SIDE, "down": SIDE, "left": -1, "right": 1}
COLORS = {"#": "#3b4261", "$": "#e0a458", "*": "#5fb878", ".": "#cdebd5", "@": "#8ab4ff"}
COLORS["+"] = COLORS["@"]


class Warehouse(Level):
    rows: list[str]
    """In XSB: `#` wall, `@` player, `$` box, `.` goal, `*` box on a goal, `+` player on a goal."""


class Yard(State):
    width: int
    height: int
    walls: frozenset[int]
    goals: frozenset[int]
    boxes: frozenset[int]
    player: int


def walks(floor: frozenset[int], start: int) -> dict[int, str]:
    """The first letters of a shortest walk to each place that can be reached."""
    ways, queue = {start: ""}, [start]
    for place in queue:
        for letter, to in (
            ("u", place - SIDE),
            ("d", place + SIDE),
            ("l", place - 1),
            ("r", place + 1),
        ):
            if to in floor and to not in ways:
                ways[to] = ways[place] + letter
                queue.append(to)
    return ways


def floor_of(state: Yard) -> frozenset[int]:
    places = (y * SIDE + x for y in range(state.height) for x in range(state.width))
    return frozenset(places) - state.walls


def pushes_to_a_goal(floor: frozenset[int], goals: frozenset[int]) -> dict[int, int]:
    """For a box that is alone. From any other place, no box reaches a goal."""
    pushes, queue = dict.fromkeys(goals, 0), sorted(goals)
    for place in queue:
        for step in STEPS.values():
            if place + step not in pushes and {place + step, place + 2 * step} <= floor:
                pushes[place + step] = pushes[place] + 1
                queue.append(place + step)
    return pushes


class Sokoban(Puzzle[Warehouse, Yard]):
    id = "sokoban"
    title = "Sokoban"
    rules = """Push every box onto a goal. You can push one box at a time, and never pull.

    # is a wall, @ is you, $ is a box and . is a goal. * is a box on a goal, and + is you on one."""
    actions = tuple(STEPS)
    keys = {f"Arrow{action.title()}": action for action in STEPS}  # noqa: RUF012
    campaign = (
        Warehouse(name="First push", rows=["######", "#@ $.#", "######"]),
        Warehouse(name="Round the back", rows=["######", "#    #", "#.@$ #", "#    #", "######"]),
        Warehouse(
            name="Two crates",
            rows=["#######", "#  #  #", "# $ $ #", "#.#@ .#", "#     #", "#######"],
        ),
    )

    def start(self, level: Warehouse) -> Yard:
        rows = level.rows
        signs = {y * SIDE + x: sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
        walls, goals, boxes, players = (
            frozenset(place for place in signs if signs[place] in kind)
            for kind in ("#", ".*+", "$*", "@+")
        )
        width = max(map(len, rows), default=0)
        if max(width, len(rows)) >= SIDE or not {*signs.values()} <= {*"#@+$*. -_"}:
            raise ValueError(
                f"Use only the signs #@+$*. and space, in under {SIDE} rows and columns"
            )
        if len(players) != 1 or len(boxes) != len(goals):
            raise ValueError("A level needs one player, and as many boxes as goals")
        return Yard(
            width=width,
            height=len(rows),
            walls=walls,
            goals=goals,
            boxes=boxes,
            player=min(players),
        )

    def legal_actions(self, state: Yard) -> Iterator[str]:
        for action, step in STEPS.items():
            end = state.player + step * (2 if state.player + step in state.boxes else 1)
            is_inside = 0 <= end // SIDE < state.height and end % SIDE < state.width
            if is_inside and end not in state.walls and end not in state.boxes:
                yield action

    def step(self, state: Yard, action: str) -> Yard:
        to = state.player + STEPS[action]
        boxes = state.boxes ^ {to, to + STEPS[action]} if to in state.boxes else state.boxes
        return state.model_copy(update={"player": to, "boxes": boxes})

    def status(self, state: Yard) -> Status:
        return "won" if state.boxes == state.goals else "playing"

    def cells(self, state: Yard) -> list[list[Cell]]:
        def cell(place: int) -> Cell:
            signs = "@+" if place == state.player else "$*" if place in state.boxes else " ."
            sign = "#" if place in state.walls else signs[place in state.goals]
            return Cell(sign, COLORS.get(sign))

        return [[cell(y * SIDE + x) for x in range(state.width)] for y in range(state.height)]

    def solve(self, state: Yard, budget: Budget) -> list[str] | Literal["impossible", "gave up"]:
        """A* over pushes, each of which costs the walk to it, so the way is shortest in moves."""
        floor, seen = floor_of(state), set()
        pushes = pushes_to_a_goal(floor, state.goals)
        heap = [(0, "", state.player, state.boxes)] if state.boxes <= pushes.keys() else []
        while heap and budget:
            _, way, player, boxes = heappop(heap)
            if boxes == state.goals:
                return [{action[0]: action for action in STEPS}[letter] for letter in way]
            if (player, boxes) not in seen:
                seen.add((player, boxes))
                budget.spend(2)
                ways, left = walks(floor - boxes, player), sum(map(pushes.__getitem__, boxes))
                for box in boxes:
                    for action, step in STEPS.items():
                        if box - step in ways and (to := box + step) in pushes and to not in boxes:
                            longer = way + ways[box - step] + action[0]
                            estimate = len(longer) + left - pushes[box] + pushes[to]
                            heappush(heap, (estimate, longer, box, boxes ^ {box, to}))
        return "gave up" if heap else "impossible"
