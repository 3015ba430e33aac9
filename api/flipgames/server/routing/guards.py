"""The dependencies with which a route declares what it needs. Declaring one enforces it."""

from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Header, Path
from pydantic import WithJsonSchema

from flipgames.engine.game import AnyGame
from flipgames.engine.permissions import UNRANKED_ONLY, Permission
from flipgames.errors.codes import ProblemCode
from flipgames.server.routing.hosts import check_loopback_name
from flipgames.server.routing.keys import ANY_KEY, UUID_KEY, KeyRule, is_api_key, read_key
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.request import JsonRequest
from flipgames.service.permissions import Caller, hints_disabled
from flipgames.service.watchers import Viewer
from flipgames.stores.base import Record
from flipgames.stores.receipts import Key

NO_SESSION: tuple[ProblemCode, ...] = ("session_not_found", "not_found", "store_unavailable")
"""How any route under a session or a link can be refused."""

PATH_PARAMETERS = {
    "session_id": "The `id` of a session. It is a secret.",
    "share_id": "The `share_id` of a watch-only link.",
    "scorecard_id": "The `id` of a scorecard.",
    "contest_id": "The `id` of a contest, or `today`, or a past UTC date such as `2026-12-25`.",
    "entry_id": "The `entry_id` of a standing.",
}
SessionId = Annotated[str, Path(description=PATH_PARAMETERS["session_id"])]
ShareId = Annotated[str, Path(description=PATH_PARAMETERS["share_id"])]
ScorecardId = Annotated[str, Path(description=PATH_PARAMETERS["scorecard_id"])]
ContestId = Annotated[str, Path(description=PATH_PARAMETERS["contest_id"])]
EntryId = Annotated[str, Path(description=PATH_PARAMETERS["entry_id"])]


# Who is calling


async def _caller(request: JsonRequest) -> Caller:
    settings, header = request.shared.settings, request.headers.get("authorization", "")
    has_key = settings.api_key and is_api_key(header.encode("latin-1"), settings.api_key)
    return Caller(settings, bool(has_key), request.game)


TheCaller = Annotated[Caller, Depends(_caller)]


@refuses("unauthorized")
async def _api_key(caller: TheCaller) -> None:
    caller.check_key("This route")


@refuses("rate_limited")
async def _rate_limit(request: JsonRequest) -> None:
    if limit := request.shared.rate_limit:
        limit.count(request)


@refuses("hints_disabled")
async def _hints(request: JsonRequest) -> None:
    if request.shared.settings.no_hints:
        raise hints_disabled()


async def _own_name(request: JsonRequest, caller: TheCaller) -> None:
    if not caller.has_api_key:
        check_loopback_name(request.scope, caller.settings)


API_KEY = Depends(_api_key)
RATE_LIMIT = Depends(_rate_limit)
HINTS = Depends(_hints)
OWN_NAME = Depends(_own_name)


# Idempotency keys


def _key(rule: KeyRule) -> Any:
    meaning = (
        "Makes a retry safe. If you send the same request again with the same key, you get the "
        f"first answer again and nothing is applied twice. It must be {rule.description}. Double "
        "quotes around it are ignored."
    )
    header = Header(alias="Idempotency-Key", description=meaning)

    @refuses("idempotency_key_reused", "server_full", "store_unavailable")
    async def key(
        request: JsonRequest,
        text: Annotated[str | None, WithJsonSchema(rule.schema), header] = None,
    ) -> Key | None:
        return None if text is None else read_key(text, rule, request)

    return Depends(key)


ChangeKey = Annotated[Key | None, _key(ANY_KEY)]
CreateKey = Annotated[Key | None, _key(UUID_KEY)]


# The session that a path names


class Seen(NamedTuple):
    viewer: Viewer
    record: Record


@refuses(*NO_SESSION)
async def by_session_id(request: JsonRequest, session_id: SessionId) -> Seen:
    assert request.game
    record = await request.shared.backend.sessions[request.game.id].read(session_id)
    return Seen(Viewer(session_id, session_id), record)


@refuses(*NO_SESSION)
async def by_share_id(request: JsonRequest, share_id: ShareId) -> Seen:
    assert request.game
    return Seen(*await request.shared.backend.links[request.game.id].follow(share_id))


def problems_of(permission: Permission) -> list[ProblemCode]:
    codes: list[ProblemCode] = ["not_permitted"]
    codes += ["ranked_session"] if permission in UNRANKED_ONLY else []
    return [*codes, "hints_disabled"] if permission == "hint" else codes


def of_secrets(game: AnyGame) -> list[ProblemCode]:
    return ["not_permitted"] if game.has_secrets else []


def allowing(permission: Permission) -> Any:
    """The session's record, if the session allows this to the caller."""

    @refuses(*problems_of(permission))
    async def record(seen: Annotated[Seen, Depends(by_session_id)], caller: TheCaller) -> Record:
        caller.check(seen.record.extras, permission)
        return seen.record

    return Depends(record)
