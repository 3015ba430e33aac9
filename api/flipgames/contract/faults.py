"""What a test may ask of a server in test mode."""

from typing import Annotated, Literal

from pydantic import Field

from flipgames.engine.fields import AS_JSON_INTEGER, Input

FaultCode = Literal[
    "store_unavailable",
    "server_busy",
    "server_full",
    "rate_limited",
    "internal_error",
    "extra_not_installed",
    "request_timeout",
    "malformed_request",
    "headers_too_large",
    "host_not_allowed",
]
"""The problems that a request can meet however sound it is."""


class FaultRequest(Input):
    """A fault for the next matching requests to meet."""

    fault: Literal[FaultCode, "delay", "drop_request", "drop_reply", "drop_stream"]
    session_id: Annotated[str, Field(max_length=64)] | None = None
    """Only requests to this session, or to its link, match. A share id matches its link alone."""
    operation: Annotated[str, Field(max_length=64)] | None = None
    """Only requests to the operation with this id match."""
    times: Annotated[int, Field(strict=True, ge=1, le=1_000_000), AS_JSON_INTEGER] | None = None
    """How many requests meet it; 1 if left out."""
    delay_ms: Annotated[int, Field(strict=True, ge=0, le=600_000), AS_JSON_INTEGER] | None = None
    """A wait before the fault; 1,000 if left out for `delay`, and otherwise 0."""
