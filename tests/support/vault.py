"""A guessing game, in whose secret a marker is planted."""

import os
from pathlib import Path

from flipgames.puzzle import Level, Puzzle, State

MARKER = "xyzzy"


class Lock(Level):
    secret: str


class Inside(State):
    secret: str
    guesses: tuple[str, ...] = ()


class Outside(State):
    tries: int


class Vault(Puzzle[Lock, Inside]):
    id = "vault"
    title = "Vault"
    rules = "Guess the secret's last letter in three tries."
    actions = ("a", "b", "c", "kick")
    campaign = (Lock(secret=f"{MARKER}-b"), Lock(secret=f"{MARKER}-c"))

    def start(self, level):
        return Inside(secret=level.secret)

    def step(self, state, action):
        if action == "kick" and len(state.guesses) == 1:
            raise KeyError(state.secret)
        return state.model_copy(update={"guesses": (*state.guesses, action)})

    def status(self, state):
        if state.secret[-1] in state.guesses:
            return "won"
        return "lost" if len(state.guesses) == 3 else "playing"

    def view(self, state) -> Outside:
        return Outside(tries=len(state.guesses))

    def legal_actions(self, seen):
        assert type(seen) is Outside
        return self.actions

    def words(self, seen):
        return repr(seen)

    def cells(self, seen):
        return [[repr(seen)]]

    def encode(self, seen):
        return [len(repr(seen)) / 100]

    def generate(self, random, difficulty):
        return Lock(secret=f"{MARKER}-{random.pick('abc')}")


class Audited(Vault):
    """It writes each step to the file that STEPS names, in whichever process that is taken."""

    def step(self, state, action):
        after = state.model_copy(update={"guesses": (*state.guesses, action)})
        with Path(os.environ["STEPS"]).open("a") as file:
            print(state.secret, *after.guesses, file=file)
        return after
