"""One level of any game, played by a model's replies and scored as `flipgames eval` scores it."""

from flipgames import sim
from flipgames.agents import read_reply

RETRIES = 2


class Episode:
    def __init__(self, game: str, seed: int, max_moves: int = 500) -> None:
        self.position = sim.start(game, seed=seed, difficulty="easy")
        self.par = len(self.position.solution() or ())
        self.max_moves, self.moves, self.unread = max_moves, 0, 0

    @property
    def prompt(self) -> str:
        advice = "\nYour last reply did not choose exactly one action.\n" if self.unread else ""
        return self.position.prompt + advice

    @property
    def is_over(self) -> bool:
        return self.position.status != "playing" or self.moves >= self.max_moves

    @property
    def score(self) -> float:
        return self.par / self.moves if self.position.status in ("solved", "completed") else 0.0

    def answer(self, reply: str) -> None:
        """A reply that cannot be read is asked for again, and in the end costs a move."""
        action = read_reply(self.position.game, reply)
        if action is None and self.unread < RETRIES:
            self.unread += 1
        elif not self.is_over:
            self.position, _ = self.position.step(action or "")
            self.moves, self.unread = self.moves + 1, 0
