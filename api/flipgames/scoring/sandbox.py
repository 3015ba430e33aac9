"""A process for a bot, so that a hang or a crash costs it one episode and no more.

It is no security boundary: the bot runs with its user's rights.
"""

import multiprocessing
import os
import signal
import sys
from multiprocessing.connection import Connection
from typing import Any, Self

from flipgames.errors.fatal import BotError
from flipgames.scoring.episodes import BASELINES, Ending, Puzzle, load_bot, play_episode
from flipgames.service.workers.child import end_with_parent

_IMPORT_SECONDS = 120


class Sandbox:
    def __init__(self, bot: str, max_moves: int, seconds: float) -> None:
        self.bot = bot
        self._max_moves = max_moves
        self._seconds = seconds
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[self.bot, self._max_moves, theirs])
        self._process.start()
        theirs.close()
        # The time that importing takes does not count against any episode.
        try:
            failure = self._receive(_IMPORT_SECONDS)
        except (EOFError, OSError):
            failure = "importing it ended the process or took too long"
        if failure:
            self._stop()
            raise BotError(f"Cannot load the bot {self.bot}: {failure}")

    def play(self, puzzle: Puzzle) -> Ending:
        try:
            self._pipe.send(puzzle)
            ending: Ending = self._receive(self._seconds)
            return ending
        except TimeoutError:
            ending = Ending("timeout", error=f"No end after {self._seconds:g} seconds")
        except (EOFError, OSError):
            ending = Ending("error", error="The bot's process ended")
        self._stop()
        self._start()
        return ending

    def _receive(self, seconds: float) -> Any:
        if not self._pipe.poll(seconds):
            raise TimeoutError
        return self._pipe.recv()

    def _stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()


def _serve(bot: str, max_moves: int, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    os.dup2(2, 1)  # What a bot prints must not get into the scorecard.
    sys.stdout = sys.stderr
    sys.path.insert(0, "")
    try:
        if bot not in BASELINES:
            load_bot(bot)
    except Exception as error:
        pipe.send(f"{type(error).__name__}: {error}")
        return
    pipe.send(None)
    while True:
        pipe.send(play_episode(bot, pipe.recv(), max_moves))
