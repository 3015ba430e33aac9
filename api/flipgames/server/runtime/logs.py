"""Log lines as text or JSON, with no session id in either."""

import json
import logging
import re
from datetime import UTC, datetime
from typing import Any

# Our own lines never hold an id, but a library's line or a traceback could.
_SESSION_ID = re.compile(r"(?:(?<=/sessions/)|(?<=/shared/))[^/\s\"']+|(?<=flipgames:\{)[^}]+")


def _redact(text: str) -> str:
    return _SESSION_ID.sub("...", text)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _redact(f"{self.formatTime(record)} {record.levelname} {super().format(record)}")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": _redact(super().format(record)),
            **getattr(record, "fields", {}),
        }
        return json.dumps(line)


def log_config(log_format: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"()": JsonFormatter if log_format == "json" else TextFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"flipgames": {"level": "INFO"}},
    }
