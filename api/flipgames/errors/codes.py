"""Every reason for which a request can be refused, and its HTTP status."""

from typing import Literal

ProblemCode = Literal[
    "malformed_json",
    "malformed_request",
    "unauthorized",
    "hints_disabled",
    "origin_not_allowed",
    "host_not_allowed",
    "session_not_found",
    "not_found",
    "method_not_allowed",
    "request_timeout",
    "version_conflict",
    "body_too_large",
    "unsupported_media_type",
    "invalid_request",
    "invalid_level",
    "invalid_save",
    "unsupported_save_version",
    "idempotency_key_reused",
    "rate_limited",
    "headers_too_large",
    "internal_error",
    "server_full",
    "server_busy",
    "store_unavailable",
]

STATUSES: dict[ProblemCode, int] = {
    "malformed_json": 400,
    "malformed_request": 400,
    "unauthorized": 401,
    "hints_disabled": 403,
    "origin_not_allowed": 403,
    "host_not_allowed": 403,
    "session_not_found": 404,
    "not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "version_conflict": 409,
    "body_too_large": 413,
    "unsupported_media_type": 415,
    "invalid_request": 422,
    "invalid_level": 422,
    "invalid_save": 422,
    "unsupported_save_version": 422,
    "idempotency_key_reused": 422,
    "rate_limited": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "server_full": 503,
    "server_busy": 503,
    "store_unavailable": 503,
}

TEMPORARY_STATUSES = (429, 503)
"""A refusal with one of these comes with `Retry-After`."""
