"""Seeded random sequences, after each step of which the rules in `sequences/rules.mjs` must hold.

Many run on the web client's modules in Node. A few run in Chromium, where the screens, the history
and a real restart take part too. `benchmarks.soak_browser` runs long ones.
"""

import json
import random
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.processes import free_port, need, run
from tests.support.samples import ENDLESS, P
from tests.web.pages import back_up, button, fault, open_file, press, says, visit, warns


@pytest.mark.parametrize(("mix", "sequences"), [("work", 30), ("days", 4)])
def test_many_short_sequences_without_a_browser(mix, sequences):
    command = need("node"), "--experimental-vm-modules", "sequences/run.mjs", sys.executable, mix
    taken = json.loads(run(*command, "0", str(sequences), "50", cwd=Path(__file__).parent))
    assert min(taken.values()) > 0, taken


class Player:
    """Each game and draft has a name of its own, and only grows, by a flip or by a room."""

    def __init__(self, page, serve, folder, rng):
        self.page, self.rng, self.file = page, rng, folder / "all.json"
        self._flags = "--test-mode", "--port", free_port()
        self._serve, self.api = serve, serve(*self._flags)
        self.sizes = {}
        page.goto(f"{self.api.url}/play/")

    def _shown(self):
        """The name of the game or draft on show, once it is there."""
        self.page.locator(".home, .editor, .game[data-status]").wait_for()
        if self.page.locator(".editor").count():
            return self.page.get_by_role("option").first.text_content().removeprefix("1. ")
        return self.page.locator("h1").text_content()

    def _at_home(self, label=None):
        self.page.evaluate("location.hash = ''")
        expect(button(self.page, "Open a save file")).to_be_visible()
        self.page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
        if label and (found := button(self.page, re.compile(f"^({label}) ")).all()):
            self.rng.choice(found).press("Enter")
            return True
        return False

    def new_game(self):
        name = f"Game {len(self.sizes)}"
        visit(self.page, self.api, self.api.new(P, levels=[ENDLESS | {"name": name}]))
        self.sizes[name] = 0
        self.play_or_edit()

    def new_draft(self):
        self._at_home()
        button(self.page, "Make a room").press("Enter")
        self.page.get_by_label("Name").fill(name := f"Draft {len(self.sizes)}")
        self.sizes[name] = 1

    def play_or_edit(self):
        if (name := self._shown()) not in self.sizes:
            return
        self.sizes[name] += 1
        if name.startswith("Draft"):
            button(self.page, "Add").press("Enter")
        else:
            says(self.page, f"after {self.sizes[name] - 1} flip")
            self.page.locator(".game").focus()
            press(self.page, "h Enter")
            says(self.page, f"after {self.sizes[name]} flip")

    def lost_answer(self):
        fault(self.api, "drop_reply", "gap_flip_act")
        self.play_or_edit()

    def go_on(self):
        if self._at_home("Continue|Edit"):
            self.page.locator(".game").wait_for()
            self.play_or_edit()

    def remove(self):
        self._at_home("Remove")

    def restore(self):
        self._at_home("Restore")

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()
            self.play_or_edit()

    def reload(self):
        self.page.reload()

    def second_tab(self):
        address, self.page = self.page.url, self.page.context.new_page()
        self.page.goto(address)
        self.play_or_edit()

    def backup_and_open(self):
        """The file is opened at once, and later again, when what it holds may have gone on."""
        self._at_home()
        if not self.file.exists():
            back_up(self.page, self.file)
        open_file(self.page, "Open a save file", self.file)
        warns(self.page, "has added 0 games and 0 drafts.")

    def server_restart(self):
        self.api.kill()
        self.api = self._serve(*self._flags)


def listed(observer):
    """The name and size of each row on the start page, which another tab keeps up to date."""
    rows = observer.locator(".list li p").evaluate_all(
        "(all) => all.map((one) => [...one.children].map((part) => part.textContent))"
    )
    sizes = [(name, re.search(r"(\d+) (move|room)", facts)[1]) for name, facts in rows]
    return sorted((name, int(size)) for name, size in sizes)


STEPS = {
    Player.new_game: 1,
    Player.new_draft: 1,
    Player.play_or_edit: 2,
    Player.lost_answer: 1,
    Player.go_on: 2,
    Player.remove: 2,
    Player.restore: 1,
    Player.back: 3,
    Player.reload: 1,
    Player.second_tab: 1,
    Player.backup_and_open: 2,
    Player.server_restart: 1,
}


@pytest.mark.parametrize("seed", range(2))
def test_a_few_sequences_in_chromium(page, serve, tmp_path, seed):
    rng = random.Random(seed)
    player, observer = Player(page, serve, tmp_path, rng), page.context.new_page()
    observer.goto(page.url)
    steps = [step for step, times in STEPS.items() for _ in range(times)]
    rng.shuffle(steps)
    for step in Player.new_game, Player.new_draft, *steps:
        step(player)
        print(step.__name__)  # A failure shows the steps that led to it.
        eventually(lambda: listed(observer) == sorted(player.sizes.items()))
