"""The tools' structured content. Some clients show a model only this, so it has all of the text."""

from collections.abc import Sequence

from flipgames.engine.fields import Json, Output
from flipgames.engine.search import SearchStatus


class GameSummary(Output):
    id: str
    title: str
    rules: Sequence[str]


class Games(Output):
    games: list[GameSummary]


class Shown(Output):
    game: str
    session_id: str
    version: int
    state: Json
    """As in the HTTP API."""
    legal_actions: list[str]
    board: str
    """The position in words."""


class Opened(Shown):
    rules: str


class Played(Shown):
    outcome: str
    message: str


class Hinted(Shown):
    status: SearchStatus
    actions: list[str]
    """A shortest way to clear the level, if one was found."""
    message: str
