"""Rooms as planes of [y, x]: the floor, then each token, then each token's goal."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from flipgames.engine.encoding import (
    Boards,
    Encoding,
    Masks,
    Numbers,
    Observations,
    Stepped,
    size_in,
)
from flipgames.games.gap_flip.dicts import StateDict
from flipgames.games.gap_flip.level import LETTERS, MAX_SIDE
from flipgames.games.gap_flip.lines import shifts

_OUTCOMES = np.array(["equal_gaps", "flipped", "solved", "unknown_token"], object)


def encoding(options: Mapping[str, int]) -> Encoding:
    needed = max(7, options.get("width", 0), options.get("height", 0))
    side = size_in(options, "side", needed, MAX_SIDE)
    tokens = size_in(options, "tokens", 3, len(LETTERS))
    actions = tuple(f"{letter} {axis}" for letter in LETTERS[:tokens] for axis in "hv")
    observe, boards = partial(_observe, side, tokens), partial(_Rooms, side, tokens)
    return Encoding(
        actions, (1 + 2 * tokens, side, side), np.int8, observe, boards, ("side", "tokens")
    )


def _observe(side: int, tokens: int, state: StateDict) -> Observations:
    width, height = state["width"], state["height"]
    if max(width, height) > side:
        limit = f"{side} by {side}; give side={max(width, height)}"
        raise ValueError(f"it is {width} by {height} cells, and the observation holds {limit}")
    planes = np.zeros((1 + 2 * tokens, side, side), np.int8)
    planes[0, :height, :width] = [[cell == "." for cell in row] for row in state["grid"]]
    for token in state["tokens"]:
        if (index := LETTERS.index(token["id"])) >= tokens:
            limit = f"A to {LETTERS[tokens - 1]}; give tokens={index + 1} or more"
            raise ValueError(f"it has token {token['id']}, and the observation holds {limit}")
        planes[1 + index, token["position"]["y"], token["position"]["x"]] = 1
        planes[1 + tokens + index, token["goal"]["y"], token["goal"]["x"]] = 1
    return planes


class _Rooms(Boards):
    """A token that a room lacks stays at (0, 0), and so does its goal."""

    def __init__(self, side: int, tokens: int, count: int) -> None:
        self.planes = np.zeros((count, 1 + 2 * tokens, side, side), np.int8)
        self._side, self._tokens = side, tokens
        self._all = np.arange(count)
        self._has_token = np.zeros((count, tokens), bool)
        self._x, self._y, self._goals = np.zeros((3, count, tokens), np.intp)
        # Each row and each column has a bit for each of its free cells. Those of all boards lie
        # end to end, and a board's start at its place in `_first`.
        self._rows, self._columns = np.zeros((2, count * side), np.intp)
        self._first = self._all * side
        self._moves: Masks | None = None

    def load(self, boards: Numbers, starts: Observations) -> None:
        self.planes[boards] = starts
        side, bits = self._side, 1 << np.arange(self._side)
        tokens, goals = np.split(starts[:, 1:].reshape(len(starts), -1, side * side), 2, axis=1)
        self._has_token[boards], self._goals[boards] = tokens.any(2), goals.argmax(2)
        self._y[boards], self._x[boards] = np.divmod(tokens.argmax(2), side)
        free = starts[:, 0] > tokens.any(1).reshape(-1, side, side)
        self._rows.reshape(-1, side)[boards] = free @ bits
        self._columns.reshape(-1, side)[boards] = bits @ free
        self._moves = None

    def step(self, actions: Numbers) -> Stepped:
        boards, token, is_down = self._all, actions >> 1, actions & 1
        has_token, shift = self._has_token[boards, token], self._all_moves()[boards, actions]
        x, y = self._x[boards, token], self._y[boards, token]
        to_x = self._x[boards, token] = x + shift * (1 - is_down)
        to_y = self._y[boards, token] = y + shift * is_down
        for across, down, mark in (x, y, 0), (to_x, to_y, has_token):
            self.planes[boards, 1 + token, down, across] = mark
            self._rows[self._first + down] ^= 1 << across
            self._columns[self._first + across] ^= 1 << down
        self._moves = None
        won = (self._y * self._side + self._x == self._goals).all(1)
        outcomes = np.where(has_token, won + (shift != 0).astype(np.intp), -1)
        return Stepped(_OUTCOMES[outcomes], won, np.zeros_like(won))

    def action_masks(self) -> Masks:
        return np.not_equal(self._all_moves(), 0).astype(np.int8)

    def _all_moves(self) -> Masks:
        """How far each action would move its token."""
        if self._moves is None:
            table, first = shifts(self._side), self._first[:, None]
            across = table[self._rows[first + self._y], self._x]
            down = table[self._columns[first + self._x], self._y]
            moves = np.stack([across, down], 2) * self._has_token[:, :, None]
            self._moves = moves.reshape(len(moves), -1)
        return self._moves
