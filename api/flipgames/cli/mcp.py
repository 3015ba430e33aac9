"""`flipgames mcp`: the games as tools, over standard input and output."""

import asyncio
from argparse import ArgumentTypeError, Namespace
from contextlib import AsyncExitStack, nullcontext

import httpx

from flipgames.cli.shared import Commands, add_api_key, add_games, server_url
from flipgames.client import AsyncClient
from flipgames.errors.fatal import needing_extra
from flipgames.files.installed import installed_games
from flipgames.service.settings import MCP_TOOLS, Settings


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("mcp", help="serve the Model Context Protocol over stdio")
    parser.add_argument("--url", type=server_url, help="a server to play on (default: none)")
    add_api_key(parser)
    add_games(parser, "all that are installed")
    meaning = f"offer only these, with commas between: {', '.join(MCP_TOOLS)}"
    parser.add_argument("--tools", type=_tools, action="extend", default=[], help=meaning)
    parser.set_defaults(run=_run)


def _tools(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if not {*names} <= {*MCP_TOOLS}:
        raise ArgumentTypeError(f"expected some of {', '.join(MCP_TOOLS)}")
    return names


def _run(options: Namespace) -> int:
    asyncio.run(_serve(options))
    return 0


async def _serve(options: Namespace) -> None:
    with needing_extra("mcp", "This command"):
        from flipgames.mcp.tools import make_server
    games = options.game or installed_games()
    async with AsyncExitStack() as stack:
        if options.url:
            player = AsyncClient(options.url)
            owner = await stack.enter_async_context(
                AsyncClient(options.url, api_key=options.api_key)
            )
        else:
            from flipgames.server.app import app_for  # It is slow to import.

            app = app_for(games, Settings())
            await stack.enter_async_context(app.router.lifespan_context(app))
            player = owner = AsyncClient(transport=httpx.ASGITransport(app))
        await stack.enter_async_context(player)
        server = make_server(
            lambda _, with_key: nullcontext(owner if with_key else player), games, options.tools
        )
        await server.run_stdio_async()
