"""The one exception for a request that cannot be met.

What a game's rules decide, such as a collision, is an outcome and never a refusal.
"""

import errno
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from flipgames.errors.codes import ProblemCode


class Fault(NamedTuple):
    """What is wrong, and the keys and indexes that lead to it."""

    path: tuple[str | int, ...]
    detail: str

    @property
    def pointer(self) -> str:
        """The path as a JSON Pointer (RFC 6901)."""
        return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in self.path)


class Refusal(Exception):
    def __init__(
        self,
        code: ProblemCode,
        detail: str,
        faults: Sequence[Fault] = (),
        session: Mapping[str, object] | None = None,
        retry_after: int = 1,
    ) -> None:
        # Pickle rebuilds an exception from these arguments when it leaves a worker process.
        super().__init__(code, detail, faults, session, retry_after)
        self.code: ProblemCode = code
        self.detail = detail
        self.faults = faults
        self.session = session
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.detail

    @classmethod
    def without_field(cls, code: ProblemCode, detail: str) -> Self:
        """A refusal whose one fault is in a header, a query or the body as a whole."""
        return cls(code, detail, [Fault((), detail)])


def refusal_for_crash(error: Exception) -> Refusal:
    """What a client is told of an exception that nothing expected."""
    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
        return Refusal("server_busy", "The server has too many open files. Try again shortly.")
    return Refusal("internal_error", "The server failed. Its log has the cause.")


def no_such_level(figure: str, detail: str) -> Refusal:
    return Refusal("no_such_level", detail, [Fault(("generate", figure), detail)])


def server_stopping() -> Refusal:
    return Refusal("server_busy", "The server is stopping. Try again shortly.")
