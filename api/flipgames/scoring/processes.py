"""A process for a bot, so that a hang or a crash costs it one episode and no more.

It gets a line of JSON for each move, and answers with a line. It is no security boundary: the bot
runs with its user's rights.
"""

import asyncio
import json
import os
import shlex
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.json import encode

from flipgames.errors.fatal import BotError

_IMPORT_SECONDS = 120
_MAX_REPLY_BYTES = 16 * 1024 * 1024


class BotFailed(Exception):
    """The bot gave no reply, and its episode is over."""

    def __init__(self, cause: str, can_go_on: bool = False) -> None:
        super().__init__(cause.encode(errors="replace").decode())
        self.can_go_on = can_go_on
        """Whether its process is fit for the next episode."""


class BotProcess:
    """A command in any language. It is started when it is first needed, and after a failure."""

    def __init__(self, name: str, command: Sequence[str] | None = None) -> None:
        self.name = name
        self._command = command or shlex.split(name)
        self._process: Process | None = None

    async def start(self) -> None:
        if self._process is None:
            try:
                # In a session of its own, it does not get the Ctrl+C that is meant for the judge.
                self._process = await asyncio.create_subprocess_exec(
                    *self._command,
                    stdin=PIPE,
                    stdout=PIPE,
                    limit=_MAX_REPLY_BYTES,
                    start_new_session=True,
                )
            except OSError as error:
                raise BotError(f"Cannot run {self._command[0]}: {error.strerror}.") from None
            await self._wait_until_ready()

    async def ask(self, question: Mapping[str, object]) -> str:
        assert self._process and self._process.stdin
        self._process.stdin.write(encode(question) + b"\n")
        # JSON can spell half of a surrogate pair, which could then not be stored.
        return self._reply_in(await self._read_line()).encode(errors="replace").decode()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)  # A launcher's children go with it.
            await process.communicate()

    async def _wait_until_ready(self) -> None:
        pass

    def _reply_in(self, line: str) -> str:
        """A JSON string can hold a reply of many lines."""
        with suppress(ValueError):
            if line.startswith('"'):
                return str(json.loads(line))
        return line

    async def _read_line(self) -> str:
        assert self._process and self._process.stdout
        try:
            line = await self._process.stdout.readline()
        except ValueError:
            raise BotFailed(f"A reply was longer than {_MAX_REPLY_BYTES:,} bytes") from None
        if not line:
            raise BotFailed("The bot's process ended")
        return line.decode("utf-8-sig", "replace").strip()


class PythonBotProcess(BotProcess):
    """A function, which `host` calls."""

    def __init__(self, name: str, game_id: str) -> None:
        super().__init__(
            name, [sys.executable, "-P", "-m", "flipgames.scoring.host", game_id, name]
        )

    async def _wait_until_ready(self) -> None:
        """The time that importing takes does not count against any episode."""
        try:
            async with asyncio.timeout(_IMPORT_SECONDS):
                self._reply_in(await self._read_line())
        except (BotFailed, TimeoutError) as failure:
            cause = str(failure) or "importing it took too long"
            raise BotError(f"Cannot load the bot {self.name}: {cause}") from None

    def _reply_in(self, line: str) -> str:
        message = json.loads(line)
        if "error" in message:
            raise BotFailed(message["error"], can_go_on=True)
        return str(message["reply"])
