"""Keeping the ids of sessions and players, which are credentials, out of logs and traces."""

import logging
import re
from typing import Any
from weakref import WeakSet

from opentelemetry.trace import get_tracer_provider

# Our own lines never hold an id, but a library's line or a traceback could.
_SESSION_ID = re.compile(
    r"(/v1/games/[^/\s]+/(?:sessions|shared)/|/test/sessions/)(?!\{\w+_id\})[^/\s\"']+"
    r"|(/v1/(?:games/[^/\s]+/)?players/)(?!\{player)[^\s\"']+"
    r"|(flipgames:\{)[^}]+"
)
_HOSTS_LOGGERS = ("uvicorn.access", "uvicorn.error", "hypercorn.access", "gunicorn.access")
_redacted_providers: WeakSet[Any] = WeakSet()


def redact(text: str) -> str:
    return _SESSION_ID.sub(r"\1\2\3...", text)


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


def redact_traces(site: object = None) -> None:
    """OpenTelemetry records each path, even of a request that never reaches a route of ours."""
    sites_own = getattr(site, "_telemetry", {}).get("tracer_provider")
    providers: list[Any] = [get_tracer_provider(), sites_own]
    for provider in providers:
        if hasattr(provider, "add_span_processor") and provider not in _redacted_providers:
            _redacted_providers.add(provider)
            provider.add_span_processor(_span_redactor())


def _span_redactor() -> object:
    from opentelemetry.sdk.trace import Span, SpanProcessor  # Only a site that traces has it.

    class Redactor(SpanProcessor):
        def on_start(self, span: Span, parent_context: object = None) -> None:
            self._on_ending(span)

        def _on_ending(self, span: Span) -> None:
            """The SDK calls this before any exporter is given the span."""
            if _SESSION_ID.search(span.name):
                span.update_name(redact(span.name))
            for name, value in [*(span.attributes or {}).items()]:
                if isinstance(value, str) and redact(value) != value:
                    span.set_attribute(name, redact(value))

    return Redactor()
