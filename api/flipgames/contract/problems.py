"""Errors, as RFC 9457 problem documents."""

from typing import Generic, TypeVar, cast

from pydantic import Field

from flipgames.contract.dicts import ConflictDict, ProblemDict, SessionDict
from flipgames.engine.fields import Output
from flipgames.errors.codes import STATUSES, ProblemCode
from flipgames.errors.refusal import Refusal

SessionT = TypeVar("SessionT")

MEDIA_TYPE = "application/problem+json"


def title_of(code: ProblemCode) -> str:
    return code.replace("_", " ").capitalize().replace("json", "JSON")


class ProblemError(Output):
    """One fault in a request."""

    pointer: str
    """A JSON Pointer into the body; empty for the body as a whole, a header or a query."""
    detail: str


class Problem(Output):
    """Why a request was refused."""

    type: str = Field(default_factory=lambda: "about:blank")
    """`urn:flipgames:problem:` and then the code. It names the problem, and is no link."""
    status: int
    title: str
    detail: str
    """The cause and what to do, for a person."""
    code: str = Field(examples=list(STATUSES))
    """Stable, for a program. Later releases may add codes."""
    errors: list[ProblemError]
    """Where the faults of a 422 are; otherwise empty."""


class Conflict(Problem, Generic[SessionT]):
    """A move was refused: the version differs, no actions are left, or the contest has closed."""

    session: SessionT
    """The session as it is now."""


def problem_of(refusal: Refusal) -> ProblemDict | ConflictDict:
    problem: ProblemDict = {
        "type": f"urn:flipgames:problem:{refusal.code}",
        "status": STATUSES[refusal.code],
        "title": title_of(refusal.code),
        "detail": refusal.detail,
        "code": refusal.code,
        "errors": [{"pointer": fault.pointer, "detail": fault.detail} for fault in refusal.faults],
    }
    if refusal.session is None:
        return problem
    return ConflictDict(**problem, session=cast(SessionDict, refusal.session))
