"""An own game in TypeScript, and the client in a new React app."""

import json
import re
import shutil

from tests.support.processes import flipgames, need, node_modules, run
from tests.support.samples import ROOT

HERE, MANUAL = ROOT / "tests/js", (ROOT / "docs/front-ends/javascript.md").read_text()

TYPED = """
import { Client, type OwnGame } from "flipgames";
import { useSession } from "flipgames/react";
import type { components as Lights } from "./lights.js";
import type { components as Words } from "./words.js";

const client = new Client();
const words = client.game<Words>("words");
const session: OwnGame<Words>["Session"] = await words.create({ levels: [{ word: "crane" }] });
const result = await words.act(session, { type: "guess", word: "crane" });
const marks: string[] = result.session.state.position.marks;
await words.act(session, "guess crane");
// @ts-expect-error
await words.act(session, { type: "guess", wrod: "crane" });
// @ts-expect-error
await words.act(session, "gues crane");
// @ts-expect-error
await words.create({ levels: [{ secret: "crane" }] });
// @ts-expect-error
result.session.state.position.word;
// @ts-expect-error
result.outcome === "flipped";

const lights = useSession(client.game<Lights>("lights-out"), "id");
const rows: string[] | undefined = lights.session?.state.position.rows;
await lights.act("b2");
// @ts-expect-error
await lights.act("z9");

const unknown = client.game("sokoban");
const played = await unknown.act(await unknown.create(), "up");
const moves: number = played.session.state.moves + played.session.state.position.anything;
await unknown.load(played.session, await unknown.save(played.session));
// @ts-expect-error
await unknown.act(played.session, 42);
// @ts-expect-error
played.sesion.verison;
// @ts-expect-error
(await unknown.contest("today")).standigns;
export { marks, moves, rows };
"""

APP = """
import { Client } from "flipgames";
import { useSession } from "flipgames/react";
import { createElement } from "react";

export const SESSION = { id: "an-id", version: 0, status_text: "Ready." };
export const asked = [];
const fetch = async (url) => (asked.push(url), Response.json(SESSION));
const game = new Client("http://example.invalid", { fetch, WebSocket: null }).gapFlip;
export const App = ({ session }) =>
  createElement("p", null, useSession(game, session).session?.status_text);
"""
APP_TEST = """
// @vitest-environment happy-dom
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { expect, test, vi } from "vitest";
import { App, asked } from "./app.js";

test("it follows a session with no server", async () => {
  vi.stubGlobal("WebSocket", vi.fn());
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  root.render(createElement(App, { session: "an-id" }));
  await vi.waitFor(() => expect(asked.at(-1)).toMatch(/events$/), 10_000);
  await vi.waitFor(() => expect(document.body.textContent).toBe("Ready."), 10_000);
  root.unmount();
  expect(WebSocket).not.toHaveBeenCalled();
});
"""
ON_A_SERVER = """
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { App, SESSION } from "./app.js";
console.log(renderToString(createElement(App, { session: SESSION })));
"""


def test_typescript_knows_an_own_game(tmp_path):
    tools = node_modules(HERE)
    flags = re.search(r"`npx openapi-typescript \S+ (\S+) -o", MANUAL)[1]
    for name, game in ("words", "words:Words"), ("lights", "lights_out:LightsOut"):
        assert flipgames("contract", game, "--out", tmp_path / name).returncode == 0
        generate = tools / ".bin/openapi-typescript", f"{name}/openapi.json", flags
        run(*generate, "-o", f"{name}.d.ts", cwd=tmp_path)
    shutil.copytree(ROOT / "clients/js", tmp_path / "node_modules/flipgames")
    (tmp_path / "main.mts").write_text(TYPED)
    strict = "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"
    run(tools / "typescript/bin/tsc", *strict, "main.mts", cwd=tmp_path)


def test_the_manuals_install_works_in_a_new_react_app(tmp_path):
    example = json.loads((ROOT / "examples/react/package.json").read_text())
    pinned = example["dependencies"] | example["devDependencies"]
    wanted = {name: pinned[name] for name in ("react", "react-dom", "vite", "vitest", "happy-dom")}
    files = {
        "package.json": json.dumps({"type": "module", "dependencies": wanted}),
        "index.html": '<script type="module" src="./app.js"></script>',
        "app.js": APP,
        "app.test.js": APP_TEST,
        "server.js": ON_A_SERVER,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = re.search(r"`npm (install [^`]*)\./clients/js`", MANUAL)[1].split()
    run(need("npm"), *command, ROOT / "clients/js", "--prefer-offline", "--no-audit", cwd=tmp_path)
    run(tmp_path / "node_modules/.bin/vite", "build", cwd=tmp_path)
    run(tmp_path / "node_modules/.bin/vitest", "run", cwd=tmp_path)
    assert run(need("node"), "server.js", cwd=tmp_path).strip() == "<p>Ready.</p>"
