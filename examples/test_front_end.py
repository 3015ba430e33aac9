"""A front-end test that uses a named save and test mode: pytest examples/test_front_end.py

It needs pytest, Playwright and Chromium. The front end here is the server's own, at /play/.
"""

import json
import shutil
from pathlib import Path

import httpx
from playwright.sync_api import expect, sync_playwright

from flipgames.client import Client
from flipgames.testing import live_server

SAVES = Path(__file__).parents[1] / "schemas" / "saves"


def test_the_last_move_counts_once_though_its_reply_is_lost() -> None:
    save = json.loads((SAVES / "gravity-flip" / "one-step-from-the-end.json").read_bytes())
    with live_server("--test-mode") as url, Client(url) as client, sync_playwright() as playwright:
        session = client.gravity_flip.create(save=save)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}/play/#gravity-flip/{session.id}")
        expect(page.get_by_role("status")).to_contain_text("Level 5 of 5", timeout=30_000)

        fault = {"fault": "drop_reply", "session_id": session.id, "operation": "gravity_flip_act"}
        httpx.post(f"{url}/test/faults", json=fault, trust_env=False).raise_for_status()
        (last_action,) = client.gravity_flip.hint(session).actions
        with page.expect_response("**/actions"), page.expect_event("requestfailed"):
            page.keyboard.press("a" if last_action == "advance" else "f")

        expect(page.get_by_role("status")).to_contain_text("score 1000", timeout=30_000)
        assert client.gravity_flip.get(session).version == 1
