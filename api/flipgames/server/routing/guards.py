"""The dependencies with which a route declares what it needs. Declaring one enforces it."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple
from uuid import UUID

from fastapi import Depends, Header, Path, Request
from pydantic import WithJsonSchema

from flipgames.engine.game import AnyGame
from flipgames.engine.permissions import UNRANKED_ONLY, Permission
from flipgames.errors.codes import ProblemCode
from flipgames.server.routing.hosts import check_loopback_name
from flipgames.server.routing.keys import ANY_KEY, UUID_KEY, KeyRule, is_api_key, read_key
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.request import JsonRequest
from flipgames.server.routing.shared import Shared
from flipgames.service.policy import Caller, Right, hints_disabled
from flipgames.service.sessions import session_not_found
from flipgames.service.watchers import Viewer
from flipgames.stores.base import StoredSession
from flipgames.stores.receipts import Key

NO_SESSION: tuple[ProblemCode, ...] = ("session_not_found", "not_found", "store_unavailable")
"""How any route under a session or a link can be refused."""

PATH_PARAMETERS = {
    "session_id": "The `id` of a session. It is a secret.",
    "share_id": "The `share_id` of a watch-only link.",
    "scorecard_id": "The `id` of a scorecard.",
    "contest_id": "The `id` of a contest, or `today`, or a date such as `2026-12-25`.",
    "entry_id": "The `entry_id` of a standing.",
    "player": "The `player` that was entered. On a site that has accounts, `me` is the caller.",
}
SessionId = Annotated[str, Path(description=PATH_PARAMETERS["session_id"])]
ShareId = Annotated[str, Path(description=PATH_PARAMETERS["share_id"])]
ScorecardId = Annotated[str, Path(description=PATH_PARAMETERS["scorecard_id"])]
ContestId = Annotated[str, Path(description=PATH_PARAMETERS["contest_id"])]
EntryId = Annotated[str, Path(description=PATH_PARAMETERS["entry_id"])]
PlayerId = Annotated[str, Path(description=PATH_PARAMETERS["player"])]


# Who is calling


ACCOUNT, IN_PROCESS = "flipgames.account", "flipgames.in_process"
"""In a request's scope: who is signed in, and whether it comes from a router's own client."""


async def _caller(request: JsonRequest) -> Caller:
    shared, header = request.shared, request.headers.get("authorization", "")
    key = shared.settings.api_key
    has_key = bool(key and is_api_key(header.encode("latin-1"), key))
    is_operator = has_key or IN_PROCESS in request.scope
    account = None if is_operator else request.scope.get(ACCOUNT)
    return Caller(shared.settings, request.game, is_operator, account, bool(shared.sign_in))


TheCaller = Annotated[Caller, Depends(_caller)]


def signing_in(player: Callable[..., Any]) -> Callable[..., Any]:
    """A dependency that asks a site's own for the account's id."""

    async def sign_in(request: Request, account: Annotated[object, Depends(player)]) -> None:
        if not isinstance(account, str | int | UUID | None) or isinstance(account, bool):
            kind = type(account).__name__
            raise TypeError(f"player must give an account's id as a str, int or UUID, not a {kind}")
        request.scope[ACCOUNT] = None if account is None else str(account) or None

    return sign_in


def needing(right: Right) -> Any:
    @refuses("unauthorized", "not_permitted")
    async def has_right(caller: TheCaller) -> None:
        caller.require(right, "This route")

    return Depends(has_right)


async def check_owner(shared: Shared, caller: Caller, session_id: str) -> None:
    """To anyone but its maker, a session of a site that has accounts is not there."""
    if caller.has_sign_in and caller.game:
        extras = await shared.backend.sessions[caller.game.id].extras_if_kept(session_id)
        if extras and not caller.owns(extras):
            raise session_not_found()


async def _own_session(request: JsonRequest, caller: TheCaller, session_id: SessionId) -> None:
    await check_owner(request.shared, caller, session_id)


@refuses("rate_limited")
async def _rate_limit(request: JsonRequest) -> None:
    if (limit := request.shared.rate_limit) and IN_PROCESS not in request.scope:
        limit.count(request)


@refuses("hints_disabled")
async def _hints(request: JsonRequest) -> None:
    if request.shared.settings.no_hints:
        raise hints_disabled()


async def _own_name(request: JsonRequest, caller: TheCaller) -> None:
    if not caller.is_operator:
        check_loopback_name(request.scope, caller.settings)


OWN_SESSION = Depends(_own_session)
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
        key = None if text is None else read_key(text, rule, request)
        if key and rule is UUID_KEY and (account := request.scope.get(ACCOUNT)):
            # Repeating another account's key must not lead to what that account made.
            return Key.of(f"{key.text} {account}", key.fingerprint)
        return key

    return Depends(key)


ChangeKey = Annotated[Key | None, _key(ANY_KEY)]
CreateKey = Annotated[Key | None, _key(UUID_KEY)]


# The session that a path names


class Seen(NamedTuple):
    viewer: Viewer
    stored: StoredSession


@refuses(*NO_SESSION)
async def by_session_id(request: JsonRequest, session_id: SessionId) -> Seen:
    assert request.game
    stored = await request.shared.backend.sessions[request.game.id].read(session_id)
    return Seen(Viewer(session_id, session_id), stored)


@refuses(*NO_SESSION)
async def by_share_id(request: JsonRequest, share_id: ShareId) -> Seen:
    assert request.game
    return Seen(*await request.shared.backend.links[request.game.id].follow(share_id))


def problems_of(permission: Permission) -> list[ProblemCode]:
    codes: list[ProblemCode] = ["not_permitted"]
    codes += ["ranked_session"] if permission in UNRANKED_ONLY else []
    return [*codes, "hints_disabled"] if permission == "hint" else codes


def secrecy_problems(game: AnyGame) -> list[ProblemCode]:
    return ["not_permitted"] if game.has_secrets else []


def allowing(permission: Permission) -> Any:
    """The stored session, if it allows this to the caller."""

    @refuses(*problems_of(permission))
    async def stored(
        seen: Annotated[Seen, Depends(by_session_id)], caller: TheCaller
    ) -> StoredSession:
        caller.check(seen.stored.extras, permission)
        return seen.stored

    return Depends(stored)
