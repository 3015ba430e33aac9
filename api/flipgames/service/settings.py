"""Everything that an operator can set. Each field is also a flag and a FLIPGAMES_ variable."""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    model_validator,
)

from flipgames.engine.fields import invalid, tidy_word
from flipgames.engine.search import DEFAULT_BUDGET

SQLITE = "sqlite:///"
McpTool = Literal["list_games", "new_session", "look", "act", "restart", "hint"]
MCP_TOOLS: tuple[McpTool, ...] = get_args(McpTool)


def _check_store(url: str) -> str:
    if url.startswith("sqlite:"):
        path = url.removeprefix(SQLITE)
        if path in (url, "", ":memory:") or "?" in path:
            raise invalid("Name a file: sqlite:///relative.db or sqlite:////absolute/path.db")
    elif url != "memory" and not re.match(r"rediss?(\+cluster)?://", url):
        raise invalid(
            "Use memory, sqlite:///games.db, redis://host:6379/0 or redis+cluster://host:6379"
        )
    return url


def _tidy_origin(origin: str) -> str:
    origin = origin.strip().rstrip("/").lower()
    if not re.fullmatch(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
        raise invalid("An origin is a scheme and a host, such as https://example.com; or *")
    # Browsers leave out a default port.
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _tidy_host(host: str) -> str:
    host = re.sub(r"\.?(:\d+)?$", "", host.strip().lower())
    if not re.fullmatch(r"\*|(\*\.)?[\w.-]+", host, re.ASCII):
        raise invalid("A host is a name with no scheme, such as example.com or *.example.com")
    return host


def _tidy_root_path(path: str) -> str:
    path = path.strip().strip("/")
    if not re.fullmatch(r"([\w~-][\w.~-]*(/|$))*", path, re.ASCII):
        raise invalid("A root path is the prefix alone, such as /games, in ASCII and with no host")
    return path and f"/{path}"


_PERIODS = {"second": 1, "minute": 60, "hour": 60 * 60, "day": 24 * 60 * 60}


def read_rate(rate: str) -> tuple[int, int]:
    """A number of requests, and the seconds that they are allowed in."""
    found = re.fullmatch(r"\s*0*([1-9]\d{0,9})\s*/\s*([a-z]+?)s?\s*", rate.lower())
    if not found or found[2] not in _PERIODS:
        raise invalid("A rate is a number for each second, minute, hour or day, as in 600/minute")
    return int(found[1]), _PERIODS[found[2]]


def _check_rate(rate: str) -> str:
    read_rate(rate)
    return rate


def _tidy_network(network: str) -> str:
    try:
        return str(ip_network(network.strip(), strict=False))
    except ValueError:
        raise invalid("A proxy is an IP address or a network, such as 10.0.0.0/8") from None


def _check_zone(zone: str) -> str:
    if (zone := zone.strip()).upper() == "UTC":
        return "UTC"
    if not (found := {one.lower(): one for one in available_timezones()}.get(zone.lower())):
        raise invalid(
            "Name a zone such as America/New_York. If the system has none, install tzdata"
        )
    return found


def _check_key(key: str) -> str:
    if not re.fullmatch("[!-~]+", key):
        raise invalid("A key is one or more ASCII letters, digits or signs, with no space")
    return key


_Seconds = Annotated[float, Field(gt=0, le=10**9)]


class Settings(BaseModel):
    """A server's settings. Only the command line reads the environment; this class does not."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    host: str = "127.0.0.1"
    """The address to listen on."""
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    """The port to listen on; 0 takes any free one."""
    root_path: Annotated[str, AfterValidator(_tidy_root_path)] = ""
    """The prefix that a proxy serves this server under, such as /games."""
    workers: PositiveInt = 1
    """Server processes. More than one needs SQLite or Redis."""
    store: Annotated[str, AfterValidator(_check_store), Field(repr=False)] = "memory"
    """Where sessions live: memory, sqlite:///games.db, redis://host or redis+cluster://host."""
    sqlite_sync: Literal["normal", "full"] = "full"
    """With normal, commits are not flushed, so a power cut can lose acknowledged moves."""
    lossy_store: bool = False
    """Accept a Redis whose settings can lose data, and do not wait for its replicas."""
    game: tuple[str, ...] = ()
    """A game to serve, by id or module:name; otherwise all. Repeat it, or use commas."""
    levels: Path | None = None
    """A folder in which a file such as gap-flip.json replaces that game's campaign."""
    api_key: Annotated[str, AfterValidator(_check_key)] | None = Field(default=None, repr=False)
    """The operator's bearer token. With one, visitors can only play the sessions they are given."""
    public: bool = False
    """Beside an API key, let visitors create sessions and enter the daily contest."""
    day_zone: Annotated[str, AfterValidator(_check_zone)] = "UTC"
    """The time zone whose midnight starts a new daily contest, such as America/New_York."""
    cors_origin: tuple[Annotated[str, AfterValidator(_tidy_origin)], ...] = ()
    """An origin to admit besides loopback, or *. Repeat it, or use commas."""
    allowed_host: tuple[Annotated[str, AfterValidator(_tidy_host)], ...] = ()
    """One of the server's own host names; others are then refused. Repeat it, or use commas."""
    rate_limit: Annotated[str, AfterValidator(_check_rate)] | None = None
    """Costly requests for each client address and worker, as in 600/minute. Moves are free."""
    trusted_proxy: tuple[Annotated[str, AfterValidator(_tidy_network)], ...] = ()
    """An address or network whose X-Forwarded-For is believed. Repeat it, or use commas."""
    no_hints: bool = False
    """Turn off hint and levels/check."""
    no_play: bool = False
    """Turn off the front end at /play/."""
    mcp: bool = False
    """Serve the Model Context Protocol at /mcp."""
    mcp_tools: tuple[Annotated[McpTool, BeforeValidator(tidy_word)], ...] = ()
    """Serve only these MCP tools, as in look,act,restart."""
    test_mode: bool = False
    """Add the routes under /test, with which any caller can cause faults."""
    session_ttl: _Seconds = 24 * 60 * 60
    """Idle seconds until a session expires."""
    scorecard_ttl: _Seconds = 30 * 24 * 60 * 60
    """Seconds that a scorecard is kept after its last action, and a record after its session."""
    max_sessions: PositiveInt = 1_000_000
    """The most sessions in memory or SQLite, and the most scorecards and kept records of visitors.
    """
    memory_budget: PositiveInt = 2048
    """MiB for the memory store's sessions."""
    cache_budget: PositiveInt = 128
    """MiB for each worker's cache of SQLite or Redis sessions."""
    read_timeout: _Seconds = 30
    """Seconds that headers may take to arrive, and that a body or an answer may stand still."""
    max_streams: PositiveInt = 1_000
    """The most open streams for each worker."""
    heartbeat: _Seconds = 15
    """Seconds between a quiet stream's heartbeats."""
    search_budget: PositiveInt = DEFAULT_BUDGET
    """The most states that one request may search."""
    search_workers: PositiveInt = 2
    """Processes for searches, and as many each for long replays, rebuilds and PNGs."""
    search_queue: PositiveInt = 32
    """The most searches running or waiting, and the most replays of the largest size."""
    ready_file: Path | None = None
    """A file to write the server's URL to, once it answers."""
    log_format: Literal["text", "json"] = "text"
    """How log lines are written."""
    access_log: bool = False
    """Log each request, by its route and never by its session id."""

    @model_validator(mode="after")
    def _workers_can_work_together(self) -> Self:
        if self.workers > 1 and self.store == "memory":
            raise invalid(
                "Workers cannot share the memory store, so each would see only its own sessions. "
                "Add --store sqlite:///games.db or --store redis://host:6379/0",
                "workers",
            )
        if self.workers > 1 and self.test_mode:
            raise invalid(
                "Test mode needs one worker, since each would have its own faults", "workers"
            )
        return self
