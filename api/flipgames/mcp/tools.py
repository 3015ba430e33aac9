"""The tools. Each is a client of the HTTP API, so its sessions, guards and errors are the same."""

from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, BeforeValidator, Field

from flipgames import __version__
from flipgames.client import ApiError, AsyncClient
from flipgames.client.aio.game import AsyncGameClient
from flipgames.contract.answers import Result, Session
from flipgames.engine.game import DIFFICULTIES, AnyGame
from flipgames.engine.generate import FIGURES
from flipgames.engine.needs import figures_of
from flipgames.engine.prompts import describe_position
from flipgames.mcp.outputs import Games, GameSummary, Hinted, Opened, Played, Shown
from flipgames.service.settings import MCP_TOOLS

ToolT = TypeVar("ToolT", bound=Callable[..., Any])

Connect = Callable[[Context[Any, Any], bool], AbstractAsyncContextManager[AsyncClient]]
"""Gives the client that acts for one call's caller, with or without the caller's API key."""

_SessionId = Annotated[str, Field(description="As new_session gave it.", max_length=200)]
_Action = Annotated[
    str,
    Field(description='A legal action as text, such as "A h". The board says which are.'),
]
# A model that means to leave an argument out often sends it empty.
_EMPTY_IS_NONE = BeforeValidator(lambda value: None if str(value).strip() == "" else value)
_Number = Annotated[int | None, _EMPTY_IS_NONE]
_Seed = Annotated[_Number, Field(description="The same seed always gives the same level.")]
_Difficulty = Annotated[str | None, _EMPTY_IS_NONE, Field(description="medium if left out.")]

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)

_INSTRUCTIONS = (
    "One-player games. Call {}, which gives the rules, and then act with one legal action at a "
    "time. Where a game in play lists no legal actions, its board gives their form."
)
_ADVICE = {
    "session_not_found": "Check game and session_id, or call new_session.",
    "not_found": "Check session_id, or call new_session.",
    "ranked_session": "Go on with look and act.",
    "not_permitted": "Go on with look and act.",
    "hints_disabled": "Go on with look and act.",
    "unauthorized": "The user must give the key in this MCP server's settings.",
}


class _Server(MCPServer):
    choices: Mapping[str, Sequence[str]]
    """By argument. They are only listed, so that a slip gets our message on how to go on."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            for name, schema in tool.input_schema["properties"].items():
                # Some SDKs drop the description of an argument that may also be null.
                if "anyOf" in schema:
                    schema |= schema.pop("anyOf")[0]
                    del schema["default"]
                if name in self.choices:
                    schema["enum"] = [*self.choices[name]]
        return tools


def _taking_the_figures_of(games: Sequence[AnyGame]) -> Callable[[ToolT], ToolT]:
    """Shows a tool's `**figures` as one argument for each, since MCP reads its signature."""

    def argument(name: str) -> Parameter:
        takers = (
            " and ".join(game.id for game in games if name in figures_of(game)) or "other games"
        )
        meaning = Field(description=f"For {takers}: the level has exactly this.")
        kind = Annotated[_Number, meaning]
        return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)

    def declare(tool: ToolT) -> ToolT:
        written = signature(tool)
        parameters = [*[*written.parameters.values()][:-1], *map(argument, FIGURES)]
        tool.__signature__ = written.replace(parameters=parameters)  # type: ignore[attr-defined]
        return tool

    return declare


def make_server(connect: Connect, games: Sequence[AnyGame], tools: Collection[str]) -> MCPServer:
    """With no `tools`, it offers all."""
    by_id = {game.id: game for game in games}
    server = _Server(
        "flipgames",
        instructions=_INSTRUCTIONS.format(
            "new_session" if "new_session" in (tools or MCP_TOOLS) else "look"
        ),
        version=__version__,
        log_level=None,  # The host has set logging up.
        subscriptions=False,  # Nothing changes, and no answer may be a stream.
    )
    server.choices = {"game": [*by_id], "difficulty": DIFFICULTIES}

    @asynccontextmanager
    async def playing(
        context: Context[Any, Any], game_id: str, with_key: bool = False
    ) -> AsyncIterator[tuple[AnyGame, AsyncGameClient[Any, Any, Any, Any, Any]]]:
        if not (game := by_id.get(game_id.strip().lower())):
            raise ToolError(f"There is no such game; use {' or '.join(by_id)}.")
        try:
            async with connect(context, with_key) as client:
                yield game, client.game(game.id)
        except ApiError as error:
            raise ToolError(f"{error} {_ADVICE.get(error.code, '')}".strip()) from None

    @server.tool(annotations=_READS)
    async def list_games() -> Annotated[CallToolResult, Games]:
        """List the games, with their rules in brief."""
        listed = [GameSummary(id=one.id, title=one.title, rules=one.summary) for one in games]
        return _answer([f"{one.id}: {' '.join(one.rules)}" for one in listed], Games(games=listed))

    @server.tool(annotations=_ADDS)
    @_taking_the_figures_of(games)
    async def new_session(
        context: Context[Any, Any],
        game: str,
        seed: _Seed = None,
        difficulty: _Difficulty = None,
        **figures: int | None,
    ) -> Annotated[CallToolResult, Opened]:
        """Start a game and get its rules: the campaign, or one level of a seed and difficulty."""
        # The key would lift what a session forbids, and the model is a player. So only this has it.
        async with playing(context, game, with_key=True) as (rules, api):
            is_generated = any(one is not None for one in (difficulty, *figures.values()))
            # With no seed the server picks a secret one, which a game with secrets needs.
            if seed is None and is_generated and not rules.has_secrets:
                seed = 0
            session = await api.create(seed=seed, difficulty=difficulty, **figures)  # type: ignore[arg-type]
        return _opened(rules, session)

    @server.tool(annotations=_READS)
    async def look(
        context: Context[Any, Any], game: str, session_id: _SessionId
    ) -> Annotated[CallToolResult, Opened]:
        """See the rules, the position and the legal actions."""
        async with playing(context, game) as (rules, api):
            return _opened(rules, await api.get(session_id))

    @server.tool(annotations=_ADDS)
    async def act(
        context: Context[Any, Any], game: str, session_id: _SessionId, action: _Action
    ) -> Annotated[CallToolResult, Played]:
        """Play one action, and see the position after it."""
        async with playing(context, game) as (rules, api):
            return _played(rules, await api.act(session_id, action))

    @server.tool(annotations=ToolAnnotations(open_world_hint=False))
    async def restart(
        context: Context[Any, Any], game: str, session_id: _SessionId
    ) -> Annotated[CallToolResult, Played]:
        """Start again: the current level, or in gravity-flip the whole run."""
        async with playing(context, game) as (rules, api):
            return _played(rules, await api.restart(session_id))

    @server.tool(annotations=_READS)
    async def hint(
        context: Context[Any, Any], game: str, session_id: _SessionId
    ) -> Annotated[CallToolResult, Hinted]:
        """Get a shortest way to clear the current level. Nothing is played."""
        async with playing(context, game) as (rules, api):
            found, shown = await api.hint(session_id), _shown(rules, await api.get(session_id))
        actions = _as_text(rules, found.actions)
        text = {
            "found": f"Play: {', '.join(actions)}." if actions else "This level is cleared.",
            "unsolvable": "This level cannot be cleared from here. Try restart.",
            "unknown": "The search gave up. Play on with act, and ask again later.",
        }[found.status]
        return _answer(
            [text], Hinted(**dict(shown), status=found.status, actions=actions, message=text)
        )

    for name in {*MCP_TOOLS} - {*(tools or MCP_TOOLS)}:
        server.remove_tool(name)
    return server


def _as_text(game: AnyGame, actions: Sequence[object]) -> list[str]:
    return [text for text in map(game.read_action, actions) if text]


def _shown(game: AnyGame, session: Session[BaseModel, object]) -> Shown:
    state, legal = session.state.model_dump(mode="json"), _as_text(game, session.legal_actions)
    return Shown(
        game=game.id,
        session_id=session.id,
        version=session.version,
        state=state,
        legal_actions=legal,
        board=describe_position(game.wording, state, legal),
    )


def _opened(game: AnyGame, session: Session[BaseModel, object]) -> CallToolResult:
    opened = Opened(**dict(_shown(game, session)), rules=game.wording.rules.strip())
    return _answer([f"session_id: {session.id}", opened.rules, opened.board], opened)


def _played(game: AnyGame, result: Result[Session[BaseModel, object], object]) -> CallToolResult:
    """To a model, an action that changed nothing is a mistake to correct."""
    played = Played(
        **dict(_shown(game, result.session)), outcome=result.outcome, message=result.message
    )
    return _answer([result.message, played.board], played, is_error=not result.changed)


def _answer(
    paragraphs: Sequence[str], content: BaseModel, is_error: bool = False
) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(text="\n\n".join(paragraphs))],
        structured_content=content.model_dump(mode="json"),
        is_error=is_error,
    )
