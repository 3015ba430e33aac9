"""The server as an ASGI application: `create_app(Settings(...))`."""

from flipgames.server.app import create_app
from flipgames.service.settings import Settings

__all__ = ["Settings", "create_app"]
