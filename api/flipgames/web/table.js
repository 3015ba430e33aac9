// A session that is being played: the player's input in order, and what is said when it fails.

import { clearTrouble, showLoss, warn } from "./notice.js";
import { apiOf } from "./server.js";

export class Table {
  #screen;
  #live;
  #tasks = new Set();
  #lastError;

  /** `listener` has `changed(session)` and `gone()`. */
  constructor(game, id, screen, listener) {
    this.api = apiOf(game);
    this.#screen = screen;
    this.#live = this.api.follow(id);
    let shown;
    this.#live.onChange(() => {
      this.#showLoss();
      if (this.#live.status === "gone") return listener.gone();
      if (this.session === shown || !this.session) return;
      shown = this.session;
      listener.changed(shown);
    });
    addEventListener("beforeunload", this.#askFirst);
  }

  get session() {
    return this.#live.session;
  }

  /** A command that waits for all earlier ones, and so sees the state that they leave. */
  inTurn = (command) => (value) => {
    if (!this.#screen.find("dialog[open]")) this.run((turn) => command(turn, value));
  };

  run(task) {
    const done = this.#run(task).finally(() => this.#tasks.delete(done));
    this.#tasks.add(done);
  }

  /** Moves that are still queued when the player leaves the screen are sent all the same. */
  async leave() {
    this.#showLoss();
    if (this.session) await Promise.allSettled(this.#tasks);
    this.#live.close();
    removeEventListener("beforeunload", this.#askFirst);
  }

  async #run(task) {
    try {
      await this.#live.queue(task);
      if (this.#screen.root.isConnected) clearTrouble();
    } catch (error) {
      if (!["gone", "closed"].includes(this.#live.status)) this.#stopped(error);
    }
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
