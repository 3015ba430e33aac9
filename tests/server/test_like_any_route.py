"""One site has the same dependencies, middleware and handlers around its own routes and ours.

A caller and the site's code must see the same on both.
"""

import asyncio
import threading
import warnings
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import Annotated

import httpx
import pytest
import uvicorn
from fastapi import (
    APIRouter,
    BackgroundTasks,
    Cookie,
    Depends,
    FastAPI,
    Header,
    HTTPException,
    Request,
    Response,
    Security,
)
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from fastapi.security import OAuth2PasswordBearer, SecurityScopes
from fastapi.testclient import TestClient
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from websockets.exceptions import InvalidStatus

from flipgames.client import ApiError, AsyncClient, Client
from flipgames.contract.requests import ChangeRequest
from flipgames.errors.refusal import Refusal
from flipgames.server import Settings, create_app, create_router
from flipgames.server.routing.guards import ChangeKey, SessionId, by_session_id
from flipgames.server.routing.lean import lean
from flipgames.server.routing.route import Route, new_router
from flipgames.service.sessions import Sessions
from tests.support.api import eventually, refused
from tests.support.processes import free_port
from tests.support.samples import ENDLESS, P
from tests.support.streams import events, news, socket

G = f"/games/acme{P}"
SIGNED_IN = {"Authorization": "Bearer ada", "X-Seat": "1"}
LARGE = 300_000
seen = []
"""What the site's code has seen."""
connections = []
request_id = ContextVar("request_id")
spans = InMemorySpanExporter()


class Suspended(Exception):
    pass


async def pool():
    yield connections


def get_db(pool: Annotated[list, Depends(pool, scope="lifespan")]):
    pool.append("connection")
    try:
        yield
        seen.append("commit")
    except Exception:
        seen.append("rollback")
        raise
    finally:
        pool.pop()


def user(
    scopes: SecurityScopes,
    token: Annotated[str, Depends(OAuth2PasswordBearer("token"))],
    db: Annotated[None, Depends(get_db)],
):
    seen.append((token, scopes.scopes))
    return token


def seat(x_seat: Annotated[int, Header()], tenant: str, page: int = 1):
    seen.append((x_seat, tenant, page))


async def before_the_answer(x_case: Annotated[str, Header()] = ""):
    yield
    seen.append("function scope ends")
    if x_case == "refuse on exit":
        raise HTTPException(409, "Too late.")


async def behave(
    request: Request,
    response: Response,
    tasks: BackgroundTasks,
    name: Annotated[str, Security(user, scopes=["play"])],
    x_case: Annotated[str, Header()] = "",
    visits: Annotated[int, Cookie()] = 0,
):
    request.state.user = name
    seen.append(request_id.get())
    response.set_cookie("visits", str(visits + 1))
    response.set_cookie("theme", "dark")
    response.headers["X-Left"] = "9"
    tasks.add_task(lambda: seen.append(("task", len(connections))))
    match x_case:
        case "refuse":
            raise HTTPException(403, "No.", {"X-Why": "rules"})
        case "handled":
            raise Suspended
        case "crash":
            raise ConnectionError("The site's database is down.")
        case "status":
            response.status_code = 202
        case "read":
            seen.append(sha256(await request.body()).hexdigest())
            seen.append(await request.json() if request.method == "POST" else None)
        case "count visits":
            seen.append(visits)


class Stamp:
    def __init__(self, app):
        self.app = app

    async def __call__(self, scope, receive, send):
        request_id.set("request 1")
        try:
            await self.app(scope, receive, send)
        finally:
            seen.append(("finished", scope.get("state", {}).get("user")))


def make_site():
    tracing = TracerProvider()
    tracing.add_span_processor(SimpleSpanProcessor(spans))
    site = FastAPI(
        dependencies=[Depends(before_the_answer, scope="function")],
        telemetry={"tracer_provider": tracing},
    )
    ordinary = APIRouter()

    @ordinary.get("/read")
    def read():
        return {}

    @ordinary.post("/change")
    def change(body: dict):
        return {}

    shared = {
        "dependencies": [Security(user, scopes=["play"]), Depends(seat), Depends(behave)],
        "max_body_size": 2 * LARGE,
    }
    site.include_router(ordinary, prefix="/ordinary/{tenant}", **shared)
    router = create_router(Settings(rate_limit="1000/day"))
    site.include_router(router, prefix="/games/{tenant}", **shared)
    site.state.shared = router.routes[0].shared
    site.add_exception_handler(Suspended, lambda *_: JSONResponse("Suspended.", 402))
    site.add_exception_handler(403, lambda _, no: JSONResponse("Ask us.", 403, no.headers))

    @site.exception_handler(Exception)
    def crashed(request, error):
        seen.append(repr(error))
        return JSONResponse("Sorry.", 500)

    @site.middleware("http")
    async def stamp(request, call_next):
        response = await call_next(request)
        response.headers["X-User"] = getattr(request.state, "user", "nobody")
        return response

    site.add_middleware(CORSMiddleware, allow_origins=["https://a.example"], allow_methods=["*"])
    site.add_middleware(Stamp)
    return site


@contextmanager
def serving(app):
    """In a thread, so that a test can look at what the site's code has seen."""
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_config=None))
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        eventually(lambda: server.started)
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as http:
            http.app, http.server, http.requests = app, server, server.server_state.tasks
            yield http
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def _site():
    with serving(make_site()) as site:
        yield site


@pytest.fixture
def site(_site):
    _site.headers = SIGNED_IN | {"Connection": "close"}
    yield _site
    _site.app.dependency_overrides.clear()


@pytest.fixture
def session(site):
    return site.post(f"{G}/sessions", json={"levels": [ENDLESS]}).headers["location"]


def settle(site):
    eventually(lambda: not site.requests)
    site.cookies.clear()


def observe(site, ask):
    """All that the caller and the site's code see of a request, but for a route's own answer."""
    settle(site)
    seen.clear()
    status, headers, content = ask()
    settle(site)
    names = "set-cookie", "x-left", "x-why", "x-user", "www-authenticate"
    return {
        "status": status,
        "headers": {name: headers.get_list(name) for name in names},
        "error": content if status >= 400 else None,
        "seen": [*seen],
    }


def over_http(site, method, url, **options):
    def ask():
        with site.stream(method, url, **options) as answer:
            return answer.status_code, answer.headers, answer.is_error and answer.read()

    return observe(site, ask)


def over_a_socket(site, session, params):
    def ask():
        headers = {name: value for name, value in site.headers.items() if name != "connection"}
        route = f"ws?{httpx.QueryParams(params)}"
        try:
            with socket(site, session, route, additional_headers=headers) as frames:
                assert news(frames)["type"] == "session"
                answer, status = frames.connection.response, 200
        except InvalidStatus as denial:
            answer, status = denial.response, denial.response.status_code
        return status, httpx.Headers([*answer.headers.raw_items()]), bytes(answer.body)

    return observe(site, ask)


def without_a_user():
    return "tester"


def with_a_badge(x_badge: Annotated[str, Header()]):
    return x_badge


# The status, then how the request differs from one that is let in.
CASES = {
    "let in": (200, {}),
    "signed out": (401, {"Authorization": None}),
    "no required header": (422, {"X-Seat": None}),
    "a bad header": (422, {"X-Seat": "aisle"}),
    "a bad cookie": (422, {"Cookie": "visits=many"}),
    "a bad query": (422, {"query": {"page": "last"}}),
    "two faults": (422, {"X-Seat": None, "query": {"page": "last"}}),
    "signed out with no header": (401, {"Authorization": None, "X-Seat": None}),
    "a handler for a status": (403, {"X-Case": "refuse"}),
    "a handler for a class": (402, {"X-Case": "handled"}),
    "a crash": (500, {"X-Case": "crash"}),
    "a refusal after yield": (409, {"X-Case": "refuse on exit"}),
    "a status of the site's": (202, {"X-Case": "status"}),
    "reading the body": (200, {"X-Case": "read"}),
    "overridden": (200, {"Authorization": None, "overrides": {user: without_a_user}}),
    "a header overridden away": (200, {"X-Seat": None, "overrides": {seat: without_a_user}}),
    "an override's own header": (422, {"overrides": {user: with_a_badge}}),
}


def prepare(site, case):
    status, changes = CASES[case]
    changes = dict(changes)
    site.app.dependency_overrides.update(changes.pop("overrides", {}))
    params = changes.pop("query", {})
    site.headers = {k: v for k, v in (SIGNED_IN | {"Connection": "close"} | changes).items() if v}
    return status, params


@pytest.mark.parametrize("case", CASES)
def test_a_request_is_like_an_ordinary_one(site, session, case):
    status, params = prepare(site, case)
    read = over_http(site, "GET", "/ordinary/acme/read", params=params)
    assert read["status"] == status
    for url in session, f"{session}/events", "/games/acme/play/main.js":
        assert over_http(site, "GET", url, params=params) == read, url
    move = {"params": params, "json": {"action": "A h"}}
    change = over_http(site, "POST", "/ordinary/acme/change", **move)
    assert over_http(site, "POST", f"{session}/actions", **move) == change
    if status not in (200, 202, 409):
        assert over_http(site, "POST", f"{G}/sessions/none/preview", **move) == change
        assert over_http(site, "GET", f"{G}/sessions/none", params=params) == read


@pytest.mark.parametrize("case", [one for one in CASES if CASES[one][0] not in (202, 500)])
def test_a_handshake_is_like_an_ordinary_get(site, session, case):
    """A socket's status is its host's to choose, and HTTP middleware never sees a socket."""
    _, params = prepare(site, case)
    read = over_http(site, "GET", "/ordinary/acme/read", params=params)
    read["headers"]["x-user"] = []
    assert over_a_socket(site, session, params) == read


@pytest.mark.parametrize(("size", "status"), [(LARGE, 200), (3 * LARGE, 413)])
def test_a_site_reads_and_limits_a_large_body(site, session, size, status):
    site.headers.update({"X-Case": "read", "Content-Type": "application/json"})
    content = '{"action": "A h"}'.ljust(size)
    change = over_http(site, "POST", "/ordinary/acme/change", content=content)
    assert change["status"] == status
    assert over_http(site, "POST", f"{session}/actions", content=content) == change


def test_head_on_a_missing_session_is_no_crash(site):
    """Whether a GET route takes HEAD depends on FastAPI's version."""
    takes_head = site.head("/ordinary/acme/read").is_success
    for route in "", "/events":
        assert site.head(f"{G}/sessions/none{route}").status_code == (404 if takes_head else 405)


def test_open_streams_hold_none_of_the_sites_connections(site, session):
    shared = site.post(f"{session}/share").json()["url"]
    with ExitStack() as stack:
        streams = [
            stack.enter_context(stream)
            for path in (session, shared)
            for stream in (events(site, path), socket(site, path, additional_headers=SIGNED_IN))
        ]
        assert [news(stream)["session"]["version"] for stream in streams] == [0] * 4
        assert connections == []
        site.post(f"{session}/actions", json={"action": "A h"})
        assert [news(stream)["session"]["version"] for stream in streams] == [1] * 4


@pytest.mark.parametrize("case", ["signed out", "no required header"])
def test_a_stranger_uses_no_rate_limit_and_no_worker(site, case, monkeypatch):
    used, shared = [], site.app.state.shared
    monkeypatch.setattr(shared.rate_limit, "count", lambda _: used.append("limit"))
    run = shared.backend.replayers.run
    monkeypatch.setattr(
        shared.backend.replayers, "run", lambda *a, **k: used.append("worker") or run(*a, **k)
    )
    large = {"content": "{}".ljust(LARGE), "headers": {"Content-Type": "application/json"}}
    assert site.post(f"{G}/sessions", **large).status_code == 201
    assert used == ["limit", "worker"]
    status, _ = prepare(site, case)
    assert site.post(f"{G}/sessions", **large).status_code == status
    assert used == ["limit", "worker"]


def test_our_crash_is_a_problem_that_the_site_learns_of(site, session, monkeypatch):
    monkeypatch.setattr(Sessions, "show", lambda *_: 1 / 0)
    crash = over_http(site, "GET", session)
    assert (crash["status"], b"internal_error" in crash["error"]) == (500, True)
    assert {"rollback", "ZeroDivisionError('division by zero')"} < {*map(str, crash["seen"])}


def test_a_guard_of_ours_can_depend_on_a_sites_dependency(site, session):
    async def owner(name: Annotated[str, Depends(with_a_badge)], request: Request, session_id: str):
        if name != "ada":
            raise Refusal("session_not_found", "It is not yours.")
        return await by_session_id(request, session_id)

    site.app.dependency_overrides[by_session_id] = owner
    assert site.get(f"{session}/events").json()["detail"][0]["loc"] == ["header", "x-badge"]
    refused(site.get(f"{session}/events", headers={"X-Badge": "bob"}), "session_not_found")
    for name, first in ("ada", "session"), ("bob", "problem"):
        with socket(site, session, additional_headers=SIGNED_IN | {"X-Badge": name}) as frames:
            assert news(frames)["type"] == first


def test_traces_hold_no_id_of_a_session_or_a_link(site, session):
    shared = site.post(f"{session}/share").json()["url"]
    settle(site)
    spans.clear()
    preflight = {"Origin": "https://a.example", "Access-Control-Request-Method": "POST"}
    site.options(f"{session}/actions", headers=preflight)
    site.get(session, headers={"Authorization": ""})
    for path in session, shared, f"{session}/nothing", f"{session}/actions", f"{session}/":
        site.get(path)
    settle(site)
    traced = "".join(span.to_json() for span in spans.get_finished_spans())
    assert traced.count(f'"url.path": "{G}/') == 7
    assert f'"GET /games/{{tenant}}{P}/sessions/{{session_id}}"' in traced
    assert not any(path.rpartition("/")[2] in traced for path in (session, shared))


def test_a_mounted_application_is_blanked_in_traces_too():
    tracing, exported = TracerProvider(), InMemorySpanExporter()
    tracing.add_span_processor(SimpleSpanProcessor(exported))
    site = FastAPI(telemetry={"tracer_provider": tracing})
    site.mount("/games", create_app(Settings(game=["gap-flip"])))
    with TestClient(site) as client:
        refused(client.get(f"/games{P}/sessions/secret"), "session_not_found")
        refused(client.get("/games/nothing"), "not_found")
    paths = [span.attributes.get("url.path") for span in exported.get_finished_spans()]
    assert [*filter(None, paths)] == [f"/games{P}/sessions/...", "/games/nothing"]


def test_the_python_clients_send_a_sign_in_and_renew_its_cookie(site):
    url = str(site.base_url.join("/games/acme"))
    with Client(url) as stranger, pytest.raises(ApiError, match=r"HTTP 401.*`cookies`"):
        stranger.gap_flip.create()
    options = {"headers": SIGNED_IN | {"X-Case": "count visits"}, "cookies": {"visits": "10"}}
    seen.clear()
    with Client(url, **options) as client:
        session = client.gap_flip.create()
        live = client.gap_flip.connect(session)
        for _ in range(2):
            with live:
                live.restart()
        assert next(iter(client.gap_flip.watch(session))).version == 2

    async def play():
        async with AsyncClient(url, **options) as client, client.gap_flip.connect(session) as live:
            assert (await live.restart()).session == await client.gap_flip.get(session)

    asyncio.run(play())
    assert [one for one in seen if isinstance(one, int)] == [10, 11, 12, 13, 10, 11]


def test_streams_end_when_a_host_stops_with_no_signal():
    """So does uvicorn at `--limit-max-requests`."""
    with serving(create_app(Settings(game=["gap-flip"]))) as api, ExitStack() as stack:
        stream = stack.enter_context(events(api, api.post(f"{P}/sessions").headers["location"]))
        assert news(stream)["type"] == "session"
        api.server.should_exit = True
        assert news(stream) == {"type": "end", "reason": "shutting_down"}


def test_two_routers_have_different_operation_ids():
    site = FastAPI()
    for prefix in "/easy", "/hard":
        site.include_router(create_router(Settings(game=["gap-flip"])), prefix=prefix)
    with warnings.catch_warnings(action="error"):
        paths = site.openapi()["paths"]
    act = paths[f"/hard{P}/sessions/{{session_id}}/actions"]["post"]
    assert act["operationId"] == "hard_gap_flip_act"


def test_a_users_routes_on_our_application_are_ordinary():
    def answers(app):
        @app.get("/own/{status}")
        def own(status: int, name: Annotated[str, Depends(with_a_badge)]):
            raise HTTPException(status, name, {"X-Why": "rules"}) if status else Suspended

        app.head("/peek")(lambda: None)
        app.add_exception_handler(Exception, lambda *_: JSONResponse("Sorry.", 500))
        app.dependency_overrides[with_a_badge] = without_a_user
        client = TestClient(app, raise_server_exceptions=False)
        got = [client.get(f"/own/{status}") for status in (401, 404, 405, 0, "x")]
        got += client.post("/own/401"), client.head("/peek")
        return [(one.status_code, one.text, one.headers.get("x-why")) for one in got]

    assert answers(create_app(Settings(game=["gap-flip"]))) == answers(FastAPI())


def test_overrides_reach_our_applications_routes_even_lean_ones():
    def forbidden():
        raise HTTPException(403, "Overridden.")

    app = create_app(Settings(game=["gap-flip"]))
    with TestClient(app) as client:
        session = client.post(f"{P}/sessions").headers["location"]
        app.dependency_overrides[by_session_id] = forbidden
        app.dependency_overrides[ChangeKey.__metadata__[0].dependency] = forbidden
        for answer in (
            client.get(session),
            client.post(f"{session}/actions", json={"action": "A h"}),
        ):
            assert (answer.status_code, answer.json()) == (403, {"detail": "Overridden."})


def test_a_new_parameter_of_a_lean_endpoint_is_served():
    app = create_app(Settings(game=["gap-flip"]))
    router = new_router(app.routes[0].shared)

    @router.post("/new/{session_id}")
    @lean
    async def echo(session_id: SessionId, body: ChangeRequest, key: ChangeKey, word: str = ""):
        return Response(word)

    app.router.routes += router.routes
    with TestClient(app) as client:
        assert client.post("/new/one?word=served", json={}).text == "served"
    assert [one.name for one in app.routes if isinstance(one, Route) and one._is_lean] == [
        "act",
        "batch",
    ]
