"""The JavaScript client behind a site's sign-in."""

import json

import pytest
from playwright.sync_api import sync_playwright

from flipgames.testing import live_server
from tests.server.test_sites import hosted
from tests.support.processes import chromium, need, run
from tests.support.samples import ROOT

# It gives the routes that the follower has read, which show whether it listened or polled.
FOLLOW = """async (Client, url, options, count) => {
  const read = [];
  const spy = (to, init) => {
    if (init.method !== "POST") read.push(to.split("/").pop());
    return fetch(to, init);
  };
  const game = new Client(url, options).gapFlip;
  const follower = new Client(url, { ...options, fetch: spy }).gapFlip;
  const session = await game.create();
  const lives = Array.from({ length: count }, () => follower.follow(session));
  const all = (isSo) => Promise.all(lives.map((live) => new Promise((resolve) => {
    live.subscribe(() => isSo(live) && resolve());
  })));
  await all((live) => live.status === "connected");
  await game.restart(session);
  await all((live) => live.session.version === 1);
  await lives[0].restart();
  for (const live of lives) live.close();
  return read;
}"""
IN_A_PAGE = f"""async (values) => Promise.race([
  ({FOLLOW})((await import("/client.js")).Client, ...values),
  new Promise((_, reject) => setTimeout(reject, 30_000, new Error("It never heard the move."))),
])"""
BEARER = {"headers": {"Authorization": "Bearer token"}}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("site"), "uvicorn", "--port", "{port}") as site:
        yield str(site.base_url.join("/games"))


@pytest.fixture(scope="module")
def _page():
    with live_server() as elsewhere, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.goto(f"{elsewhere}/healthz")
        yield page


@pytest.fixture
def page(_page):
    """Its origin is not the site's."""
    _page.context.clear_cookies()
    return _page


@pytest.mark.parametrize("options", [BEARER, {"apiKey": "token"}])
def test_a_page_follows_events_where_its_socket_cannot_send_the_token(page, url, options):
    assert page.evaluate(IN_A_PAGE, [url, options, 1]) == ["events"]


def test_many_followers_leave_a_page_connections_for_its_moves(page, url):
    assert page.evaluate(IN_A_PAGE, [url, BEARER, 7]).count("events") == 4


def test_a_page_of_another_origin_sends_cookies_if_it_is_told_to(page, url):
    page.context.add_cookies([{"name": "user", "value": "a", "domain": "127.0.0.1", "path": "/"}])
    assert page.evaluate(IN_A_PAGE, [url, {"credentials": "include"}, 1]) == []
    with pytest.raises(Exception, match="The server answered 401"):
        page.evaluate(IN_A_PAGE, [url, {}, 1])


@pytest.mark.parametrize("options", [BEARER, {"headers": {"Cookie": "user=someone"}}])
def test_node_follows_behind_a_sign_in(url, options):
    script = f"""import {{ Client }} from "./client.js";
        console.log(...await ({FOLLOW})(Client, "{url}", {json.dumps(options)}, 1));"""
    printed = run(need("node"), "--input-type=module", "-e", script, cwd=ROOT / "clients/js")
    assert printed.split() == ["events"]
