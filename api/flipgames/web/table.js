// A game that is being played: the player's input in order, with the save kept up to date between.

import { Connection, hasEnded, OVERTAKEN } from "./connection.js";
import { same } from "./dom.js";
import { Keeper } from "./keeper.js";
import { clearTrouble, warn } from "./notice.js";
import { apiOf } from "./server.js";
import { newKey } from "./storage.js";

export class Table {
  #screen;
  #listener;
  #connection;
  #tasks = new Set();
  /** How much input is waiting for its turn. */
  #inputs = 0;
  #lastError;
  /** The Session whose save was last asked for. A failure is not tried again for the same one. */
  #tried;

  /** `listener` has `changed(session)`, `kept()`, `allowed(words)` and `lost(isGone)`. */
  constructor(game, id, screen, listener) {
    this.api = apiOf(game);
    this.keeper = new Keeper(game, id);
    [this.#screen, this.#listener] = [screen, listener];
    this.#connection = new Connection(game, this.keeper, {
      followed: (session) => this.#followed(session),
      heard: (session, isNews) => {
        if (isNews) listener.changed(session);
        if (!this.#live.pending) this.#start(() => {});
      },
      rebuilding: (promise) => this.#track(promise),
      moved: (next) =>
        screen.root.isConnected && history.replaceState(null, "", `#${game.id}/${next}`),
      lost: (isGone) => screen.root.isConnected && listener.lost(isGone),
    });
    this.#connection.follow(id);
    addEventListener("beforeunload", this.#askFirst);
  }

  /** The newest Session, once there is one. */
  get session() {
    return this.#connection.session;
  }

  get #live() {
    return this.#connection.live;
  }

  /** Whether the player is ahead of the position on the screen. */
  get isBehind() {
    return this.#connection.moves > 0;
  }

  /** Whether anything is waiting that may change the position, such as an earlier page's moves. */
  get isBusy() {
    return this.#live.pending > 0;
  }

  get isConnected() {
    return !["retrying", "gone", "closed"].includes(this.#live.status);
  }

  /** A command that only reads. It waits for its turn unless the server is out of reach. */
  evenOffline = (command) => () => {
    if (this.#screen.find("dialog[open]")) return;
    let result;
    const once = () => {
      stopListening();
      result ??= command();
      return result;
    };
    const ifOffline = () => this.isConnected || this.#run(once());
    const stopListening = this.#live.onChange(() => result || ifOffline());
    if (this.isConnected) this.inTurn(once)();
    else ifOffline();
  };

  /** A command that waits for all earlier ones, and so sees the state that they leave. */
  inTurn = (command) => (value) => {
    if (this.#screen.find("dialog[open]")) return;
    this.#inputs++;
    let meantFor;
    const task = async (turn) => {
      // It is run again if its session has ended, and another tab may have played on in the next.
      if (meantFor && !same(meantFor, this.session.state)) return warn(OVERTAKEN, {}, "lasting");
      meantFor = this.session?.state;
      await command(turn, value);
      this.#succeeded();
    };
    this.#start(task).finally(() => this.#inputs--);
  };

  /** A command whose move is handed to the client at once, which keeps it through a reload. */
  atOnce = (command) => (value) => {
    if (this.#inputs || !this.session) return this.inTurn(command)(value);
    if (this.#screen.find("dialog[open]")) return;
    const act = (action, key = newKey()) =>
      this.#connection.onLive((live) => this.#act(live, action, key));
    this.#run(
      Promise.resolve(command({ act }, value)).then(() => this.isBehind || this.#succeeded()),
    );
  };

  /** A command that chooses its move from the position, and so must see what earlier ones leave. */
  onceKnown = (command) => (value) => (this.isBusy ? this.inTurn : this.atOnce)(command)(value);

  /** For work that no input waits for. If it fails, the player is told. */
  aside(promise) {
    return promise.catch((error) => this.#screen.root.isConnected && this.#stopped(error));
  }

  /** Moves that are still queued when the player leaves the screen are sent all the same. */
  async leave() {
    this.#connection.showLoss();
    while (this.session && this.#tasks.size) await Promise.allSettled(this.#tasks);
    this.#live.close();
    removeEventListener("beforeunload", this.#askFirst);
  }

  #followed(session) {
    // This waits for the moves that an earlier page left.
    this.#start(() => this.#live.dropped.length && this.#reportDropped(this.#live.dropped));
    // If this fails the buttons stay, and one that is refused says why.
    this.api.permissions(session).then(this.#listener.allowed, () => {});
  }

  #reportDropped([{ error }]) {
    if (hasEnded(error)) throw error;
    const cause =
      error.code === "version_conflict" ? "The game was changed elsewhere." : error.message;
    warn(
      `${cause} The moves that were waiting when the page was closed were not played.`,
      {},
      "lasting",
    );
  }

  #start(task) {
    // A task that has chosen its move is not run again in a new session. Only its move is sent.
    let move;
    const send = (turn) => this.#act(turn, move.action, move.key);
    const work = (live) =>
      live.queue(async (turn) => {
        await this.#catchUp();
        const act = (action) => {
          move = { action, key: newKey() };
          return send(turn);
        };
        await (move ? send(turn) : task({ ...turn, act }));
        await this.#catchUp();
      });
    return this.#run(this.#connection.onLive(work));
  }

  #run(promise) {
    const afterwards = () => {
      const live = this.#live;
      if (live.pending || live.status !== "connected" || this.session === this.#tried) return;
      if (this.keeper.isBehind(this.session)) this.#start(() => {});
    };
    return this.#track(promise.catch((error) => this.#stopped(error)).then(afterwards));
  }

  #track(promise) {
    const done = promise.finally(() => this.#tasks.delete(done));
    this.#tasks.add(done);
    return done;
  }

  async #catchUp() {
    if (this.session === this.#tried) return;
    this.#tried = this.session;
    await this.keeper.catchUp(this.api, this.session);
    this.#listener.kept();
  }

  async #act(turn, action, idempotencyKey) {
    const result = await this.#connection.act(turn, action, idempotencyKey);
    this.#listener.kept();
    return result;
  }

  #succeeded() {
    if (this.#screen.root.isConnected) clearTrouble();
  }

  /** The tasks that were behind a failed one come here too, with the same error. */
  #stopped(error) {
    if (!this.session || hasEnded(error) || ["gone", "closed"].includes(this.#live.status)) return;
    const dropped = error === this.#lastError ? " What you did after that was not played." : "";
    this.#lastError = error;
    if (error.code !== "version_conflict") return warn(error.message + dropped);
    warn(OVERTAKEN);
  }

  /** Input that is waiting for its turn is not yet a move, so a reload would lose it. */
  #askFirst = (event) => this.session && this.#inputs && event.preventDefault();
}
