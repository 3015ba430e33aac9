// A browser without its pages. Each tab runs the web client's own modules, with globals of its own,
// against a real server. Only the screens and the notices are left out.

import { readFileSync } from "node:fs";
import { createContext, SourceTextModule, SyntheticModule } from "node:vm";

const REPOSITORY = new URL("../../../", import.meta.url);
const USED =
  "backup daily draft drafts games library lists saves server start storage table upgrade";
/** A longer timer is a deadline, which never passes here. A shorter one is a pause, of no length. */
const LONGEST_PAUSE_MS = 10_000;
const NOTHING = () => {};
const sources = new Map();

function sourceOf(name) {
  const folder = name === "client.js" ? "clients/js" : "api/flipgames/web";
  if (!sources.has(name))
    sources.set(name, readFileSync(new URL(`${folder}/${name}`, REPOSITORY), "utf8"));
  return sources.get(name);
}

export class Browser {
  /** What is in `localStorage`. */
  stored = {};
  tabs = [];
  /** The names of what its player has deleted for good. */
  deleted = new Set();
  /** Every session that the server has given it for an entry. */
  entered = new Set();

  constructor(server) {
    this.server = server;
  }

  /** The `observer` is a tab that stays on the start page, through which the lists are read. */
  async open() {
    this.observer = await new Tab(this).load();
    await this.addTab();
    return this;
  }

  async addTab(address = "") {
    this.tabs.push(await new Tab(this, [address]).load());
  }
}

export class Tab {
  /** The notices since the step began. */
  told = [];
  /** What is on show: a `table` and its `saves`, or a `draft`, or else the start page. */
  screen = {};
  /** While this is a list, answers to moves are lost, and it has a way to fail each request. */
  unanswered;
  /** While this is set, the answer to an entry is lost. */
  losesEntries = false;
  #browser;
  #sockets = new Set();
  #isClosed = false;

  constructor(browser, addresses = [""]) {
    [this.#browser, this.addresses] = [browser, addresses];
  }

  async load() {
    const context = createContext(this.#globals());
    const modules = new Map([["notice.js", this.#notices(context)]]);
    const moduleAt = (path) => {
      const name = path.split("/").at(-1);
      const initializeImportMeta = (meta) => {
        meta.url = `${this.#browser.server.url}/play/${name}`;
      };
      const options = { context, identifier: name, initializeImportMeta };
      if (!modules.has(name)) modules.set(name, new SourceTextModule(sourceOf(name), options));
      return modules.get(name);
    };
    const lines = USED.split(" ").map((name) => `export * from "./${name}.js";`);
    const all = new SourceTextModule(lines.join("\n"), { context });
    await all.link(moduleAt);
    await all.evaluate();
    /** All that those modules export. */
    this.web = all.namespace;
    this.web.upgrade(this.web.GAMES.values());
    this.#show();
    return this;
  }

  /** The page stops at once, in the middle of whatever it is doing. */
  close() {
    this.#isClosed = true;
  }

  reloaded() {
    this.close();
    return new Tab(this.#browser, this.addresses).load();
  }

  back() {
    this.addresses.pop();
    this.#show();
  }

  reconnect() {
    for (const fail of this.unanswered ?? []) fail(new TypeError("The answer was lost."));
    this.unanswered = undefined;
  }

  /** A tab is asleep until this gives it the news of its draft and its sessions. */
  async wake() {
    this.screen.draft?.catchUp();
    for (const socket of [...this.#sockets]) {
      const session = await this.#browser.server.read(socket.address);
      if (session) socket.onmessage({ data: JSON.stringify({ session }) });
      else socket.onclose();
    }
    await this.#browser.server.settle();
  }

  /** As `main.js` does. */
  #show() {
    const { Draft, entryOf, GAMES, Saves, Table } = this.web;
    if (this.screen.table) {
      this.screen.root.isConnected = false;
      this.screen.table.leave();
    }
    const [gameId, id, key] = this.addresses.at(-1).slice(1).split("/");
    const game = GAMES.get(gameId);
    this.screen = key ? { key, draft: new Draft(game, key) } : {};
    if (key || !id) return;
    const screen = { root: { isConnected: true }, find: NOTHING, say: NOTHING, enable: NOTHING };
    const listener = {
      changed: ({ state }) => saves.notePlace(state),
      kept: NOTHING,
      allowed: (words) => {
        saves.canLoad = words.includes("load");
      },
      lost: () => {
        this.screen = {};
      },
    };
    const table = new Table(game, entryOf(id)?.sessions[0] ?? id, screen, listener);
    const saves = new Saves(game, screen, table);
    this.screen = { ...screen, game, table, saves };
  }

  #notices(context) {
    const tell = (text) => this.told.push(text);
    const silent = ["clearNotice", "clearTrouble", "showLoss", "echo"].map((one) => [one, NOTHING]);
    const names = new Map([
      ...silent,
      ["warn", tell],
      ["inform", tell],
      ["whileWaiting", (one) => one],
    ]);
    function define() {
      for (const [name, value] of names) this.setExport(name, value);
    }
    return new SyntheticModule([...names.keys()], define, { context });
  }

  #globals() {
    const { server, stored, entered } = this.#browser;
    const [sockets, never] = [this.#sockets, new Promise(NOTHING)];
    const unlessClosed = (change) => (name, text) => this.#isClosed || change(name, text);
    const methods = {
      getItem: (name) => stored[name] ?? null,
      setItem: unlessClosed((name, text) => Object.assign(stored, { [name]: text })),
      removeItem: unlessClosed((name) => delete stored[name]),
    };
    return {
      ...{ AbortController, Event, Headers, TextEncoder, URL, crypto, queueMicrotask },
      navigator: {},
      document: { querySelector: NOTHING },
      localStorage: new Proxy(stored, { get: (_, name) => methods[name] }),
      history: {
        pushState: (_, __, address) => this.addresses.push(address),
        replaceState: (_, __, address) => this.addresses.splice(-1, 1, address),
      },
      PopStateEvent: Event,
      addEventListener: NOTHING,
      removeEventListener: NOTHING,
      dispatchEvent: ({ type }) => type === "popstate" && this.#show(),
      setTimeout: (call, delay) => (delay < LONGEST_PAUSE_MS ? setImmediate(call) : undefined),
      clearTimeout: clearImmediate,
      fetch: async (address, request) => {
        if (this.#isClosed) return never;
        const answer = await server.ask(address, request);
        if (request.method === "POST" && address.endsWith("/entries") && answer.ok) {
          entered.add(JSON.parse(answer.text()).id);
          if (this.losesEntries) throw new TypeError("The answer was lost.");
        }
        if (this.unanswered && address.endsWith("/actions"))
          return new Promise((_, fail) => this.unanswered.push(fail));
        return this.#isClosed ? never : answer;
      },
      WebSocket: class {
        constructor(address) {
          this.address = address.replace("ws", "http").replace(/\/ws$/, "");
          sockets.add(this);
        }
        close() {
          sockets.delete(this);
        }
      },
    };
  }
}
