"""A typed client for the HTTP API, whose retries never apply a move twice."""

from flipgames.client.calls import ApiError
from flipgames.client.clients import AsyncClient, Client

__all__ = ["ApiError", "AsyncClient", "Client"]
