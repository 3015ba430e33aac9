"""Who may do what. Every route that can be refused for who is asking asks here.

docs/operating/access.md has the same as one table.
"""

import re
import time
from collections.abc import Collection
from typing import Literal, NamedTuple

from flipgames.engine.contests import Contest, is_closed
from flipgames.engine.game import AnyGame
from flipgames.engine.needs import no_solver
from flipgames.engine.pack import Pack
from flipgames.engine.permissions import PERMISSIONS, UNRANKED_ONLY, Permission
from flipgames.engine.tally import levels_digest
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.service.settings import Settings
from flipgames.stores.base import Extras, StoredSession

UUID = re.compile("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$")

Right = Literal["play", "run_bots", "host", "manage"]
"""To start games; to make scorecards and use many sessions at once; to start contests and read the
metrics; and to list, change and erase."""

_PLAYERS_RIGHTS: tuple[Right, ...] = ("play", "run_bots")
_VISITORS_RIGHTS: dict[str, tuple[Right, ...]] = {
    "unguarded": ("play", "run_bots", "host"),
    "public": ("play",),
    "private": (),
}


class Caller(NamedTuple):
    """The operator, or a player who is signed in to an account, or else a visitor."""

    settings: Settings
    game: AnyGame | None = None
    is_operator: bool = False
    account: str | None = None
    has_sign_in: bool = False
    """Whether the server is part of a site that has accounts."""

    # The server as a whole

    @property
    def _server(self) -> str:
        if not (self.settings.api_key or self.has_sign_in):
            return "unguarded"
        return "public" if self.settings.public else "private"

    def may(self, right: Right) -> bool:
        rights = _PLAYERS_RIGHTS if self.account else _VISITORS_RIGHTS[self._server]
        return self.is_operator or right in rights

    def require(self, right: Right, what: str) -> None:
        if not self.may(right):
            raise self._refusal(right, what)

    def _refusal(self, right: Right, what: str) -> Refusal:
        if self.has_sign_in:
            who = "a player who is signed in" if right in _PLAYERS_RIGHTS else "the site's operator"
            return Refusal("not_permitted", f"{what} is only for {who}.")
        if self.settings.api_key:
            detail = f"{what} needs the server's API key. Add the header Authorization: Bearer KEY."
            return Refusal("unauthorized", detail)
        return Refusal(
            "not_permitted", f"{what} is for an operator, so it needs a server with --api-key."
        )

    # Contests and players

    def may_enter(self, contest: Contest, is_a_day: bool) -> bool:
        return contest.is_open or self.may("play" if is_a_day else "run_bots")

    def require_entry(self, contest: Contest, is_a_day: bool) -> None:
        if not self.may_enter(contest, is_a_day):
            raise self._refusal("play", "Entering this contest")

    def player(self, named: str | None) -> str | None:
        """The player that the caller acts for, given any whom the request names.

        Whoever names a player gets their entries, so a visitor may name only what nobody can guess.
        The operator's own ids may be UUIDs that others can see, so visitors' are kept apart.
        """
        if self.is_operator or not named:
            return named or self.account
        if self.has_sign_in:
            detail = "On this site a player is the account that is signed in, so leave out player."
            raise Refusal("not_permitted", detail)
        if not UUID.fullmatch(named):
            raise self._refusal("manage", "A player that is not a random UUID")
        return as_visitor(named) if self.settings.api_key else named

    def player_in_path(self, named: str) -> str:
        if self.account and named in ("me", self.account):
            return self.account
        if self.has_sign_in:
            self.require("manage", "Reading another player's entries")
        return self.player(named) or named

    # A session

    def owns(self, extras: Extras) -> bool:
        """Without a sign-in, or if no account made the session, whoever has its id owns it."""
        return self.is_operator or not self.has_sign_in or extras.player in (None, self.account)

    def as_maker(
        self, stored: StoredSession, forbid: Collection[Permission] | None
    ) -> StoredSession:
        if not (forbid or self.account):
            return stored
        forbidden = tuple(one for one in PERMISSIONS if one in (forbid or ()))
        return replace(
            stored, extras=replace(stored.extras, forbidden=forbidden, player=self.account)
        )

    def check(self, extras: Extras, permission: Permission) -> None:
        if refusal := self._in_a_session(extras, permission):
            raise refusal

    def allowed(self, stored: StoredSession) -> list[Permission]:
        return [one for one in PERMISSIONS if not self._in_a_session(stored.extras, one)]

    def check_load(self, stored: StoredSession, loaded: Pack[object]) -> None:
        """Loading other levels is as good as making a session of them."""
        if not self.may("play") and levels_digest(loaded) != levels_digest(stored.run.pack):
            self.require("play", "This save has other levels than the session, so loading it")

    def check_secret(self, what: str) -> None:
        if self._is_kept_from_secrets:
            raise _has_secrets(what)

    def check_save(self, stored: StoredSession) -> None:
        if stored.run.status not in ("completed", "deadlocked"):
            self.check_secret("save or replay until the run is over")
        if _is_in_a_running_contest(stored.extras):
            self.check_secret("save or replay until the contest closes")

    def sees_all_levels(self, extras: Extras) -> bool:
        """If not, the caller may see only those levels that the run has reached."""
        return self.is_operator or not (
            self._is_kept_from_secrets or _is_in_a_running_contest(extras)
        )

    @property
    def _is_kept_from_secrets(self) -> bool:
        return bool(self.game and self.game.has_secrets) and not self.is_operator

    def _in_a_session(self, extras: Extras, permission: Permission) -> Refusal | None:
        if permission == "hint" and self.settings.no_hints:
            return hints_disabled()
        if permission == "hint" and self.game and not self.game.solver:
            return no_solver(self.game)
        if permission == "fork" and not self.may("play"):
            return self._refusal("play", "A fork")
        if permission in extras.forbidden and not self.is_operator:
            return Refusal(
                "not_permitted", f"This session was created with {permission} in its forbid list."
            )
        if permission == "share" and _is_in_a_running_contest(extras):
            return until_the_close("An entry cannot be shared")
        if permission in UNRANKED_ONLY and extras.tally:
            detail = (
                "A ranked session does not allow hint, distances, preview, fork or load. "
                "Create an unranked session for those."
            )
            return Refusal("ranked_session", detail)
        if permission in UNRANKED_ONLY and self._is_kept_from_secrets:
            return _has_secrets(permission)
        return None


def as_visitor(uuid: str) -> str:
    """The player that a visitor's UUID stands for, on a server that has an API key."""
    return f"visitor-{uuid}"


def _is_in_a_running_contest(extras: Extras) -> bool:
    return extras.entry is not None and not is_closed(extras.entry, time.time())


def _has_secrets(what: str) -> Refusal:
    return Refusal("not_permitted", f"This game has secrets, so a player gets no {what}.")


def until_the_close(what: str) -> Refusal:
    return Refusal("not_permitted", f"{what} until the contest closes.")


def hints_disabled() -> Refusal:
    return Refusal("hints_disabled", "This server gives no hints. Use one without --no-hints.")
