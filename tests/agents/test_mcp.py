"""The tools, through the official client."""

import json
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.api import refused
from tests.support.processes import free_port, need, node_modules, run
from tests.support.samples import ROOT, P

pytestmark = pytest.mark.anyio


def over_stdio(*flags):
    command = ["-m", "flipgames", "mcp", *flags]
    return Client(StdioServerParameters(command=sys.executable, args=command))


@asynccontextmanager
async def over_http(api, mode="auto", **headers):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{api.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def mistake(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def named(session):
    return {"game": session["game"], "session_id": session["session_id"]}


@pytest.mark.parametrize("way", ["stdio", "stdio to a server", "auto", "legacy"])
async def test_an_agent_plays_both_games_and_is_told_how_to_go_on(serve, way):
    api = None if way == "stdio" else serve("--mcp", "--access-log")
    flags = ("--url", api.url) if api else ()
    async with over_stdio(*flags) if "stdio" in way else over_http(api, way) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools if tool.output_schema and tool.description] == [
            *("list_games", "new_session", "look", "act", "restart", "hint")
        ]
        for game in (await call(client, "list_games"))["games"]:
            opened = await client.call_tool(
                "new_session", {"game": game["id"], "difficulty": "Easy"}
            )
            session = named(opened.structured_content)
            assert all(word in opened.content[0].text for word in (session["session_id"], "Rules:"))
            assert "Legal actions: " in await mistake(client, "act", action="jump", **session)
            assert (await call(client, "restart", **session))["version"] == 1
            for action in (await call(client, "hint", **session))["actions"]:
                now = await call(client, "act", action=action, **session)
            assert now["state"]["status"] in ("solved", "completed")
            assert (await call(client, "look", **session))["state"] == now["state"]
        assert "gap-flip" in await mistake(client, "new_session", game="chess")
        assert "'easy'" in await mistake(client, "new_session", game="gap-flip", difficulty="x")
        assert "new_session" in await mistake(client, "look", game="gap-flip", session_id="../x")
        assert "action" in await mistake(client, "act", **session)
    if api:
        assert api.get(f"{P}/sessions/{session['session_id']}").json()["state"] == now["state"]
        assert session["session_id"] not in api.log.read_text()


async def test_the_guards_are_those_of_http(serve):
    flags = ("--api-key", "key", "--rate-limit", "2/hour", "--trusted-proxy", "127.0.0.1")
    api = serve("--mcp", "--no-hints", "--root-path", "/games", *flags)
    key = {"Authorization": "Bearer key"}
    async with over_http(api, **key) as owner, over_http(api) as player:
        assert "(unauthorized)" in await mistake(player, "new_session", game="gap-flip")
        session = named(await call(owner, "new_session", game="gap-flip"))
        await call(player, "act", action="A h", **session)
        assert "(hints_disabled)" in await mistake(player, "hint", **session)
        assert "(rate_limited)" in await mistake(owner, "new_session", game="gap-flip")
    refused(api.post(f"{P}/sessions", headers=key), "rate_limited")
    async with over_http(api, **key, **{"X-Forwarded-For": "192.0.2.1"}) as other:
        await call(other, "new_session", game="gap-flip")
    for headers, code in (
        ({"Origin": "https://a.example"}, "origin_not_allowed"),
        ({"Origin": "https://a.example", "Host": "a.example"}, "origin_not_allowed"),
        ({"Origin": "http://a.example", "Host": "a.example"}, "host_not_allowed"),
    ):
        refused(api.post("/mcp", json={}, headers=headers), code)
    refused(api.get("/mcp"), "method_not_allowed")


async def test_it_goes_on_across_workers_and_a_restart_and_ranked_play_counts(serve, tmp_path):
    flags = (
        "--mcp",
        "--store",
        f"sqlite:///{tmp_path}/games.db",
        "--workers",
        2,
        "--port",
        free_port(),
    )
    api = serve(*flags)
    path = api.new(P, ranked={})
    session = {"game": "gap-flip", "session_id": path.rpartition("/")[2]}
    async with over_http(api, "legacy", Connection="close") as client:
        assert "(ranked_session)" in await mistake(client, "hint", **session)
        await call(client, "act", action="A h", **session)
        api.stop()
        api = serve(*flags)
        for version in range(2, 8):
            assert (await call(client, "act", action="A h", **session))["version"] == version
    assert api.get(f"{path}/record").json()["actions"] == 7


def test_it_is_off_unless_it_is_asked_for(api):
    refused(api.post("/mcp", json={}), "not_found")


def test_the_protocols_own_scenarios_for_any_server_pass(serve, tmp_path):
    need("node")
    api, kit = serve("--mcp"), node_modules(ROOT / "tests" / "contract") / ".bin" / "conformance"
    for scenario in "server-initialize", "ping", "tools-list", "dns-rebinding-protection":
        command = (kit, "server", "--url", f"{api.url}/mcp", "--scenario", scenario)
        assert ", 0 failed" in run(*command, cwd=tmp_path)


async def test_an_id_of_any_length_is_a_mistake_that_is_named():
    async with over_stdio() as client:
        said = await mistake(client, "look", game="gap-flip", session_id="x" * 100_000)
    assert "session_id" in said
    assert "at most 200 characters" in said


def test_a_large_call_is_refused_before_it_is_parsed(serve):
    api, headers = serve("--mcp"), {"Content-Type": "application/json"}
    for content in b"[" * 20_000, iter([b"[" * 20_000]):
        problem = refused(api.post("/mcp", content=content, headers=headers), "body_too_large")
        assert "16,384 bytes" in problem["detail"]


@pytest.mark.parametrize("way", ["stdio", "http"])
async def test_an_examination_has_only_its_tools_and_they_tell_all_in_both_forms(shared, way):
    api = shared("--mcp-tools", "look, Act,restart")
    session = {"game": "gap-flip", "session_id": api.new(P, ranked={}).rpartition("/")[2]}
    flags = "--url", api.url, "--tools", "look, Act,restart"
    async with over_stdio(*flags) if way == "stdio" else over_http(api) as client:
        assert [one.name for one in (await client.list_tools()).tools] == ["look", "act", "restart"]
        assert "Unknown tool" in await mistake(client, "new_session", game="gap-flip")
        for tool, more, fields in (
            ("look", {}, "rules board"),
            ("act", {"action": "A h"}, "message board"),
        ):
            result = await client.call_tool(tool, session | more)
            told = [result.structured_content[field] for field in fields.split()]
            assert result.content[0].text.endswith("\n\n".join(told))
            assert all(told)


@pytest.mark.parametrize("way", ["stdio", "http"])
async def test_the_key_that_makes_sessions_does_not_lift_what_they_forbid(shared, way):
    api, key = shared("--mcp", "--api-key", "key"), {"Authorization": "Bearer key"}
    made = api.post(f"{P}/sessions", json={"forbid": ["hint"]}, headers=key).json()
    flags = "--url", api.url, "--api-key", "key"
    async with over_stdio(*flags) if way == "stdio" else over_http(api, **key) as client:
        await call(client, "new_session", game="gap-flip")
        assert "(not_permitted)" in await mistake(
            client, "hint", game="gap-flip", session_id=made["id"]
        )


async def test_arguments_have_plain_types_and_an_empty_one_is_left_out(shared):
    async with over_http(shared("--mcp")) as client:
        for _ in range(2):
            schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        arguments = [one for schema in schemas.values() for one in schema["properties"].values()]
        assert {one["type"] for one in arguments} == {"string", "integer"}
        assert "null" not in json.dumps(arguments)
        assert schemas["new_session"]["properties"]["difficulty"]["enum"][0] == "easy"
        empty = await call(client, "new_session", game="gap-flip", seed="", difficulty="")
        assert empty["state"]["name"] == "Mirror"
        seeded = await call(client, "new_session", game="gap-flip", seed=4, difficulty=" ")
        assert seeded["state"]["name"] == "Medium 4.1"


async def test_an_agent_plays_games_with_typed_actions_a_score_and_chance(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    games = "words:Words", "twenty48:Twenty48", "tests.support.typed_games:Countdown"
    command = ["-m", "flipgames", "mcp", *(word for game in games for word in ("--game", game))]
    program = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(program) as client:
        words = await call(client, "new_session", game="words")
        assert words["legal_actions"] == [] and "form: guess <word>" in words["board"]
        assert "word list" in await mistake(client, "act", **named(words), action="zzzzz")
        assert "look and act" in await mistake(client, "hint", **named(words))
        won = await call(client, "act", **named(words), action="guess plant")
        assert won["state"]["score"] == 6 and "Score: 6" in won["board"]

        counting = await call(client, "new_session", game="countdown")
        assert counting["legal_actions"] == ["add 1", "add 2", "add 3"]
        assert len((await call(client, "hint", **named(counting)))["actions"]) == 3

        tiles = await call(client, "new_session", game="2048")
        moved = await call(client, "act", **named(tiles), action=tiles["legal_actions"][0])
        assert moved["state"]["position"] != tiles["state"]["position"]

        answers = set()
        for _ in range(4):
            session = await call(client, "new_session", game="words", difficulty="easy")
            for _ in range(6):
                last = await call(client, "act", **named(session), action="tests")
            answers.add(last["state"]["position"]["answer"])
        assert len(answers) > 1
