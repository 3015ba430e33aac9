"""What a caller may do with a session. Every route that can be forbidden asks here."""

import time
from collections.abc import Collection
from typing import NamedTuple

from flipgames.engine.contests import is_closed
from flipgames.engine.game import AnyGame
from flipgames.engine.needs import no_solver
from flipgames.engine.pack import Pack
from flipgames.engine.permissions import PERMISSIONS, UNRANKED_ONLY, Permission
from flipgames.engine.tally import levels_digest
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.service.settings import Settings
from flipgames.stores.base import Extras, Record


class Caller(NamedTuple):
    settings: Settings
    has_api_key: bool
    game: AnyGame | None = None

    @property
    def game_has_secrets(self) -> bool:
        return bool(self.game and self.game.has_secrets)

    @property
    def lacks_key(self) -> bool:
        """Whether the server has an API key that this caller has not sent."""
        return bool(self.settings.api_key) and not self.has_api_key

    def check_key(self, what: str) -> None:
        if self.lacks_key:
            detail = f"{what} needs the server's API key. Add the header Authorization: Bearer KEY."
            raise Refusal("unauthorized", detail)

    def check_secret(self, what: str) -> None:
        if refusal := self._secret_refusal(what):
            raise refusal

    def _secret_refusal(self, what: str) -> Refusal | None:
        if not self.game_has_secrets or self.has_api_key:
            return None
        return Refusal("not_permitted", f"This game has secrets, so a player gets no {what}.")

    def check(self, extras: Extras, permission: Permission) -> None:
        if refusal := self._refusal(extras, permission):
            raise refusal

    def check_load(self, record: Record, loaded: Pack[object]) -> None:
        """Loading other levels is as good as making a session of them, which the key guards."""
        if self.lacks_key and levels_digest(loaded) != levels_digest(record.run.pack):
            self.check_key("This save has other levels than the session, so loading it")

    def sees_all_levels(self, extras: Extras) -> bool:
        """If not, the caller may see only those levels that the run has reached."""
        return self.has_api_key or not (self.game_has_secrets or is_in_a_running_contest(extras))

    def allowed(self, record: Record) -> list[Permission]:
        return [one for one in PERMISSIONS if not self._refusal(record.extras, one)]

    def _refusal(self, extras: Extras, permission: Permission) -> Refusal | None:
        if permission == "hint" and self.settings.no_hints:
            return hints_disabled()
        if permission == "hint" and self.game and not self.game.solver:
            return no_solver(self.game)
        if permission == "fork" and self.lacks_key:
            return Refusal("unauthorized", "A fork needs the server's API key.")
        if permission in extras.forbidden and not self.has_api_key:
            return Refusal(
                "not_permitted", f"This session was created with {permission} in its forbid list."
            )
        if permission == "share" and is_in_a_running_contest(extras):
            return until_the_close("An entry cannot be shared")
        if permission in UNRANKED_ONLY and extras.tally:
            detail = (
                "A ranked session does not allow hint, distances, preview, fork or load. "
                "Create an unranked session for those."
            )
            return Refusal("ranked_session", detail)
        return self._secret_refusal(permission) if permission in UNRANKED_ONLY else None


def is_in_a_running_contest(extras: Extras) -> bool:
    return extras.entry is not None and not is_closed(extras.entry, time.time())


def until_the_close(what: str) -> Refusal:
    return Refusal("not_permitted", f"{what} until the contest closes.")


def hints_disabled() -> Refusal:
    return Refusal("hints_disabled", "This server gives no hints. Use one without --no-hints.")


def forbidding(record: Record, permissions: Collection[Permission] | None) -> Record:
    if not permissions:
        return record
    forbidden = tuple(one for one in PERMISSIONS if one in permissions)
    return replace(record, extras=replace(record.extras, forbidden=forbidden))
