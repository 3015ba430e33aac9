"""One level of any game, played by a model's replies and scored as `flipgames eval` scores it."""

import random

from flipgames import sim
from flipgames.agents import read_reply

RETRIES = 2
STUCK_AFTER = 100
TRAINING_SEEDS = range(10**9, 10**12)  # Models are scored on others.


class Episode:
    def __init__(self, game: str, seed: int | None = None, max_moves: int | None = None) -> None:
        seed = random.choice(TRAINING_SEEDS) if seed is None else seed
        self.position = sim.start(game, seed=seed, difficulty="easy")
        self.has_own_score = self.position.has_own_score
        self.par = 0 if self.has_own_score else len(self.position.solution() or ())
        self.max_moves = max_moves or (10_000 if self.has_own_score else 500)
        self.moves = self.unread = self.idle_moves = 0
        self.reached = {self.position.key}

    @property
    def prompt(self) -> str:
        advice = "\nYour last reply did not choose exactly one action.\n" if self.unread else ""
        return self.position.prompt + advice

    @property
    def is_over(self) -> bool:
        is_stuck = self.has_own_score and self.idle_moves >= STUCK_AFTER
        return self.position.status != "playing" or self.moves >= self.max_moves or is_stuck

    @property
    def score(self) -> float | None:
        """An own score is None until the level ends. A 0 could reward a model for stopping."""
        if self.has_own_score:
            return None if self.position.status == "playing" else self.position.state.score
        return self.par / self.moves if self.position.status in ("solved", "completed") else 0.0

    def answer(self, reply: str) -> None:
        """A reply that cannot be read is asked for again, and in the end costs a move."""
        action = read_reply(self.position.game, reply)
        if action is None and self.unread < RETRIES:
            self.unread += 1
        elif not self.is_over:
            self.position, _ = self.position.step(action or "")
            self.moves, self.unread = self.moves + 1, 0
            self.idle_moves = self.idle_moves + 1 if self.position.key in self.reached else 0
            self.reached.add(self.position.key)
