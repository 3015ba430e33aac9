"""Requests as shell commands, so that a failure can be repeated without the kit."""

import shlex
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import httpx

_IMPLIED_HEADERS = ("host", "accept", "accept-encoding", "user-agent", "content-length")
_MAX_INLINE_BYTES = 8000


class Sent(NamedTuple):
    request: httpx.Request
    created: str | None = None
    """The id of the session that it made."""
    stays_open: bool = False
    """Whether it is a stream, which later requests do not wait for."""
    other_ids: Mapping[str, str] = {}
    """The ids other than a session's that its answer gave, each with its place in jq's words."""


class Bodies:
    """Files for bodies that do not fit on a command line. The first one makes the folder."""

    def __init__(self) -> None:
        self.folder: Path | None = None

    def keep(self, body: bytes) -> Path:
        self.folder = self.folder or Path(mkdtemp(prefix="flipgames-conform-"))
        path = self.folder / f"{sha256(body).hexdigest()[:12]}.json"
        path.write_bytes(body)
        return path


def commands(steps: Sequence[Sent | str], api_key: str | None, bodies: Bodies) -> list[str]:
    """A script for all of `steps`, in which text becomes a comment.

    The kit deletes its sessions, so the script makes its own and keeps their ids in variables.
    """
    variables = {api_key: "FLIPGAMES_API_KEY"} if api_key else {}
    lines: list[str] = []
    for number, step in enumerate(steps, start=1):
        if isinstance(step, str):
            lines.append(f"# {step}")
            continue
        is_last, command = number == len(steps), _curl(step.request, variables, bodies)
        if step.stays_open:
            lines.append(f"{command} -i --max-time 5 & sleep 1")
            continue
        if step.request.method == "GET" and not is_last:
            continue  # A read changes nothing for the request that failed.
        if step.created and step.created not in variables and not is_last:
            name = variables[step.created] = f"id{number}"
            lines.append(
                f"{name}=$({command} -o /dev/null -w '%header{{location}}' | sed 's|.*/||')"
            )
        elif step.other_ids and not is_last:
            lines.append(f"answer=$({command})")
            for value, place in step.other_ids.items():
                name = variables.setdefault(value, f"id{number}_{len(variables)}")
                lines.append(f'{name}=$(echo "$answer" | jq -r {shlex.quote(place)})')
        else:
            lines.append(f"{command} -i" if is_last else f"{command} -o /dev/null")
    return lines


def _curl(request: httpx.Request, variables: dict[str, str], bodies: Bodies) -> str:
    def quote(text: str) -> str:
        quoted = "'" + text.replace("'", "'\\''") + "'"
        for value, name in variables.items():
            if name.startswith("id") or text.startswith("authorization:"):
                quoted = quoted.replace(value, f"'\"${name}\"'")
        return quoted.removesuffix("''") if quoted.endswith("\"''") else quoted

    method = "-I" if request.method == "HEAD" else f"-X {shlex.quote(request.method)}"
    words = ["curl -sN", method, quote(str(request.url))]
    for name, value in request.headers.items():
        if name not in _IMPLIED_HEADERS and (name, value) != ("connection", "keep-alive"):
            words += ["-H", quote(f"{name}: {value}")]
    body = request.content
    if len(body) > _MAX_INLINE_BYTES or not body.decode(errors="replace").isprintable():
        words += ["--data-binary", shlex.quote(f"@{bodies.keep(body)}")]
    elif body:
        words += ["--data-raw", quote(body.decode())]
    return " ".join(words)
