"""One request and its retries."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar
from uuid import uuid4

import httpx
from pydantic import ValidationError
from pydantic_core import to_json

from flipgames.contract.problems import Problem
from flipgames.engine.actions import Action, type_of
from flipgames.engine.fields import Json
from flipgames.engine.puzzle import Level

T = TypeVar("T")

_FIRST_PAUSE = 0.1
_MAX_PAUSE = 5.0
# A program that is told to wait longer than this gets the error, since it would seem to hang.
_MAX_RETRY_AFTER = 60
UNAPPLIED_STATUSES = (408, 429)
"""The request was refused before anything was applied, so any may be sent again."""
UNAVAILABLE_STATUSES = (502, 503, 504)
"""The server, or a proxy in front of it, could not answer. The request may have been applied."""


class ApiError(Exception):
    """A request failed.

    `code` is the problem's. Where there is no problem document, it is `connection_failed` or
    `unexpected_answer`, and `problem` is None.
    """

    def __init__(self, code: str, detail: str, problem: Problem | None = None) -> None:
        super().__init__(code, detail, problem)
        self.code = code
        self.detail = detail
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Call(NamedTuple, Generic[T]):
    method: str
    path: str
    read: Callable[[bytes], T]
    body: dict[str, Any] | None = None
    repeat: Literal["freely", "with_key", "never"] = "freely"
    """Whether it may be sent again when nobody knows if it was applied."""
    key: str | None = None
    """The caller's own idempotency key."""


class Backoff:
    """Counts failures, and says whether to try again and after what pause."""

    def __init__(self, retries: int) -> None:
        self._retries = retries
        self.failures = 0
        self.pause = 0.0

    def allows_retry(self, worthwhile: bool = True, wait: int = 0) -> bool:
        self.pause = max(wait, min(_FIRST_PAUSE * 2 ** min(self.failures, 9), _MAX_PAUSE))
        self.failures += 1
        return worthwhile and self.failures <= self._retries and wait <= _MAX_RETRY_AFTER


class Attempts(Backoff, Generic[T]):
    """Decides whether a failed request is sent again. It does no I/O."""

    def __init__(self, call: Call[T], http: httpx.Client | httpx.AsyncClient, retries: int) -> None:
        headers = {"Content-Type": "application/json"}
        if call.repeat == "with_key":
            headers["Idempotency-Key"] = call.key or str(uuid4())
        content = None if call.body is None else serialize(call.body)
        self.request = partial(
            http.build_request, call.method, call.path, content=content, headers=headers
        )
        """It is made anew for each attempt, since a site may have renewed a cookie."""
        self._call = call
        super().__init__(retries)

    @contextmanager
    def retrying(self) -> Iterator[None]:
        """Swallow a failure that is worth another attempt."""
        repeatable = self._call.repeat != "never"
        try:
            yield
        except httpx.TransportError as cause:
            unsent = isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout)
            if not self.allows_retry(unsent or repeatable):
                raise no_answer(self.request().url, cause) from cause
        except httpx.HTTPStatusError as cause:
            response = cause.response
            wait = response.headers.get("Retry-After", "")
            error, status = error_in(response), response.status_code
            temporary = status in UNAPPLIED_STATUSES or (
                status in UNAVAILABLE_STATUSES if repeatable else error.code == "server_busy"
            )
            if not self.allows_retry(temporary, int(wait) if wait.isdecimal() else 0):
                raise error from None

    def read(self, response: httpx.Response) -> T:
        # If a repeated delete finds nothing, an earlier attempt got through.
        if not (self.failures and self._call.method == "DELETE" and response.status_code == 404):
            response.raise_for_status()
        try:
            return self._call.read(response.content)
        except ValueError as cause:
            raise _unexpected(response) from cause


def serialize(body: Json) -> bytes:
    if levels := body.get("levels"):
        body = body | {"levels": [*map(_whole, levels)]}
    if "action" in body:
        body = _with_whole_action(body)
    if actions := body.get("actions"):
        body = body | {"actions": [*map(_whole, actions)]}
    if steps := body.get("steps"):
        body = body | {"steps": [*map(_with_whole_action, steps)]}
    # NumPy's integers are not ints, but like every integer type they have an index.
    return to_json(body, exclude_none=True, fallback=operator.index)


def _with_whole_action(fields: Json) -> Json:
    return fields | {"action": _whole(fields["action"])}


def _whole(value: object) -> object:
    """Leaving out a None would give an author's field its default, which may be another value."""
    if not isinstance(value, Level | Action):
        return value
    from flipgames.games.authored.dumping import written  # Most clients have no such game.

    kind = {"type": type_of(type(value))} if isinstance(value, Action) else {}
    return kind | fields if (fields := written(value)) is not None else value


def no_answer(url: httpx.URL, cause: Exception) -> ApiError:
    detail = f"No answer came from {url.netloc.decode()}: {str(cause) or type(cause).__name__}"
    return ApiError("connection_failed", detail)


def error_in(response: httpx.Response) -> ApiError:
    try:
        problem = Problem.model_validate_json(response.content, extra="allow")
    except ValidationError:
        return _unexpected(response)
    return ApiError(problem.code, problem.detail, problem)


def _unexpected(response: httpx.Response) -> ApiError:
    detail = f"The answer (HTTP {response.status_code}) is not one that flipgames gives"
    if response.status_code in (401, 403):
        detail += ". If a site asks for a sign-in, give the client its `headers` or `cookies`"
    return ApiError("unexpected_answer", detail)
