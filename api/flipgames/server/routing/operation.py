"""An operation, declared once. Its route and its part of the contract are both made from this."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Generic, Literal, NoReturn, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError

from flipgames.contract.paths import SESSION, SHARED
from flipgames.engine.fields import Input, Json
from flipgames.engine.permissions import UNRANKED_ONLY, Permission
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.keys import KeyRule
from flipgames.server.routing.races import first_to_end, hang_up
from flipgames.stores.receipts import Key

T = TypeVar("T")
InputT = TypeVar("InputT", covariant=True)

EVENT_STREAM = "text/event-stream"

_ANY_REQUEST: tuple[ProblemCode, ...] = (
    "malformed_request",
    "host_not_allowed",
    "request_timeout",
    "headers_too_large",
    "internal_error",
    "server_busy",
)

Content = Mapping[str, Json]
"""The schema for each media type of an answer that is not JSON."""


@dataclass(slots=True)
class Call(Generic[InputT]):
    """One request to an operation, once it has passed every check."""

    request: Request
    input: InputT
    """The body of a POST, or the query of a GET, as its model."""
    key: Key | None

    @property
    def session_id(self) -> str:
        session_id: str = self.request.scope["path_params"]["session_id"]
        return session_id

    async def unless_abandoned(self, work: Awaitable[T]) -> T:
        """Await `work`, but cancel it if the client hangs up. It must not write to the store."""
        return await first_to_end(work, self._refuse_on_hang_up())

    async def _refuse_on_hang_up(self) -> NoReturn:
        await hang_up(self.request.receive)
        raise Refusal("server_busy", "The connection closed, so the work was dropped.")


@dataclass(frozen=True)
class Operation:
    method: Literal["GET", "POST", "DELETE"]
    path: str
    endpoint: Callable[[Call[Any]], Awaitable[Response]]
    body: type[Input] | None = None
    _: KW_ONLY
    id: str = ""
    tag: str = ""
    docstring: str = ""
    """A summary, and after a blank line perhaps a description."""
    example: Mapping[str, object] | None = None
    """An example of the body."""
    query: type[Input] | None = None
    answer: type[BaseModel] | None = None
    content: Content | None = None
    status: int = 200
    location: str | None = None
    """The path of what a 201 has made."""
    conflict: type[BaseModel] | None = None
    """The model of a `version_conflict`, if the operation checks a version."""
    key_rule: KeyRule | None = None
    needs_api_key: bool = False
    permission: Permission | None = None
    """What a session must allow for it. Its endpoint checks that, as with `permitted`."""
    is_costly: bool = False
    """Whether it counts against a client's rate limit."""
    own_problems: tuple[ProblemCode, ...] = ()
    """Those that the endpoint raises, beside those that follow from the fields above."""

    @property
    def is_stream(self) -> bool:
        return EVENT_STREAM in (self.content or ())

    @cached_property
    def needs_body(self) -> bool:
        """Whether an empty one would be refused."""
        try:
            if self.body:
                self.body.model_validate({})
        except ValidationError:
            return True
        return False

    @property
    def problems(self) -> set[ProblemCode]:
        """Every code with which the operation can be refused."""
        codes: set[ProblemCode] = {*_ANY_REQUEST, *self.own_problems}
        if self.method != "GET":
            codes.add("origin_not_allowed")
        if SESSION in self.path or SHARED in self.path:
            codes |= {"session_not_found", "not_found", "store_unavailable"}
        if self.body:
            codes |= {
                "malformed_json",
                "body_too_large",
                "unsupported_media_type",
                "invalid_request",
            }
        if self.query:
            codes.add("invalid_request")
        if self.conflict:
            codes.add("version_conflict")
        if self.key_rule:
            codes |= {"idempotency_key_reused", "server_full", "store_unavailable"}
        if self.needs_api_key:
            codes.add("unauthorized")
        if self.permission:
            codes.add("not_permitted")
        if self.permission in UNRANKED_ONLY:
            codes.add("ranked_session")
        if self.permission == "hint":
            codes.add("hints_disabled")
        if self.is_costly:
            codes.add("rate_limited")
        return codes
