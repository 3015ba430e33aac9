"""Real nginx, with the example's configuration. Only its ports and its certificate are ours."""

import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from flipgames.client import Client
from tests.support.api import OPENAPI, Api, check_schema, refused
from tests.support.processes import flipgames, free_port, listening, need
from tests.support.samples import ROOT, P
from tests.support.streams import events, news, socket

EXAMPLE = (ROOT / "examples/nginx.conf").read_text()


@pytest.fixture
def behind(serve):
    return serve("--root-path", "/games", "--trusted-proxy", "127.0.0.1")


@pytest.fixture
def api(behind, tmp_path, monkeypatch):
    port, certificate = free_port(), tmp_path / "games.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -keyout games.key -out games.pem -subj /CN=games"
    names = ("-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run(
        [need("openssl"), *make.split(), *names], cwd=tmp_path, check=True, capture_output=True
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    site = EXAMPLE.replace("listen 443", f"listen 127.0.0.1:{port}")
    site = site.replace("/etc/ssl", str(tmp_path)).replace("http://127.0.0.1:8000", behind.url)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {site} }}"
    )
    nginx = (need("nginx", "/usr/sbin/nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr")
    with listening(port, *nginx), Api(f"https://127.0.0.1:{port}") as client:
        yield client


def test_a_game_is_played_under_the_prefix_with_both_streams(api):
    game = api.get("/games/v1/games").json()["games"][1]["url"]
    session = api.new(game)
    assert session.startswith(f"/games{P}/sessions/")
    secure = {"ssl": ssl.create_default_context(), "origin": str(api.base_url)}
    with events(api, session) as followed, socket(api, session, **secure) as frames:
        assert next(followed) == next(frames)
        reply = frames.ask({"type": "action", "action": "A h"})
        assert news(followed)["session"] == reply["session"]
        moved = api.act(session, "next-room").json()["session"]
        assert news(followed)["session"] == news(frames)["session"] == moved
    with Client(f"{api.base_url}/games") as client:
        now = client.gap_flip.get(moved["id"])
        while now.legal_actions:
            solved = client.gap_flip.batch(now, client.gap_flip.hint(now).actions).session
            now = client.gap_flip.act(solved, solved.legal_actions[-1]).session
    assert now.state.status == "completed"
    assert api.get("/games", follow_redirects=True).url.path == "/games/play/"
    assert api.get("/games/play/main.js").is_success
    assert api.get("/games/openapi.json").json()["servers"] == [{"url": "/games"}]


def test_errors_and_streams_conform_through_it(api):
    done = flipgames(
        "conform", f"{api.base_url}/games", "--only", "gap-flip/e*", "--only", "*/websocket"
    )
    assert (done.returncode, done.stdout.count("ok  ")) == (0, 5), done.stdout


def test_its_own_refusals_are_problems_that_a_browser_may_read(api, behind):
    def problem(answer, code):
        check_schema("Problem", refused(answer, code))
        assert answer.headers["access-control-allow-origin"] == "*"
        assert answer.headers["retry-after"] == "1"

    create = f"/games{P}/sessions"
    problem(api.post(create, content=b" " * 5_000_000), "body_too_large")
    problem(api.post(create, headers={"Cookie": "x" * 20_000}), "malformed_request")
    problem(httpx.post(api.base_url.join(create).copy_with(scheme="http")), "malformed_request")
    behind.kill()
    problem(api.post(create), "store_unavailable")
    asking = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
    preflight = api.options(create, headers=asking)
    assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (204, "*")
    assert "Idempotency-Key" in preflight.headers["access-control-allow-headers"]
    methods = {method.upper() for operations in OPENAPI["paths"].values() for method in operations}
    assert {*preflight.headers["access-control-allow-methods"].split(", ")} == methods
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: api.post(create), range(600)))
    problem(
        next(one for one in answers if one.json()["code"] != "store_unavailable"), "server_busy"
    )
