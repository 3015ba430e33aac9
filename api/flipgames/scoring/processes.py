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
from asyncio.subprocess import Process, SubprocessStreamProtocol
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

import psutil
from msgspec.json import encode
from pydantic_core import from_json

from flipgames.agents import Unavailable
from flipgames.engine.fields import Json
from flipgames.errors.fatal import BotError

MAX_REPLY_BYTES = 1024 * 1024
_MAX_LINE_BYTES = 8 * MAX_REPLY_BYTES  # JSON may spell a byte with six.
_IMPORT_SECONDS = 120
_TEMPORARY_FAILURE = 75
"""The exit status that sysexits.h calls EX_TEMPFAIL."""
_MARK = "FLIPGAMES_BOT"
"""Each process that a bot starts inherits this variable, even one that leaves its group."""


class BotFailed(Exception):
    """The bot gave no reply, and its episode is over."""

    def __init__(self, cause: str, can_go_on: bool = False, traceback: str | None = None) -> None:
        super().__init__(cause)
        self.traceback = traceback
        self.can_go_on = can_go_on
        """Whether its process is fit for the next episode."""


class Reply(NamedTuple):
    text: str
    notes: Json | None = None

    def within_bounds(self) -> "Reply":
        return TOO_LONG if len(self.text.encode(errors="replace")) > MAX_REPLY_BYTES else self


TOO_LONG = Reply("", {"too_long": True})


def split_command(line: str, is_windows: bool = sys.platform == "win32") -> list[str]:
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if is_windows:
        words.escape = ""  # There a backslash separates folders.
    return list(words)


class BotProcess:
    """A command in any language. It is started when it is first needed, and after a failure."""

    def __init__(self, name: str, command: Sequence[str] | None = None) -> None:
        self.name = name
        self.about: Json | None = None
        self.waits_on_endpoint = False
        """If so, a timeout says nothing about its play."""
        self._command = command or split_command(name)
        self._process: Process | None = None
        self._mark = uuid4().hex

    async def start(self) -> None:
        if self._process:
            return
        loop = asyncio.get_running_loop()
        try:
            # In a session of its own, it does not get the Ctrl+C that is meant for the judge.
            self._transport, protocol = await loop.subprocess_exec(
                lambda: SubprocessStreamProtocol(_MAX_LINE_BYTES, loop),
                *self._command,
                stderr=None,
                env={**os.environ, _MARK: self._mark},
                start_new_session=True,
            )
        except OSError as error:
            raise BotError(f"Cannot run {self._command[0]}: {error.strerror}.") from None
        self._process = Process(self._transport, protocol, loop)
        await self._wait_until_ready()

    async def ask(self, question: Mapping[str, object], number: int) -> Reply:
        """`number` is how many answers the episode has had."""
        assert self._process and self._process.stdin
        self._process.stdin.write(encode(question) + b"\n")
        line = await self._read_line()
        return TOO_LONG if line is None else self._reply_in(line).within_bounds()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if not process:
            return
        if sys.platform != "win32":
            # macOS refuses to signal a group whose processes have all ended.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        # A child may have left the group. It still has the mark, and cannot be older than we are.
        born = psutil.Process().create_time()
        for other in psutil.process_iter():
            with suppress(psutil.Error):
                if other.create_time() >= born and other.environ().get(_MARK) == self._mark:
                    other.kill()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 0.5)
        self._transport.close()  # Nothing that is left may hold us by its end of a pipe.

    async def _wait_until_ready(self) -> None:
        pass

    def _reply_in(self, line: str) -> Reply:
        """A JSON string can hold a reply of many lines, and an object can add notes to one."""
        with suppress(ValueError, RecursionError):
            # JSON can spell half of a surrogate pair, which could then not be stored.
            whole = json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace")
            match from_json(whole):
                case {"reply": str(text), "notes": dict(notes)}:
                    return Reply(text, notes or None)
                case str(text) | {"reply": str(text)}:
                    return Reply(text)
        return Reply(line)

    async def _read_line(self) -> str | None:
        """None for one that is too long, which is read to its end and dropped."""
        assert self._process and self._process.stdout
        stream, is_too_long = self._process.stdout, False
        while True:
            try:
                line = await stream.readuntil()
            except asyncio.LimitOverrunError as overrun:
                is_too_long = bool(await stream.readexactly(overrun.consumed))
                continue
            except asyncio.IncompleteReadError as end:
                if not (line := end.partial):
                    raise await self._why_it_ended() from None
            return None if is_too_long else line.decode("utf-8-sig", "replace").strip()

    async def _why_it_ended(self) -> Exception:
        assert self._process
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), 5)
        if self._process.returncode == _TEMPORARY_FAILURE:
            return Unavailable(f"{self.name} exited with {_TEMPORARY_FAILURE}")
        return BotFailed("The bot's process ended")


class PythonBotProcess(BotProcess):
    """A function, which `host` calls."""

    def __init__(self, name: str, game: str) -> None:
        super().__init__(name, [sys.executable, "-P", "-m", "flipgames.scoring.host", game, name])

    async def ask(self, question: Mapping[str, object], number: int) -> Reply:
        return await super().ask({**question, "number": number}, number)

    async def _wait_until_ready(self) -> None:
        """The time that importing takes does not count against any episode."""
        try:
            async with asyncio.timeout(_IMPORT_SECONDS):
                if (line := await self._read_line()) is None:
                    raise BotFailed("its ABOUT is too long")
                ready = self._reply_in(line).notes or {}
                self.about, self.waits_on_endpoint = ready["about"] or None, ready["waits"]
        except (BotFailed, TimeoutError) as failure:
            cause = str(failure) or "importing it took too long"
            raise BotError(f"Cannot load the bot {self.name}: {cause}") from None

    def _reply_in(self, line: str) -> Reply:
        match from_json(line):
            case {"unavailable": cause}:
                raise Unavailable(cause)
            case {"error": cause} as message:
                raise BotFailed(cause, can_go_on=True, traceback=message.get("traceback"))
            case message:
                return Reply(message["reply"], message["notes"] or None)
