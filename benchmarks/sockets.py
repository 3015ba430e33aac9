"""WebSocket load. The client is a bare protocol, so that it is never what limits the rate."""

import asyncio
import json
import struct
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import count, cycle
from typing import NamedTuple, cast
from uuid import uuid4

import uvloop

from benchmarks.load import Round
from benchmarks.servers import Server
from benchmarks.walks import Walk, new_walks, walk

_REQUEST_IDS = count()


class Player(NamedTuple):
    path: str
    opening: Sequence[tuple[bytes, bytes]]
    moves: Iterator[tuple[bytes, bytes]]
    """As in `opening`: a frame to send, if any, and a mark that the awaited reply holds."""


def _moves(one: Walk, frame: bytes) -> Iterator[tuple[bytes, bytes]]:
    actions = cycle([json.dumps(flip).encode() for flip in one.objects])
    for id_and_action in zip(_REQUEST_IDS, actions, strict=False):
        yield frame % id_and_action, b'"outcome":"flipped"'


def flipgames_players(server: Server, number: int) -> list[Player]:
    frame = b'{"type":"action","request_id":%d,"action":%b}'
    return [
        Player(f"{one.session}/ws", [(b"", b'"session"')], _moves(one, frame))
        for one in new_walks(server, number, 1000)
    ]


def openenv_players(server: Server, number: int) -> list[Player]:
    def player(one: Walk) -> Player:
        reset = json.dumps({"type": "reset", "data": {"level": one.room}}).encode()
        step = b'{"type":"step","data":{"request_id":%d,"action":%b}}'
        return Player("/ws", [(reset, b'"done"')], _moves(one, step))

    return [player(walk(seed, 1000)) for seed in range(number)]


def boardgame_players(server: Server, number: int) -> list[Player]:
    def player(match: bytes) -> Player:
        sync = b'42/counter,["sync","%b","0",null,1]' % match
        move = b'{"type":"MAKE_MOVE","payload":{"type":"count","args":[%d],"playerID":"0"}}'
        update = b'42/counter,["update",%b,%%d,"%b","0"]' % (move, match)
        moves = ((update % (next(_REQUEST_IDS), n), b'"total":%d}' % (n + 1)) for n in count())
        opening = [(b"", b'"sid"'), (b"40/counter,", b"40/counter"), (sync, b'"sync"')]
        return Player("/socket.io/?EIO=4&transport=websocket", opening, moves)

    return [player(uuid4().hex.encode()) for _ in range(number)]


class _Connection(asyncio.Protocol):
    def __init__(self, player: Player, latencies: list[float]) -> None:
        self.ready = asyncio.Event()
        self._player = player
        self._latencies = latencies
        self._script: Iterator[tuple[bytes, bytes]] = iter([(b"", b"101"), *player.opening])
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(
            f"GET {self._player.path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        self._go_on()

    def play(self) -> None:
        self._script = self._player.moves
        self._go_on()

    def is_stuck(self) -> bool:
        return time.perf_counter() - self._sent > 1

    def data_received(self, data: bytes) -> None:
        # One request is out at a time, so finding its mark is enough; frames need no parsing.
        self._received += data
        while self._mark and self._mark in self._received:
            self._received = self._received.partition(self._mark)[2]
            if self.ready.is_set():
                self._latencies.append(time.perf_counter() - self._sent)
            self._go_on()

    def _go_on(self) -> None:
        frame, self._mark = next(self._script, (b"", b""))
        self._sent = time.perf_counter()
        if frame:
            size = len(frame)
            length = bytes([128 + size]) if size < 126 else struct.pack("!BH", 128 + 126, size)
            self.transport.write(b"\x81" + length + bytes(4) + frame)  # A mask of zeros.
        if not self._mark:
            self.ready.set()


@asynccontextmanager
async def _connected(
    server: Server, players: Sequence[Player], latencies: list[float]
) -> AsyncIterator[list[_Connection]]:
    connections = []
    for player in players:
        _, connection = await asyncio.get_running_loop().create_connection(
            partial(_Connection, player, latencies), "127.0.0.1", server.port
        )
        connections.append(connection)
        await asyncio.wait_for(connection.ready.wait(), 30)
    yield connections
    for connection in connections:
        connection.transport.abort()


def play(server: Server, players: Sequence[Player], seconds: int) -> Round:
    async def run() -> Round:
        latencies: list[float] = []
        async with _connected(server, players, latencies) as connections:
            before = server.cpu_seconds()
            for connection in connections:
                connection.play()
            await asyncio.sleep(seconds)
            cpu, moves = server.cpu_seconds() - before, len(latencies)
            if any(connection.is_stuck() for connection in connections):
                raise RuntimeError("A player got an answer that was not a move's")
        latencies.sort()
        ranked = (latencies[rank] * 1000 for rank in (moves // 2, moves * 99 // 100, -1))
        return Round(moves / seconds, cpu / moves * 1e6, *ranked)

    return uvloop.run(run())


def memory_while_connected(server: Server, players: Sequence[Player]) -> int:
    async def run() -> int:
        async with _connected(server, players, []):
            return server.memory()

    return uvloop.run(run())


def share_of_a_core(server: Server, players: Sequence[Player], seconds: int) -> float:
    """What the server uses while these players are connected and do nothing."""

    async def run() -> float:
        async with _connected(server, players, []):
            await asyncio.sleep(1)
            before = server.cpu_seconds()
            await asyncio.sleep(seconds)
            return (server.cpu_seconds() - before) / seconds

    return uvloop.run(run())
