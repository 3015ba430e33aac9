// A session that is being played: the player's input in order, and a new session if it is lost.

import { same } from "./dom.js";
import { Keeper } from "./keeper.js";
import { clearTrouble, showLoss, warn } from "./notice.js";
import { apiOf, keyedApiOf } from "./server.js";
import { newSessionFor, sessionFor } from "./start.js";

export class Table {
  /** The newest Session, once there is one. */
  session;
  #game;
  #screen;
  #listener;
  #live;
  /** Whether the game could go on, after its session was last lost. */
  #isRebuilt;
  #closedEntry;
  #tasks = new Set();
  #lastError;
  /** The Session whose save was last asked for. A failure is not tried again for the same one. */
  #tried;

  /** `listener` has `changed(session)`, `kept()`, `allowed(words)` and `lost()`. */
  constructor(game, id, screen, listener) {
    this.api = apiOf(game);
    this.keeper = new Keeper(game, id);
    [this.#game, this.#screen, this.#listener] = [game, screen, listener];
    this.#follow(id);
    addEventListener("beforeunload", this.#askFirst);
  }

  /** A command that waits for all earlier ones, and so sees the state that they leave. */
  inTurn = (command) => (value) => {
    if (this.#screen.find("dialog[open]")) return;
    this.#start(async (turn) => {
      await command(turn, value);
      if (this.#screen.root.isConnected) clearTrouble();
    });
  };

  /** Moves that are still queued when the player leaves the screen are sent all the same. */
  async leave() {
    this.#showLoss();
    while (this.session && this.#tasks.size) await Promise.allSettled(this.#tasks);
    this.#live.close();
    removeEventListener("beforeunload", this.#askFirst);
  }

  #follow(id) {
    const live = this.api.follow(id);
    this.#live = live;
    live.onChange(() => {
      this.#showLoss();
      if (live.status === "gone") this.#isRebuilt = this.#track(this.#rebuild(sessionFor));
      else if (live.session && live.session !== this.session) this.#show(live.session);
    });
    // If this fails the buttons stay, and one that is refused says why.
    this.api.permissions(id).then(this.#listener.allowed, () => {});
  }

  #show(session) {
    const before = this.session;
    this.session = session;
    // A rebuilt session is in the same position, so what the player has chosen still holds.
    const isSame = before?.id !== session.id && same(before?.state, session.state);
    if (!isSame) this.#listener.changed(session);
    if (!this.#live.pending) this.#start(() => {});
  }

  async #rebuild(findSession) {
    const { entry } = this.keeper;
    const api = keyedApiOf(this.#game);
    const id = entry && (await findSession(entry, api).catch(() => undefined));
    const isShown = this.#screen.root.isConnected;
    if (id) {
      this.keeper.moved();
      this.#follow(id);
      if (isShown) history.replaceState(null, "", `#${this.#game.id}/${id}`);
      // Its first read counts as a task, so that a screen that was left closes it afterwards.
      this.#start(() => {});
    } else if (isShown) this.#listener.lost();
    return Boolean(id);
  }

  #start(task) {
    this.#track(this.#run(task));
  }

  #track(promise) {
    const done = promise.finally(() => this.#tasks.delete(done));
    this.#tasks.add(done);
    return done;
  }

  async #run(task) {
    const live = this.#live;
    try {
      await live.queue(async (turn) => {
        await this.#catchUp();
        await task({ ...turn, act: (action) => this.#act(turn, action) });
        await this.#catchUp();
      });
    } catch (error) {
      if (error.code === "contest_closed" && live !== this.#closedEntry) {
        this.#closedEntry = live;
        live.close();
        this.#isRebuilt = this.#track(this.#rebuild(newSessionFor));
        warn("That day's contest has closed. You can play on, but for no score.", {}, "lasting");
      }
      if (live.status === "gone" || live === this.#closedEntry)
        return (await this.#isRebuilt) && this.#run(task);
      if (live.status !== "closed") this.#stopped(error);
    }
    if (live.pending || live.status !== "connected" || this.session === this.#tried) return;
    if (this.keeper.isBehind(this.session)) this.#start(() => {});
  }

  async #catchUp() {
    if (this.session === this.#tried) return;
    this.#tried = this.session;
    await this.keeper.catchUp(this.api, this.session);
    this.#listener.kept();
  }

  async #act(turn, action) {
    const result = await turn.act(action);
    this.keeper.addMove(action, result);
    return result;
  }

  /** The tasks that were behind a failed one come here too, with the same error. */
  #stopped(error) {
    const dropped = error === this.#lastError ? " What you did after that was not played." : "";
    this.#lastError = error;
    if (error.code !== "version_conflict") return warn(error.message + dropped);
    warn("The game was changed elsewhere, so your last input was not played.");
  }

  #showLoss() {
    showLoss(this.#live, "; your moves will be sent in order");
  }

  #askFirst = (event) => this.session && this.#tasks.size && event.preventDefault();
}
