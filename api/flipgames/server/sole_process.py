"""Letting only one process serve the memory store at an address.

A host such as Gunicorn does not tell an application that it has other workers. Each would have its
own sessions, and would answer 404 for the others'. So the first process that gets a request claims
the address that it listens on, in a file that all of this user's processes see.

A claim holds for as long as its process listens there. So nothing has to release it, and neither a
crash nor an old server that is still ending its requests holds up a restart. A process that does
not listen on a request's port, as under a test client, claims nothing.
"""

import asyncio
import json
import logging
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock
from starlette.types import Scope

from flipgames.errors.refusal import Refusal

log = logging.getLogger("flipgames")

_ADVICE = (
    "Another process serves this address, and processes cannot share the memory store. "
    "Run one worker, or change the `store` setting to sqlite:///games.db or redis://host:6379/0."
)
_LOOK_AGAIN_SECONDS = 0.5
_LOCK_SECONDS = 10


class SoleProcess:
    def __init__(self) -> None:
        self._ports: set[int | None] = set()
        """Those at which this process may serve. A Unix socket's is None."""
        self._refused_until: dict[int | None, float] = {}
        self._looking = threading.Lock()

    async def check(self, scope: Scope) -> None:
        """Refuse a request that came to an address which another process serves."""
        port = server[1] if (server := scope.get("server")) else None
        if port not in self._ports and not await asyncio.to_thread(self._may_serve, port):
            raise Refusal("server_busy", _ADVICE)

    def _may_serve(self, port: int | None) -> bool:
        with self._looking:  # Requests that arrive together share one look.
            if port in self._ports:
                return True
            if time.monotonic() < self._refused_until.get(port, 0):
                return False
            if _claim(port):
                self._ports.add(port)
                return True
            if port not in self._refused_until:
                log.error("This process refuses the games' requests. %s", _ADVICE)
            self._refused_until[port] = time.monotonic() + _LOOK_AGAIN_SECONDS
            return False


def _claim(port: int | None) -> bool:
    try:
        this = psutil.Process()
        if not (addresses := _addresses_of(this, port)):
            return True
        folder = _private_folder()
        with FileLock(folder / "lock", timeout=_LOCK_SECONDS):
            file = folder / "claims.json"
            owners = _read_claims(file)
            for address in addresses:
                if owners.get(address, this) != this and _listens(owners[address], port, address):
                    return False
            _write_claims(file, owners | dict.fromkeys(addresses, this))
    except (OSError, psutil.Error) as error:
        log.warning("It is not known whether other workers share this address: %s", error)
    return True


def _addresses_of(process: psutil.Process, port: int | None) -> set[str]:
    """Where it listens on this port, or else its Unix sockets that have a path."""
    if port is not None:
        sockets = [one for one in process.net_connections("tcp") if one.status == "LISTEN"]
        return {f"{one.laddr.ip}:{port}" for one in sockets if one.laddr.port == port}
    sockets = [] if sys.platform == "win32" else process.net_connections("unix")
    return {str(Path(process.cwd(), str(one.laddr))) for one in sockets if one.laddr}


def _listens(process: psutil.Process, port: int | None, address: str) -> bool:
    try:
        return address in _addresses_of(process, port)
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:  # Workers that gave up root's rights cannot look into each other.
        return True


def _read_claims(file: Path) -> dict[str, psutil.Process]:
    """Those of living processes. A process's hash tells it from a later one with the same id."""
    try:
        claims = json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    owners = {}
    for address, (pid, its_hash) in claims.items():
        with suppress(psutil.NoSuchProcess):
            if hash(process := psutil.Process(pid)) == its_hash:
                owners[address] = process
    return owners


def _write_claims(file: Path, owners: dict[str, psutil.Process]) -> None:
    file.write_text(json.dumps({address: [one.pid, hash(one)] for address, one in owners.items()}))


def _private_folder() -> Path:
    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), "flipgames-addresses")  # Each user has a separate one.
    # A container whose disk is read-only can still write to /dev/shm.
    parent = "/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir()
    folder = Path(parent, f"flipgames-addresses-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    return folder
