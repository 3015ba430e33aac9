# `make schemas` writes this file from ../aio/client.py. Do not edit it.
"""A connection to a server."""

from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

import httpx

from flipgames.client.calls import Call
from flipgames.client.connecting import sign_in
from flipgames.client.sync.game import GameClient, PlayerId
from flipgames.client.sync.sender import Sender, open_http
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


class Client:
    """A connection to a server. Use it as a context manager, or call `close`."""

    gravity_flip: GameClient[
        GravityFlipSession, GravityFlipState, GravityFlipAction, GravityFlipEffect, GravityFlipLevel
    ]
    gap_flip: GameClient[GapFlipSession, GapFlipState, GapFlipAction, GapFlipEffect, GapFlipLevel]

    def __init__(
        self,
        url: str = _URL,
        *,
        api_key: str | None = None,
        headers: Mapping[str, str] | None = None,
        cookies: Mapping[str, str] | None = None,
        timeout: float = 30,
        retries: int = 5,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        http = open_http(url, api_key, timeout, transport)
        sign_in(http, headers or {}, cookies or {})
        self._sender = Sender(http, retries)
        self.gravity_flip, self.gap_flip = self.game(GravityFlip.id), self.game(GapFlip.id)

    def game(self, game_id: str) -> GameClient[Any, Any, Any, Any, Any]:
        """A game by its id. It must be installed here too, for its models."""
        return GameClient(game_named(game_id), self._sender)

    def erase_player(self, player: PlayerId) -> None:
        """Erase a player's entries, names, sessions and records, in every game."""
        self._sender.send(Call("DELETE", f"/v1/players/{quote(str(player), safe='')}", bytes))

    def close(self) -> None:
        self._sender.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
