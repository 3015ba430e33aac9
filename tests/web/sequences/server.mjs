// A real server on the memory store, which can be restarted and whose clock can be set ahead.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const CLOCK_SUPPORT = fileURLToPath(new URL("../../support/clock", import.meta.url));
const DAY = 24 * 60 * 60;

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export class Server {
  #python;
  #process;
  #folder = mkdtempSync(join(tmpdir(), "sequences-"));
  // The days and their puzzles are the same in every run, so that a sequence can be repeated.
  #secondsAhead = (Date.UTC(2100, 0, 1, 12) - Date.now()) / 1000;
  #starts = 0;
  #sessions = new Set();
  #requests = new Set();

  constructor(python) {
    this.#python = python;
    // The server must not outlast a run that fails or is stopped.
    process.on("exit", () => this.#process?.kill());
    process.on("SIGTERM", () => process.exit(1));
  }

  async start() {
    this.url ??= `http://127.0.0.1:${await freePort()}`;
    const flags = ["--port", new URL(this.url).port];
    const PYTHONPATH = [CLOCK_SUPPORT, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
    const env = { ...process.env, PYTHONPATH, TEST_CLOCK: this.#setClock() };
    env.TEST_STORE_SEED = String(this.#starts++);
    const options = { env, stdio: ["ignore", "ignore", "inherit"] };
    this.#process = spawn(this.#python, ["-m", "flipgames", "serve", ...flags], options);
    while (!(await this.read("/healthz").catch(() => undefined))) {
      if (this.#process.exitCode !== null) throw new Error("The server has not started.");
      await sleep(50);
    }
  }

  /** It forgets every session and standing, and the day gets another puzzle. */
  async restart() {
    await this.#end();
    await this.start();
  }

  async stop() {
    await this.#end();
    rmSync(this.#folder, { recursive: true });
  }

  /** To this many seconds after the next midnight. */
  passMidnight(seconds) {
    this.#secondsAhead += DAY - ((Date.now() / 1000 + this.#secondsAhead) % DAY) + seconds;
    this.#setClock();
  }

  /** It is much quicker than a restart, and the standings stay. */
  async loseSessions() {
    await Promise.all([...this.#sessions].map((path) => this.ask(path, { method: "DELETE" })));
    this.#sessions.clear();
  }

  async ask(address, { method, headers, body } = {}) {
    const send = () => fetch(new URL(address, this.url), { method, headers, body });
    const asking = (async () => {
      // A restart, or a jump of the clock, closes the connections that were idle.
      const answer = await send().catch(send).catch(send);
      const [text, made] = [await answer.text(), answer.headers.get("location")];
      if (made) this.#sessions.add(made);
      return { ok: answer.ok, status: answer.status, headers: answer.headers, text: () => text };
    })();
    this.#requests.add(asking);
    return asking.finally(() => this.#requests.delete(asking));
  }

  async read(address) {
    const answer = await this.ask(address);
    return answer.ok ? JSON.parse(answer.text()) : undefined;
  }

  /** Until no tab has anything left to do. */
  async settle() {
    for (let quiet = 0; quiet < 3; quiet = this.#requests.size ? 0 : quiet + 1) {
      await Promise.allSettled(this.#requests);
      await new Promise(setImmediate);
    }
  }

  async #end() {
    this.#sessions.clear();
    if (this.#process.kill()) await once(this.#process, "exit");
  }

  #setClock() {
    const [draft, file] = ["draft", "clock"].map((name) => join(this.#folder, name));
    writeFileSync(draft, String(this.#secondsAhead));
    renameSync(draft, file);
    return file;
  }
}
