"""The WebSocket and the event stream in AsyncAPI 3, from the OpenAPI document's models."""

import re
from collections.abc import Iterable, Sequence

from flipgames import __version__
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import SESSION, SHARED, game_path
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.components import reachable, schema_ref
from flipgames.server.routing.guards import PATH_PARAMETERS

_REPLIES = "Each frame gets one reply, in order, with its `request_id`."
_ORDER = "The first message is the session. A slow reader may skip versions, but gets the latest."


def build_asyncapi(openapi: Json, games: Sequence[AnyGame]) -> Json:
    schemas = openapi["components"]["schemas"]
    channels: Json = {}
    operations: Json = {}
    for game in games:
        name, prefix = game.id.replace("-", "_"), api_models(game).prefix
        sent, received = (
            schemas[f"{prefix}{side}Frame"]["discriminator"]["mapping"]
            for side in ("Server", "Client")
        )
        events = {
            "session": schema_ref(f"{prefix}Session")["$ref"],
            **{kind: sent[kind] for kind in ("heartbeat", "end")},
        }
        pushed = [kind for kind in sent if kind != "result"]
        for place, part, on_socket in (
            (SESSION, "", sent | received),
            (SHARED, "shared_", {kind: sent[kind] for kind in pushed}),
        ):
            path = game_path(game) + place
            socket, stream = f"{name}_{part}socket", f"{name}_{part}events"
            channels[socket] = _channel(
                f"{path}/ws", "websocket", "Each frame's `type` is its name.", on_socket
            )
            channels[stream] = _channel(
                f"{path}/events", "http", "Each event has its message's name.", events
            )
            operations[f"{name}_push_{part}frames"] = _operation("send", _ORDER, socket, pushed)
            operations[f"{name}_follow_{part}events"] = _operation("send", _ORDER, stream, events)
        playing = _operation("receive", _REPLIES, f"{name}_socket", received)
        reply = _messages_on(f"{name}_socket", ["result", "problem"])
        operations[f"{name}_play_live"] = playing | {"reply": reply}
    return {
        "asyncapi": "3.1.0",
        "info": {
            "title": "flipgames streams",
            "version": __version__,
            "description": "A session as a WebSocket, or as server-sent events.",
        },
        "defaultContentType": "application/json",
        "servers": {
            "websocket": {"host": "127.0.0.1:8000", "protocol": "ws"},
            "http": {"host": "127.0.0.1:8000", "protocol": "http"},
        },
        "channels": channels,
        "operations": operations,
        "components": {"schemas": dict(sorted(reachable(schemas, channels).items()))},
    }


def _channel(address: str, server: str, description: str, payloads: dict[str, str]) -> Json:
    return {
        "address": address,
        "description": description,
        "servers": [{"$ref": f"#/servers/{server}"}],
        "parameters": {
            name: {"description": PATH_PARAMETERS[name]} for name in re.findall(r"{(\w+)}", address)
        },
        "messages": {
            name: {"name": name, "payload": {"$ref": ref}} for name, ref in payloads.items()
        },
    }


def _operation(action: str, description: str, channel: str, messages: Iterable[str]) -> Json:
    return {"action": action, **_messages_on(channel, messages), "description": description}


def _messages_on(channel: str, messages: Iterable[str]) -> Json:
    return {
        "channel": {"$ref": f"#/channels/{channel}"},
        "messages": [{"$ref": f"#/channels/{channel}/messages/{name}"} for name in messages],
    }
