// A session that is being played: the player's input in order, and a new session if it is lost.

import { same } from "./dom.js";
import { Keeper } from "./keeper.js";
import { addWaiting } from "./library.js";
import { clearTrouble, showLoss, warn } from "./notice.js";
import { aboutRebuild, CLOSED, keepDropped, sessionAfter, sessionFor } from "./rebuild.js";
import { apiOf, isLost, keyedApiOf } from "./server.js";
import { moveStorage, newKey } from "./storage.js";

const OVERTAKEN = "The game was changed elsewhere, so your last input was not played.";

const hasEnded = (error) => isLost(error) || error.code === "contest_closed";

export class Table {
  /** The newest Session, once there is one. */
  session;
  #game;
  #screen;
  #listener;
  #live;
  /** For each live session that has ended, whether the game could go on in another. */
  #rebuilds = new WeakMap();
  #tasks = new Set();
  /** How much input is waiting for its turn, and how many moves for their answers. */
  #inputs = 0;
  #moves = 0;
  /** The moves that the session's end has left unplayed, by their idempotency keys. */
  #unplayed = new Map();
  #lastError;
  /** The Session whose save was last asked for. A failure is not tried again for the same one. */
  #tried;

  /** `listener` has `changed(session)`, `kept()`, `allowed(words)` and `lost(isGone)`. */
  constructor(game, id, screen, listener) {
    this.api = apiOf(game);
    this.keeper = new Keeper(game, id);
    [this.#game, this.#screen, this.#listener] = [game, screen, listener];
    this.#follow(id);
    addEventListener("beforeunload", this.#askFirst);
  }

  /** Whether the player is ahead of the position on the screen. */
  get isBehind() {
    return this.#moves > 0;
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
    const task = async (turn) => {
      await command(turn, value);
      this.#succeeded();
    };
    this.#start(task).finally(() => this.#inputs--);
  };

  /** A command whose move is handed to the client at once, which keeps it through a reload. */
  atOnce = (command) => (value) => {
    if (this.#inputs || !this.session) return this.inTurn(command)(value);
    if (this.#screen.find("dialog[open]")) return;
    const act = (action, key = newKey()) => this.#onLive((live) => this.#act(live, action, key));
    this.#run(
      Promise.resolve(command({ act }, value)).then(() => this.isBehind || this.#succeeded()),
    );
  };

  /** For work that no input waits for. If it fails, the player is told. */
  aside(promise) {
    return promise.catch((error) => this.#screen.root.isConnected && this.#stopped(error));
  }

  /** Moves that are still queued when the player leaves the screen are sent all the same. */
  async leave() {
    this.#showLoss();
    while (this.session && this.#tasks.size) await Promise.allSettled(this.#tasks);
    this.#live.close();
    removeEventListener("beforeunload", this.#askFirst);
  }

  /** It takes a Session or its id. */
  #follow(session) {
    const live = this.api.follow(session, { storage: moveStorage });
    this.#live = live;
    live.onChange(() => {
      if (live !== this.#live) return;
      this.#showLoss();
      if (live.status === "gone") this.#rebuildOnce(live);
      else if (live.session && live.session !== this.session) this.#show(live.session);
    });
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

  #show(session) {
    const before = this.session;
    this.session = session;
    // A rebuilt session is in the same position, so what the player has chosen still holds.
    const isSame = before?.id !== session.id && same(before?.state, session.state);
    if (!isSame) this.#listener.changed(session);
    if (!this.#live.pending) this.#start(() => {});
  }

  #rebuildOnce(live, isGone = true) {
    if (!this.#rebuilds.has(live)) {
      // It starts a moment later, because what it does is announced, and that leads back here.
      this.#rebuilds.set(
        live,
        this.#track(Promise.resolve().then(() => this.#rebuild(live, isGone))),
      );
    }
    return this.#rebuilds.get(live);
  }

  async #rebuild(live, isGone) {
    await keepDropped(live, this.keeper.entry?.key);
    const [{ entry }, api] = [this.keeper, keyedApiOf(this.#game)];
    const finding =
      entry?.save && (isGone ? sessionFor(entry, api) : sessionAfter(live.session.id, entry, api));
    const next = await finding?.then((id) => api.get(id)).catch(() => undefined);
    const unplayed = [...this.#unplayed.values()];
    const isShown = this.#screen.root.isConnected;
    live.close();
    if (!next) {
      addWaiting(this.keeper.entry, unplayed);
      this.#unplayed.clear();
      if (isShown) this.#listener.lost(isGone);
      return false;
    }
    // The save may have a move of another tab's that this one never saw.
    const isOvertaken = unplayed.length && !next.version && !same(next.state, this.session?.state);
    if (isOvertaken) this.#unplayed.clear();
    this.keeper.moved();
    // Another tab may have moved in the new session. Sent for its first version, the unplayed moves
    // get their answers if that tab has played them, and are refused if it has played others.
    this.#follow(unplayed.length ? { ...next, version: 0 } : next);
    if (isShown) history.replaceState(null, "", `#${this.#game.id}/${next.id}`);
    const news = isGone ? aboutRebuild(entry) : `${CLOSED} You can play on, but for no score.`;
    warn(isOvertaken ? `${news} ${OVERTAKEN}` : news, {}, "lasting");
    return !isOvertaken;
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
    return this.#run(this.#onLive(work));
  }

  /** If the session has ended, the work is done in the one that takes its place. */
  async #onLive(work) {
    const live = this.#live;
    try {
      return await work(live);
    } catch (error) {
      const isOver = hasEnded(error) || this.#rebuilds.has(live);
      if (isOver && (await this.#rebuildOnce(live, error.code !== "contest_closed")))
        return this.#onLive(work);
      throw error;
    }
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
    const isSentAgain = this.#unplayed.delete(idempotencyKey);
    this.#moves++;
    try {
      const result = await turn.act(action, { idempotencyKey });
      // If another tab has played it, the save has it already.
      if (!isSentAgain) this.keeper.addMove(action, result);
      this.#listener.kept();
      return result;
    } catch (error) {
      if (hasEnded(error)) this.#unplayed.set(idempotencyKey, { action, idempotencyKey });
      throw error;
    } finally {
      this.#moves--;
    }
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

  #showLoss() {
    showLoss(this.#live, "; your moves will be sent in order");
  }

  /** Input that is waiting for its turn is not yet a move, so a reload would lose it. */
  #askFirst = (event) => this.session && this.#inputs && event.preventDefault();
}
