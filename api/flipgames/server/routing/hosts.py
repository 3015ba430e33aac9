"""Telling the server's own names from one that a stranger has pointed at it (DNS rebinding)."""

import json
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import Scope

from flipgames.errors.refusal import Refusal
from flipgames.service.settings import Settings

_MAX_QUOTED = 200
_PORT = re.compile(r":\d*$")


def is_own_name(host: str, allowed: Sequence[str]) -> bool:
    """Whether no stranger can point this name here. An address and localhost cannot be rebound."""
    name = _PORT.sub("", host).lower().removesuffix(".")
    if any(fnmatchcase(name, pattern) for pattern in (*allowed, "localhost", "*.localhost")):
        return True
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def host_not_allowed(host: str) -> Refusal:
    detail = (
        f"The host {quoted(host)} is not admitted. Start the server with --allowed-host for it."
    )
    return Refusal("host_not_allowed", detail)


def check_loopback_name(scope: Scope, settings: Settings) -> None:
    """For a GET that is not public. A rebound page sends no origin with one."""
    host = Headers(scope=scope).get("host", "localhost")
    # Under another ASGI host the setting says nothing, so the connection has to agree with it.
    addresses = settings.host, (scope.get("server") or [""])[0]
    is_loopback = all(re.fullmatch(r"localhost|127\..*|::1", address) for address in addresses)
    if is_loopback and not is_own_name(host, settings.allowed_host):
        raise host_not_allowed(host)


def quoted(header: str) -> str:
    return json.dumps(header[:_MAX_QUOTED])
