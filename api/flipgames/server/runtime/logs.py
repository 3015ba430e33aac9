"""Log lines as text or JSON, with no session id in either."""

import json
import logging
import os
import sys
import threading
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime

from flipgames.server.redaction import redact

_MAX_WAITING_LINES = 10_000
_LAST_LINES_SECONDS = 0.5


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(f"{self.formatTime(record)} {record.levelname} {super().format(record)}")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": redact(super().format(record)),
            **getattr(record, "fields", {}),
        }
        return json.dumps(line)


class BackgroundHandler(logging.Handler):
    """Writes to standard error from a thread, and drops lines if too many are waiting.

    Standard error may be a pipe that nobody reads, and any client can cause a log line. A write
    on the event loop would then stop the whole server. The standard library's `QueueListener`
    will not do, because it would keep the process from exiting until that write ended.
    """

    def __init__(self) -> None:
        super().__init__()
        self._lines: deque[str] = deque()
        self._dropped = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._write_lines, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        with self._changed:
            if len(self._lines) >= _MAX_WAITING_LINES:
                self._dropped += 1
                return
            if self._dropped:
                notice = f"{self._dropped} log lines were dropped, because nothing read them."
                fields = {"msg": notice, "levelname": "WARNING"}
                self._lines.append(self.format(logging.makeLogRecord(fields)))
                self._dropped = 0
            self._lines.append(self.format(record))
            self._changed.notify_all()

    def flush(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._lines, _LAST_LINES_SECONDS)

    def _write_lines(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
                lines = list(self._lines)
            for line in lines:
                # Python would wait at exit for the lock of `sys.stderr`, so this goes around it.
                # Each line is one write, so that the lines of several workers do not mix.
                with suppress(OSError):
                    os.write(sys.stderr.fileno(), f"{line}\n".encode(errors="backslashreplace"))
            with self._changed:
                for _ in lines:
                    self._lines.popleft()
                self._changed.notify_all()


def set_up_logging(log_format: str) -> None:
    handler = BackgroundHandler()
    handler.setFormatter(JsonFormatter() if log_format == "json" else TextFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("flipgames").setLevel(logging.INFO)
