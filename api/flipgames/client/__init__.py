"""A typed client for the HTTP API, whose retries never apply a move twice."""

from flipgames.client.aio.client import AsyncClient
from flipgames.client.calls import ApiError
from flipgames.client.sync.client import Client

__all__ = ["ApiError", "AsyncClient", "Client"]
