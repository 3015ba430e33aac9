"""Lights Out, installed as a package of its own beside the wheel, and played in every way.

`check-installs` runs this outside the checkout, so it uses only what users have.
"""

import asyncio
import json
import shutil
import socket
import subprocess
import sys

import gymnasium
import httpx
import pytest
from gymnasium.utils.env_checker import check_env
from mcp import Client as McpClient
from playwright.sync_api import expect, sync_playwright

import flipgames.gym  # noqa: F401
from flipgames import sim
from flipgames.agents import read_reply
from flipgames.client import Client
from flipgames.testing import live_server

GAME = "lights-out"


def command(*arguments, **options):
    line = [sys.executable, "-m", "flipgames", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def url():
    with live_server("--mcp") as url:
        yield url


@pytest.fixture(params=["memory", "sqlite", "redis"])
def store_flags(request, tmp_path):
    if request.param != "redis":
        shared = ["--workers", "2", "--store", f"sqlite:///{tmp_path / 'games.db'}"]
        yield shared if request.param == "sqlite" else []
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    line = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", tmp_path]
    line += ["--appendonly", "yes", "--appendfsync", "always"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as redis:
        next(line for line in redis.stdout if "Ready to accept" in line)
        yield ["--workers", "2", "--store", f"redis://127.0.0.1:{port}"]
        redis.kill()


def test_the_client_streams_links_and_scorecards_on_every_store(store_flags):
    with live_server("--game", GAME, *store_flags) as url, Client(url) as client:
        game = client.game(GAME)
        session = game.create()
        watching = game.watch(game.share(session))
        assert next(watching).state.position.rows == (".#.", "###", ".#.")
        with game.connect(session) as live:
            assert live.act("B2").outcome == "solved"
        assert next(watching).state.status == "solved"
        watching.close()
        game.batch(session, ["next-level", *["a1"] * 999])
        game.batch(session, ["a2"] * 1000)
        copy = game.create(save=game.save(session))  # It is long enough to be played by a worker.
        assert game.act(copy, "undo").session.state.moves == 1998
        card = game.create_scorecard(seed=7, difficulty="medium", count=2)
        for episode in card.sessions:
            game.batch(episode, game.hint(game.create(save=game.save(episode))).actions)
        assert game.scorecard(card).score == 1
        assert game.board_png(session).startswith(b"\x89PNG")
        assert "You are playing Lights Out" in game.board(session, "prompt")


def test_it_is_served_beside_the_built_in_games_and_conforms(url):
    assert f"/v1/games/{GAME}/sessions" in httpx.get(f"{url}/openapi-sdk.json").json()["paths"]
    report = command("conform", url)
    assert f"ok    {GAME}/walk" in report
    assert "ok    gap-flip/campaign" in report


def test_mcp(url):
    async def play():
        async with McpClient(f"{url}/mcp") as mcp:
            made = await mcp.call_tool("new_session", {"game": GAME})
            move = {
                "game": GAME,
                "session_id": made.structured_content["session_id"],
                "action": "b2",
            }
            return await mcp.call_tool("act", move)

    assert asyncio.run(play()).structured_content["outcome"] == "solved"


def test_the_simulator_the_terminal_and_the_checker():
    assert sim.start(GAME).step(read_reply(GAME, "Action: **B2**"))[1] == "solved"
    assert "the level is won" in command("play", GAME, input="b2\n")
    assert "FAIL" not in command("games", "check", GAME)


def test_eval(tmp_path):
    (tmp_path / "bot.py").write_text("def play(session):\n    return session.legal_actions[0]\n")
    flags = "--difficulty", "easy", "--seeds", "0-2", "--max-moves", 9, "--out", "run", "--json"
    totals = json.loads(command("eval", GAME, "bot:play", *flags, cwd=tmp_path))["totals"]
    assert [(one["moves"], one["errors"]) for one in totals[::2]] == [(0, 0), (6, 0)]
    command("verify", tmp_path / "run")


def test_gymnasium():
    env = gymnasium.make("flipgames/LightsOut-v1")
    check_env(env.unwrapped)
    envs = gymnasium.make_vec("flipgames/LightsOut-v1", 2, levels=[{"rows": ["#"]}])
    assert envs.reset(seed=0)[0].shape == (2, 2, 5, 5)
    assert [*envs.step([0, 1])[1]] == [1, -0.01]


def test_the_web_client(url):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}/play/")
        card = page.get_by_role("article").filter(has_text="Lights Out")
        card.get_by_role("button", name="Play the campaign").click()
        page.get_by_role("button", name="b2").click()
        expect(page.get_by_role("status")).to_contain_text("This level is won")
        page.get_by_role("button", name="Next level").click()
        expect(page.get_by_role("group", name="Board").get_by_role("button")).to_have_text(
            [*"#.#...#.#"]
        )
