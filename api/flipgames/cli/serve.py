"""`flipgames serve`. Its flags and variables are made from the fields of `Settings`."""

import os
from argparse import SUPPRESS, Namespace
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from flipgames.cli.shared import Commands, say
from flipgames.engine.descriptions import field_descriptions
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import chosen_games
from flipgames.service.settings import Settings

_LISTS = ("game", "cors_origin", "allowed_host", "trusted_proxy", "mcp_tools")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _variable(name: str) -> str:
    return "FLIPGAMES_" + name.upper()


def _variable_in_use(name: str, environment: Mapping[str, str]) -> str:
    """Heroku, Cloud Run and Render give the port as PORT, which ours overrides."""
    ours = environment.get(_variable(name), "").strip()
    # Beside a service named flipgames, Kubernetes sets FLIPGAMES_PORT to its URL in every pod.
    is_unset = not ours or ours.startswith(("tcp://", "udp://", "sctp://"))
    return "PORT" if name == "port" and is_unset else _variable(name)


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="run the server", argument_default=SUPPRESS)
    descriptions = field_descriptions(Settings)
    for name, field in Settings.model_fields.items():
        default = f" Default: {field.default}." if field.default else ""
        how: dict[str, Any] = {"metavar": name.rpartition("_")[2].upper()}
        if field.annotation is bool:
            how = {"action": "store_true"}
        elif name in _LISTS:
            how["action"] = "append"
        meaning = f"{descriptions[name]}{default} [{_variable(name)}]"
        parser.add_argument(_flag(name), help=meaning, **how)
    parser.set_defaults(run=_run)


def read_settings(flags: Mapping[str, Any], environment: Mapping[str, str]) -> Settings:
    """A flag wins over its variable, and an empty variable counts as unset."""
    values: dict[str, Any] = {}
    for name in Settings.model_fields:
        if name in flags:
            values[name] = ",".join(flags[name]) if name in _LISTS else flags[name]
        elif text := environment.get(_variable_in_use(name, environment), "").strip():
            values[name] = text
    values |= {name: values[name].split(",") for name in _LISTS if name in values}
    try:
        return Settings.model_validate(values)
    except ValidationError as failure:
        error = failure.errors()[0]
        name = str((error["loc"] or error["ctx"]["path"])[0])
        source = _flag(name) if name in flags else _variable_in_use(name, environment)
        raise UsageError(f"{source}: {error['msg']}.") from None


def _run(options: Namespace) -> int:
    # It is slow to import, and no other command needs it.
    from flipgames.server.runtime.serving import serve

    settings = read_settings(vars(options), os.environ)

    first = chosen_games(settings.game)[0]

    def announce(url: str) -> None:
        key = ' -H "Authorization: Bearer KEY"' if settings.api_key else ""
        lines = [f"flipgames is serving on {url}", f"  Docs  {url}/docs"]
        if not settings.no_play:
            lines.append(f"  Play  {url}/play/")
        if settings.mcp or settings.mcp_tools:
            lines.append(f"  MCP   {url}/mcp")
        if settings.test_mode:
            lines.append(
                "  Test mode is on: the routes under /test cause faults and expire sessions"
            )
        lines.append(f"  Try   curl -X POST{key} {url}/v1/games/{first.id}/sessions")
        say("\n".join(lines))

    return 0 if serve(settings, announce) else 1
