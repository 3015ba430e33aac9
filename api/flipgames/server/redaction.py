"""Keeping session ids, which are credentials, out of logs."""

import logging
import re

# Our own lines never hold an id, but a library's line or a traceback could.
_SESSION_ID = re.compile(
    r"(/v1/games/[^/\s]+/(?:sessions|shared)/|/test/sessions/)[^/\s\"']+|(flipgames:\{)[^}]+"
)
_HOSTS_LOGGERS = ("uvicorn.access", "uvicorn.error", "hypercorn.access", "gunicorn.access")


def redact(text: str) -> str:
    return _SESSION_ID.sub(r"\1\2...", text)


def redact_hosts_logs() -> None:
    """An ASGI host logs each request's path unless it is told not to."""
    for name in _HOSTS_LOGGERS:
        logging.getLogger(name).addFilter(_redact_arguments)


def _redact_arguments(record: logging.LogRecord) -> bool:
    def redacted(value: object) -> object:
        return redact(value) if isinstance(value, str) else value

    # The hosts' formatters read the arguments, so those must keep their shape and their type.
    if isinstance(record.args, dict):
        record.args.update({name: redacted(value) for name, value in record.args.items()})
    elif record.args:
        record.args = tuple(map(redacted, record.args))
    return True
