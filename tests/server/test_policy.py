"""Every route in the contract, asked by each caller on each kind of server."""

import json
from contextlib import asynccontextmanager
from itertools import product
from typing import Annotated
from uuid import uuid4

import pytest
from fastapi import Cookie, FastAPI, HTTPException
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from flipgames.server import Settings, create_app, create_router
from tests.support.samples import MIRROR, ROOT, P

CONTRACT = json.loads((ROOT / "schemas/openapi.json").read_text())
KEY, ACCOUNT = {"Authorization": "Bearer key"}, {"Cookie": "user=17"}
C, E = "G/contests/{contest_id}", "G/contests/{contest_id}/entries/{entry_id}"
RIGHTS = {
    "play": "POST G/sessions, POST S/fork, POST G/replay, POST G/levels/check",
    "run_bots": f"POST G/scorecards, POST G/steps, POST G/records, POST {C}/entries",
    "host": "POST G/contests, GET /metrics",
    "manage": f"GET G/contests, PUT {C}, PATCH {C}, DELETE {C}, DELETE {E}, PATCH {E}, "
    "GET G/players/{player}/entries, DELETE /v1/players/{player}",
}
# The server's settings, whether it is in a site with accounts, the caller's headers, their rights.
CALLERS = {
    "visitor": ({}, False, {}, "play run_bots host"),
    "visitor, with a key set": ({"api_key": "key"}, False, {}, ""),
    "visitor, on a public server": ({"api_key": "key", "public": True}, False, {}, "play"),
    "operator": ({"api_key": "key"}, False, KEY, "play run_bots host manage"),
    "visitor to a site": ({"api_key": "key"}, True, {}, ""),
    "player": ({"api_key": "key"}, True, ACCOUNT, "play run_bots"),
}


def current_user(user: Annotated[int | None, Cookie()] = None):
    return user


def site_of(settings, player=current_user):
    site, games = FastAPI(), create_router(settings, player=player)
    site.include_router(games)
    return site, games


def operations():
    for path, methods in CONTRACT["paths"].items():
        for method, operation in methods.items():
            if "gravity-flip" not in path and not path.endswith("/events"):
                short = path.replace(P, "G").replace("G/sessions/{session_id}", "S")
                yield method.upper(), path, f"{method.upper()} {short}", operation


@pytest.mark.parametrize("caller", CALLERS)
def test_who_may_do_what(caller):
    fields, is_a_site, headers, rights = CALLERS[caller]
    settings = Settings(game=("gap-flip",), **fields)
    app = site_of(settings)[0] if is_a_site else create_app(settings)
    needs = {route: right for right, routes in RIGHTS.items() for route in routes.split(", ")}
    assert needs.keys() <= {route for _, _, route, _ in operations()}
    with TestClient(app, "http://localhost") as http:

        def made(route, **body):
            return http.post(P + route, json=body, headers=KEY).json()

        for method, path, route, operation in operations():
            session = made("/sessions", levels=[MIRROR])["id"]
            contest = made("/contests", levels=[MIRROR])["id"]
            entry = made(f"/contests/{contest}/entries", player=str(uuid4()))["id"]
            if method == "GET" and "entry_id" in path:
                http.patch(f"{P}/contests/{contest}", json={"closes_at": "now"}, headers=KEY)
            url = path.format(
                session_id=session,
                share_id=made(f"/sessions/{session}/share")["share_id"],
                scorecard_id=made("/scorecards", levels=[MIRROR])["id"],
                contest_id=contest,
                entry_id=http.get(f"{P}/sessions/{entry}/standing", headers=KEY).json()["entry_id"],
                player="account-5",
            )
            content = operation.get("requestBody", {}).get("content", {})
            body = content and content["application/json"]["examples"]["example"]["value"]
            answer = http.request(method, url, json=body if content else None, headers=headers)
            is_refused = answer.status_code in (401, 403)
            if "until the contest closes" not in answer.text and route != "POST S/load":
                assert is_refused == (needs.get(route, "") not in ["", *rights.split()]), route
            if is_refused:
                assert (
                    answer.json()["code"]
                    in operation["responses"][str(answer.status_code)]["description"]
                )
                assert not (is_a_site and answer.status_code == 401)
            assert ('"player"' in answer.text) <= (caller == "operator"), route


@pytest.mark.parametrize(("fields", "code"), [({}, 403), ({"api_key": "key", "public": True}, 401)])
@pytest.mark.parametrize("address", ["127.0.0.1", "192.0.2.1"])
def test_a_visitor_names_only_a_random_player(fields, code, address):
    today, own = f"{P}/contests/today", str(uuid4())
    with TestClient(create_app(Settings(**fields)), client=(address, 1)) as http:
        assert http.post(f"{today}/entries", json={"player": "account-17"}).status_code == code
        first, again = (http.post(f"{today}/entries", json={"player": own}) for _ in range(2))
        assert first.json()["id"] == again.json()["id"]
        [entry] = http.get(f"{P}/players/{own}/entries").json()["entries"]
        for player, status in (str(uuid4()), code), (None, code), (own, 200):
            change = {"name": "Mine", "player": player}
            assert (
                http.patch(f"{today}/entries/{entry['entry_id']}", json=change).status_code
                == status
            )
        assert own not in http.get(today).text


def test_a_visitor_cannot_pass_for_an_account_whose_id_is_a_uuid():
    today, own = f"{P}/contests/today", {"player": str(uuid4())}
    with TestClient(create_app(Settings(api_key="key", public=True))) as http:
        account = http.post(f"{today}/entries", json=own, headers=KEY).json()
        assert http.get(f"{P}/players/{own['player']}/entries").json()["entries"] == []
        entry = http.get(today).json()["standings"][0]["entry_id"]
        assert http.patch(f"{today}/entries/{entry}", json=own | {"name": "X"}).status_code == 401
        assert http.post(f"{today}/entries", json=own).json()["id"] != account["id"]
        players = {one["player"] for one in http.get(today, headers=KEY).json()["standings"]}
        assert players == {own["player"], f"visitor-{own['player']}"}
        http.delete(f"/v1/players/{own['player']}", headers=KEY)
        assert http.get(today).json()["total"] == 0


def test_an_account_has_one_entry_and_its_sessions_are_its_own():
    site, games = site_of(Settings(game=("gap-flip",)))
    today, other, key = (
        f"{P}/contests/today",
        {"Cookie": "user=18"},
        {"Idempotency-Key": str(uuid4())},
    )
    with TestClient(site, headers=ACCOUNT) as http:
        entry = http.post(f"{today}/entries").headers["location"]
        assert http.post(f"{today}/entries").headers["location"] == entry
        assert http.post(f"{today}/entries", headers=other).headers["location"] != entry
        assert http.post(f"{today}/entries", json={"player": "18"}).status_code == 403
        plain = http.post(f"{P}/sessions", headers=key).headers["location"]
        assert http.post(f"{P}/sessions", headers=key | other).headers["location"] != plain
        card = http.post(f"{P}/scorecards", json={"levels": [MIRROR]})
        fork = http.post(f"{plain}/fork").headers["location"]
        sessions = [entry, plain, fork, f"{P}/sessions/{card.json()['sessions'][0]}"]
        for session, headers in product(sessions, (other, {"Cookie": ""})):
            id = session.rpartition("/")[2]
            for method, path, _, _ in operations():
                if "{session_id}" in path:
                    assert (
                        http.request(
                            method, path.format(session_id=id), headers=headers
                        ).status_code
                        == 404
                    )
            with (
                pytest.raises(WebSocketDisconnect),
                http.websocket_connect(f"{session}/ws", headers=headers) as socket,
            ):
                assert socket.receive_json()["code"] == "session_not_found"
                socket.receive_json()
            step = {"steps": [{"session_id": id, "action": "A h"}]}
            for route, body in ("steps", step), ("records", {"session_ids": [id]}):
                assert (
                    "session_not_found" in http.post(f"{P}/{route}", json=body, headers=other).text
                )
            assert http.get(session).json()["version"] == 0
        link = http.post(f"{plain}/share").json()["url"]
        assert http.get(link, headers={"Cookie": ""}).is_success
        assert len(http.get(f"{P}/players/me/entries").json()["entries"]) == 1

        standings = http.portal.call(games.client.gap_flip.contest, "today").standings
        assert {one.player for one in standings} == {"17", "18"}
        entered = http.portal.call(games.client.gap_flip.entries, 17).entries
        assert [one.player for one in entered] == ["17"]
        http.portal.call(games.client.erase_player, 17)
        for gone in *sessions, link, card.headers["location"], f"{entry}/record":
            assert http.get(gone).status_code == 404
        assert http.get(today).json()["total"] == 1


def test_the_client_is_past_the_sign_in_and_works_while_the_site_starts():
    def nobody():
        raise HTTPException(401, "Sign in first.")

    @asynccontextmanager
    async def lifespan(_):
        await games.client.game("words").put_contest("today", levels=[{"word": "crane"}])
        yield

    site, games = (
        FastAPI(lifespan=lifespan),
        create_router(Settings(game=("words:Words",)), player=nobody),
    )
    site.include_router(games, prefix="/games")
    with TestClient(site) as http:
        assert http.get("/games/v1/games/words/contests/today").json() == {
            "detail": "Sign in first."
        }
        words = games.client.game("words")
        session = http.portal.call(words.enter, "today")
        assert http.portal.call(words.act, session, "crane").outcome == "completed"
