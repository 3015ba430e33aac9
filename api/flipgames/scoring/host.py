"""The program that makes a Python function speak the line protocol. It judges nothing."""

import asyncio
import importlib
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from flipgames.agents import Unavailable
from flipgames.contract.api_models import api_models
from flipgames.engine.game import AnyGame
from flipgames.files.installed import game_named

_EXTRA_PARAMETERS = ("prompt", "feedback", "notes")
_MAX_TRACEBACK = 4_000


def main(game_id: str, name: str) -> None:
    questions = _read_questions()
    with os.fdopen(os.dup(1), "wb") as answers, asyncio.Runner() as runner:
        os.dup2(2, 1)  # What a bot prints must not be taken for its reply.
        sys.stdout = sys.stderr
        sys.path.insert(0, "")

        def send(**message: object) -> None:
            text = json.dumps(message, ensure_ascii=False)
            answers.write(text.encode(errors="replace") + b"\n")
            answers.flush()

        try:
            function, ready = _load(name)
            bot = _Bot(game_named(game_id), function, runner)
            send(reply="", notes=ready)
        except Unavailable as outage:
            return send(unavailable=f"{outage!s:.1000}")
        except Exception as error:
            return send(error=f"{type(error).__name__}: {error}")
        while True:
            question = json.loads(questions.get()) | {"notes": {}}
            try:
                reply = bot.answer(question)
                send(reply=reply, notes=to_jsonable_python(question["notes"], fallback=repr))
            except Unavailable as outage:
                send(unavailable=f"{outage!s:.1000}")
            except Exception as error:
                send(error=_describe(error), traceback=traceback.format_exc()[-_MAX_TRACEBACK:])


def _read_questions() -> "SimpleQueue[bytes]":
    """A thread reads them, so that even a bot that hangs ends when the judge does."""
    questions: SimpleQueue[bytes] = SimpleQueue()
    own_input = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def read() -> None:
        with os.fdopen(own_input, "rb") as lines:
            for line in lines:
                questions.put(line)
        os._exit(0)

    Thread(target=read, daemon=True).start()
    return questions


def _load(name: str) -> tuple[Callable[..., object], object]:
    """The bot, and what its module says about it."""
    module, _, function = name.partition(":")
    if not module or not function:
        raise ValueError("a bot is named module:function, or is random or optimal")
    bot: Callable[..., object] = getattr(loaded := importlib.import_module(module), function)
    if not callable(bot):
        raise TypeError(f"{function} is not a function")
    if not isinstance(about := getattr(loaded, "ABOUT", {}), dict):
        raise TypeError("ABOUT must be a JSON object")
    waits = bool(getattr(loaded, "WAITS_ON_ENDPOINT", False))
    return bot, {"about": json.loads(json.dumps(about, allow_nan=False)), "waits": waits}


class _Bot:
    def __init__(self, game: AnyGame, call: Callable[..., object], runner: asyncio.Runner) -> None:
        self._game, self._call, self._runner = game, call, runner
        self._keywords: list[str] = []
        with suppress(ValueError):  # A compiled function may have no signature.
            after_session = list(inspect.signature(call).parameters)[1:]
            self._keywords = [name for name in after_session if name in _EXTRA_PARAMETERS]

    def answer(self, question: dict[str, Any]) -> str:
        # A bot that uses `random` plays the same each time, wherever an episode was interrupted.
        random.seed(f"{question['session']['id']} {question['number']}")
        session = self._game.models.session.model_validate(question["session"])
        reply = self._call(session, **{name: question[name] for name in self._keywords})
        if inspect.isawaitable(reply):
            reply = self._runner.run(_awaited(reply))
        return reply if isinstance(reply, str) else self._as_text(reply)

    def _as_text(self, reply: object) -> str:
        with suppress(ValueError):
            request = api_models(self._game).action_request(action=reply)
            if action := self._game.read_action(request.action):
                return action
        return "" if reply is None else to_json(reply, fallback=repr).decode()


async def _awaited(reply: Awaitable[object]) -> object:
    return await reply


def _describe(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error!s:.200} ({last.filename}, line {last.lineno})"


if __name__ == "__main__":
    main(*sys.argv[1:])
