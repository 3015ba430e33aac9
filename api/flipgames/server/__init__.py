"""The server for a Python program: `create_app` gives an application, `create_router` a router."""

from flipgames.server.app import create_app, create_router
from flipgames.service.settings import Settings

__all__ = ["Settings", "create_app", "create_router"]
