"""The profile `web` has all that our two front ends ask of a server."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from flipgames import sim
from flipgames.conformance.profiles import Profile
from tests.conformance.faulty_proxy import faulty_proxy
from tests.conformance.test_profiles import HasOnly
from tests.support.processes import free_port, install_beside, listening, need, node_modules, run
from tests.support.samples import MIRROR, ROOT, P
from tests.web.pages import button, fault, go_home, press, says


@pytest.fixture
def port(serve):
    """A server with that profile's routes alone. No other may have been asked for."""
    with faulty_proxy((api := serve("--test-mode")).url) as proxy:
        proxy.fault, proxy.api = HasOnly(Profile.WEB), api
        yield proxy
    assert proxy.fault.lacked == set()


def test_every_screen_of_the_web_client(page, serve, port):
    session = port.api.new(P, levels=[MIRROR]).rpartition("/")[2]
    page.goto(f"{port.url}/play/#gap-flip/{session}")
    says(page, "Room 1 of 1")
    press(page, "k i Enter r l i Enter")
    says(page, "solved in 1 flip")
    button(page, "Share").click()
    link = page.get_by_role("textbox", name="Watch-only link").input_value()
    (spectator := page.context.new_page()).goto(link)
    says(spectator, "This level is solved")
    button(spectator, "Replay so far").click()
    says(spectator, "with 1 to play")
    button(page, "Stop sharing").click()
    button(page, "Finish").click()
    button(page, re.compile("^Review")).click()
    says(page, "with 2 to play")
    go_home(page)
    button(page, "Make a room").click()
    page.get_by_role("gridcell").first.focus()
    press(page, "a ArrowRight Shift+A")
    says(page, "It cannot be solved")
    go_home(page)
    button(page, "Today's puzzle").first.click()
    button(page, "Skip").click()
    button(page, "Standings").click()
    expect(page.locator(".standings")).to_contain_text("(you)")


@pytest.mark.long
def test_the_react_example_builds_passes_its_tests_and_is_played(page, serve, port, tmp_path):
    example, app, npm = ROOT / "examples/react", tmp_path / "app", need("npm")
    shutil.copytree(example, app, ignore=lambda *_: ["node_modules", "dist"])
    install_beside(node_modules(example), app)
    run(npm, "test", cwd=app)
    run(npm, "run", "build", cwd=app, VITE_FLIPGAMES_URL=port.url)
    vite, number = app / "node_modules/vite/bin/vite.js", free_port()
    with listening(
        number, need("node"), vite, "preview", "--host", "127.0.0.1", "--port", number, cwd=app
    ):
        page.goto(f"http://127.0.0.1:{number}")
        page.get_by_label("Your name").fill("<b>Owl</b>")
        button(page, "Enter").click()
        says(page, "after 0 flips")
        save = port.api.get(f"{P}/sessions/{page.evaluate('Object.values(localStorage)[0]')}/save")
        way = sim.start("gap-flip", save=save.json()).solution()
        fault(port.api, "store_unavailable", "gap_flip_act", times=1000)
        for done, action in enumerate(way):
            says(page, f"after {done} flip")
            page.get_by_role("button", name=action).click()
            if not done:
                expect(page.get_by_role("alert")).to_contain_text("Waiting moves: 1")
                page.reload()
                port.api.delete("/test/faults")
        expect(page.get_by_role("heading", name="You are number 1 of 1")).to_be_visible()
        expect(page.get_by_role("listitem")).to_contain_text(f"<b>Owl</b>: {len(way)} moves")
