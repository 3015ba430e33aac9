"""A connection to a server."""

from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

import httpx

from flipgames.client.aio.game import AsyncGameClient, PlayerId
from flipgames.client.aio.sender import AsyncSender, open_async_http
from flipgames.client.calls import Call
from flipgames.client.connecting import sign_in
from flipgames.files.installed import game_named
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gap_flip.models import GapFlipEffect
from flipgames.games.gravity_flip import GravityFlip
from flipgames.games.gravity_flip.models import GravityFlipEffect
from flipgames.models import (
    GapFlipAction,
    GapFlipLevel,
    GapFlipSession,
    GapFlipState,
    GravityFlipAction,
    GravityFlipLevel,
    GravityFlipSession,
    GravityFlipState,
)

_URL = "http://127.0.0.1:8000"


class AsyncClient:
    """A connection to a server. Use it as a context manager, or call `aclose`."""

    gravity_flip: AsyncGameClient[
        GravityFlipSession, GravityFlipState, GravityFlipAction, GravityFlipEffect, GravityFlipLevel
    ]
    gap_flip: AsyncGameClient[
        GapFlipSession, GapFlipState, GapFlipAction, GapFlipEffect, GapFlipLevel
    ]

    def __init__(
        self,
        url: str = _URL,
        *,
        api_key: str | None = None,
        headers: Mapping[str, str] | None = None,
        cookies: Mapping[str, str] | None = None,
        timeout: float = 30,
        retries: int = 5,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        http = open_async_http(url, api_key, timeout, transport)
        sign_in(http, headers or {}, cookies or {})
        self._sender = AsyncSender(http, retries)
        self.gravity_flip, self.gap_flip = self.game(GravityFlip.id), self.game(GapFlip.id)

    def game(self, game_id: str) -> AsyncGameClient[Any, Any, Any, Any, Any]:
        """A game by its id. It must be installed here too, for its models."""
        return AsyncGameClient(game_named(game_id), self._sender)

    async def erase_player(self, player: PlayerId) -> None:
        """Erase a player's entries, names, sessions and records, in every game."""
        await self._sender.send(Call("DELETE", f"/v1/players/{quote(str(player), safe='')}", bytes))

    async def aclose(self) -> None:
        await self._sender.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
