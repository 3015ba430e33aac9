"""A real Redis Cluster on loopback, with the manual's settings, for tests and soak runs."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from redis import ConnectionError, Redis
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.retry import Retry

PRIMARIES = 3
_DOCS = Path(__file__).parents[1] / "docs"
_ON_ONE_MACHINE = """
bind 127.0.0.1
save ""
cluster-allow-replica-migration no
repl-diskless-sync-delay 0
"""
_ADMIN = "admin", "ADMIN-PASSWORD"


def manuals_settings() -> list[str]:
    """The settings for any Redis, and then those that a cluster adds."""
    page = (_DOCS / "operating" / "stores.md").read_text()
    return [block.partition("```")[0] for block in page.split("```text\n")[1:]]


def _until(is_ready: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(ConnectionError):
            if is_ready():
                return
        time.sleep(0.02)
    raise TimeoutError("The cluster did not come up")


class ClusterNode:
    def __init__(self, folder: Path, settings: str) -> None:
        with ExitStack() as stack:
            probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in "ab"]
            self.port, self.bus_port = (probe.getsockname()[1] for probe in probes)
        folder.mkdir()
        ports = f"port {self.port}\ncluster-port {self.bus_port}\n"
        manual = "".join(manuals_settings())
        (folder / "redis.conf").write_text(manual + _ON_ONE_MACHINE + ports + settings)
        self.process = subprocess.Popen(
            ["redis-server", "redis.conf"], cwd=folder, stdout=subprocess.DEVNULL
        )
        self.client = Redis(
            "127.0.0.1",
            self.port,
            username=_ADMIN[0],
            password=_ADMIN[1],
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
        _until(self.client.ping)
        self.id = self.cluster("MYID")

    def cluster(self, *words: object) -> Any:
        return self.run("CLUSTER", *words)

    def run(self, *words: object) -> Any:
        return self.client.execute_command(*words)  # type: ignore[no-untyped-call]

    def cut_off_replicas(self) -> None:
        """They stay up and can be elected, but get no more writes."""
        self.run("ACL", "SETUSER", "replica", "off")
        self.run("CLIENT", "KILL", "TYPE", "replica")

    def commands(self) -> int:
        """How many it has run, those inside scripts included."""
        return int(self.client.info("stats")["total_commands_processed"])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Cluster(ExitStack):
    """Three primaries with a third of the slots each, and a replica for the first if asked."""

    def __init__(self, folder: Path, settings: str = "", has_replica: bool = False) -> None:
        super().__init__()
        self._folder, self._settings, self._size = folder, settings, PRIMARIES + has_replica
        self.nodes: list[ClusterNode] = []
        self._owners = [slot * PRIMARIES // SLOTS for slot in range(SLOTS)]

    @property
    def url(self) -> str:
        return f"redis+cluster://flipgames:PASSWORD@127.0.0.1:{self.nodes[0].port}"

    def __enter__(self) -> Self:
        with ExitStack() as started:
            for number in range(self._size):
                self.nodes.append(ClusterNode(self._folder / f"node-{number}", self._settings))
                started.callback(self.nodes[-1].kill)
            self._join()
            self.push(started.pop_all())
        return self

    def _join(self) -> None:
        for number, node in enumerate(self.nodes):
            node.cluster("SET-CONFIG-EPOCH", number + 1)
            if slots := [slot for slot, owner in enumerate(self._owners) if owner == number]:
                node.cluster("ADDSLOTS", *slots)
            for other in self.nodes[:number]:
                node.cluster("MEET", "127.0.0.1", other.port, other.bus_port)
        self._until_all_say(b"cluster_state:ok", b"cluster_slots_ok:16384")
        for replica in self.nodes[PRIMARIES:]:
            replica.cluster("REPLICATE", self.nodes[0].id)
            _until(lambda: self.nodes[-1].client.info().get("master_link_status") == "up")
            _until(lambda: all(b"slave" in node.cluster("NODES") for node in self.nodes))

    def _until_all_say(self, *words: bytes) -> None:
        _until(lambda: all(word in node.cluster("INFO") for node in self.nodes for word in words))

    def holder_of(self, slot: int) -> ClusterNode:
        return self.nodes[self._owners[slot]]

    def move(self, slots: Iterable[int], midway: Callable[[], object] = lambda: None) -> None:
        """Give each slot to the next primary, a key at a time. `midway` follows each key."""
        primaries: Sequence[ClusterNode] = self.nodes[:PRIMARIES]
        for slot in slots:
            source = self.holder_of(slot)
            self._owners[slot] = (self._owners[slot] + 1) % PRIMARIES
            target = self.holder_of(slot)
            target.cluster("SETSLOT", slot, "IMPORTING", source.id)
            source.cluster("SETSLOT", slot, "MIGRATING", target.id)
            while keys := source.cluster("GETKEYSINSLOT", slot, 1):
                source.run(
                    "MIGRATE",
                    "127.0.0.1",
                    target.port,
                    "",
                    0,
                    5000,
                    "AUTH2",
                    *_ADMIN,
                    "KEYS",
                    *keys,
                )
                midway()
            for node in dict.fromkeys([target, source, *primaries]):
                node.cluster("SETSLOT", slot, "NODE", target.id)
