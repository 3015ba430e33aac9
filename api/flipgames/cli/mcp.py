"""`flipgames mcp`: the games as tools, over standard input and output."""

import asyncio
from argparse import Namespace
from contextlib import AsyncExitStack, nullcontext

import httpx

from flipgames.cli.shared import Commands, add_api_key, add_games, server_url
from flipgames.client import AsyncClient
from flipgames.errors.fatal import needing_extra
from flipgames.files.installed import installed_games
from flipgames.service.settings import Settings


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("mcp", help="serve the Model Context Protocol over stdio")
    parser.add_argument("--url", type=server_url, help="a server to play on (default: none)")
    add_api_key(parser)
    add_games(parser, "all that are installed")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    asyncio.run(_serve(options))
    return 0


async def _serve(options: Namespace) -> None:
    with needing_extra("mcp", "This command"):
        from flipgames.mcp.tools import make_server
    games = options.game or installed_games()
    async with AsyncExitStack() as stack:
        if options.url:
            client = AsyncClient(options.url, api_key=options.api_key)
        else:
            from flipgames.server.app import app_for  # It is slow to import.

            app = app_for(games, Settings())
            await stack.enter_async_context(app.router.lifespan_context(app))
            client = AsyncClient(transport=httpx.ASGITransport(app))
        await stack.enter_async_context(client)
        await make_server(lambda _: nullcontext(client), games).run_stdio_async()
