"""The server under test, as one check sees it. Every answer is held to the contract."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from threading import Barrier
from typing import Any

import httpx

from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Sent
from flipgames.conformance.profiles import Profile, profile_of_route, short_route
from flipgames.conformance.transcripts.matching import differences
from flipgames.engine.fields import Json

Headers = Mapping[str, str | None]
"""A header that is None is not sent."""

_MAX_DIFFERENCES = 8
_FOR_OTHERS = re.compile(r"/metrics|/v1/games(/[^/]+(/(shared|scorecards|contests)(/.*)?)?)?")
_SESSION_ID, _PLAYER = "a session's id", "a player"


class Failure(Exception):
    """A check found a difference. The message says what was promised, and what came."""


class MissingRoute(Failure):
    """The message is the route."""


class OutOfScope(Exception):
    """A check has come to a request that this run must not send. The message is its route."""


class NotChecked(Exception):
    """A check cannot be made for this game. The message says why."""


@dataclass
class Scope:
    """What a run may ask for, and what it has learnt of the server."""

    profile: Profile = Profile.FULL
    games: Collection[str] | None = None
    answered: set[str] = field(default_factory=set)
    """The routes that have been seen to work, so that a later 404 is not taken for their lack."""
    checked: set[str] = field(default_factory=set)
    """Those, and the routes that have refused a caller who may not use them."""
    unknown_games: set[str] = field(default_factory=set)
    """Those that were asked for, and of which the contract says nothing."""
    secrets: dict[str, str] = field(default_factory=dict)
    """What no answer for other people may have in it, and what each is."""


def require(promise: str, faults: Iterable[str]) -> None:
    if found := list(islice(faults, _MAX_DIFFERENCES)):
        raise Failure("\n".join([promise, *found]))


def expect(promise: str, expected: object, actual: object, place: str = "/json") -> None:
    """`expected` is a template, as in a transcript."""
    require(promise, differences(expected, actual, place))


def parts_of(answer: httpx.Response) -> Json:
    parts: Json = {
        "status": answer.status_code,
        "headers": dict(answer.headers),
        "text": answer.text,
    }
    with suppress(ValueError):
        parts["json"] = answer.json()
    return parts


def _other_ids(answer: httpx.Response) -> dict[str, str]:
    match parts_of(answer).get("json"):
        case {"share_id": str(share_id)}:
            return {share_id: ".share_id"}
        case {"id": str(card), "sessions": list(sessions)}:
            return {card: ".id"} | {str(id): f".sessions[{n}]" for n, id in enumerate(sessions)}
        case {"entry_id": str(entry)}:
            return {entry: ".entry_id"}
        case {"id": str(contest), **rest} if not rest:
            return {contest: ".id"}
    return {}


def _says_no_route(answer: httpx.Response) -> bool:
    if answer.status_code not in (404, 405, 501):
        return False
    return not re.search(
        rb"(session|scorecard|contest|entry)_not_found|extra_not_installed", answer.read()
    )


class Subject:
    def __init__(self, http: httpx.Client, contract: Contract, scope: Scope) -> None:
        self.contract = contract
        self.http = http
        self.reached = Profile.CORE
        """The lowest profile that has every route that was asked for."""
        self._scope = scope
        self.log: list[Sent | str] = []
        """What leads to the current state of things, for repeating a failure."""
        self._sessions: set[str] = set()

    def send(
        self,
        promise: str,
        method: str,
        path: str,
        body: object = None,
        headers: Headers | None = None,
    ) -> httpx.Response:
        """`body` is JSON values, or bytes to send as they are."""
        request = self._build(method, path, body, headers or {})
        self.log.append(Sent(request))
        answer = self._exchange(promise, request)
        self.log[-1] = Sent(request, self._note_session(answer), other_ids=_other_ids(answer))
        self.require_route(method, path, answer)
        require(promise, self.contract.faults(method, path, answer))
        self._note_secrets(request, answer)
        if method == "GET" and _FOR_OTHERS.fullmatch(path.partition("?")[0]) and answer.is_success:
            self.require_no_secret(
                f"{answer.headers.multi_items()} {answer.text}", "authorization" in request.headers
            )
        return answer

    def require_no_secret(self, text: str, is_for_the_operator: bool = False) -> None:
        for secret, kind in self._scope.secrets.items():
            if secret in text and not (is_for_the_operator and kind == _PLAYER):
                raise Failure(f"An answer that others may read has no secret in it\nit has {kind}")

    def _note_secrets(self, request: httpx.Request, answer: httpx.Response) -> None:
        if answer.status_code == 201 and isinstance(made := parts_of(answer).get("json"), dict):
            self._scope.secrets |= dict.fromkeys(made.get("sessions", ()), _SESSION_ID)
            if player := re.search(rb'"player": "([^"]{8,})"', request.content):
                self._scope.secrets[player[1].decode()] = _PLAYER

    def post(
        self,
        promise: str,
        path: str,
        body: object = None,
        headers: Headers | None = None,
        status: int = 200,
    ) -> Any:
        return self._json(promise, self.send(promise, "POST", path, body, headers), status)

    def get(self, promise: str, path: str) -> Any:
        return self._json(promise, self.send(promise, "GET", path), 200)

    def create(self, game: str, **body: object) -> str:
        """The path of a new session."""
        session = self.post("A session can be made", f"{game}/sessions", body, status=201)
        return f"{game}/sessions/{session['id']}"

    def race(
        self, promise: str, path: str, bodies: Sequence[object], headers: Headers | None = None
    ) -> list[httpx.Response]:
        """Post all of `bodies` at the same moment."""
        requests = [self._build("POST", path, body, headers or {}) for body in bodies]
        self.log += [f"Send the next request {len(bodies)} times at once.", Sent(requests[0])]
        start = Barrier(len(requests))

        def run(request: httpx.Request) -> httpx.Response:
            start.wait()
            answer = self._exchange(promise, request)
            self._note_session(answer)
            return answer

        with ThreadPoolExecutor(len(requests)) as pool:
            answers = list(pool.map(run, requests))
        for answer in answers:
            self.require_route("POST", path, answer)
            require(promise, self.contract.faults("POST", path, answer))
        return answers

    def require_route(self, method: str, path: str, answer: httpx.Response) -> None:
        template = self.contract.template_of(method, path)
        if template is None:
            return
        if (
            answer.status_code < 400
            or answer.status_code in (401, 403)
            or b"extra_not_installed" in answer.read()
        ):
            self._scope.checked.add(f"{method} {template}")
        if answer.is_success:
            self._scope.answered.add(f"{method} {template}")
        elif _says_no_route(answer) and f"{method} {template}" not in self._scope.answered:
            raise MissingRoute(short_route(method, template))

    def start_over(self) -> None:
        """Delete the sessions that were made, which later requests then cannot depend on."""
        self.log.clear()
        with suppress(httpx.HTTPError, httpx.InvalidURL):
            while self._sessions:
                self.http.delete(self._sessions.pop())

    def _admit(self, method: str, path: str) -> None:
        game = re.match(r"/v1/games/([^/?]+)", path)
        if game and self._scope.games is not None and game[1] not in self._scope.games:
            raise OutOfScope(f"a route of {game[1]}")
        if game and not self.contract.has_game(game[1]):
            self._scope.unknown_games.add(game[1])
        if template := self.contract.template_of(method, path):
            route = short_route(method, template)
            if profile_of_route(route) > self._scope.profile:
                raise OutOfScope(route)
            self.reached = max(self.reached, profile_of_route(route))

    def _build(self, method: str, path: str, body: object, headers: Headers) -> httpx.Request:
        self._admit(method, path)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = self.http.build_request(method, path, content=content)
        if content is not None:
            request.headers["content-type"] = "application/json"
        for name, value in headers.items():
            request.headers.pop(name, None)
            if value is not None:
                request.headers[name] = value
        return request

    def _exchange(self, promise: str, request: httpx.Request) -> httpx.Response:
        try:
            return self.http.send(request)
        except httpx.HTTPError as error:
            raise Failure(f"{promise}\nno answer: {str(error) or type(error).__name__}") from None

    def _note_session(self, answer: httpx.Response) -> str | None:
        with suppress(LookupError, TypeError, ValueError):
            if answer.status_code == 201:
                session = answer.json()
                self._sessions.add(f"/v1/games/{session['game']}/sessions/{session['id']}")
                self._scope.secrets[str(session["id"])] = _SESSION_ID
                return str(session["id"])
        return None

    def _json(self, promise: str, answer: httpx.Response, status: int) -> Any:
        expect(promise, status, answer.status_code, "/status")
        return answer.json()
