// The game area that both games share: input in order, the status, and trouble with the server.

import { Connection } from "./connection.js";
import { fromTemplate, notify, setText } from "./dom.js";
import { start } from "./start.js";
import { recall } from "./storage.js";

export class Area {
  #inputs = Promise.resolve();
  #draw = () => {};

  constructor(main, game, id) {
    main.replaceChildren(fromTemplate(game));
    this.game = game;
    this.root = main.querySelector(".game");
    this.notice = this.find(".notice");
    this.connection = new Connection(game, id, {
      changed: () => this.#changed(),
      lost: (problem) => this.#lost(problem),
      back: () => this.#clearNotice(),
      gone: () => this.#gone(),
    });
    this.root.focus({ preventScroll: true });
  }

  get session() {
    return this.connection.session;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  button(name) {
    return this.find(`[data-do=${name}]`);
  }

  /** `commands` are named by buttons' `data-do`, and by `keys`, which work only in this area. */
  open({ draw, commands, keys }) {
    this.#draw = draw;
    this.root.addEventListener("click", ({ target }) => {
      const { do: name, value } = target.closest("[data-do]")?.dataset ?? {};
      commands[name]?.(value);
    });
    this.root.addEventListener("keydown", (event) => {
      const name = keys[event.key.toLowerCase()];
      const isTheirs = event.target.matches(event.key === "Enter" ? "input, button" : "input");
      if (!name || isTheirs || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (event.repeat) return;
      // Or else a following Enter would press whichever button was last clicked.
      this.root.focus({ preventScroll: true });
      commands[name](event.key);
    });
    this.inTurn(() => this.connection.open())();
  }

  /** A command that waits for all earlier ones, and so sees the state that they leave. */
  inTurn(command) {
    return (value) => {
      this.#inputs = this.#inputs
        .then(() => command(value))
        .catch((error) => {
          if (!this.session) this.#gone();
          else if (error.code !== "session_not_found") this.say(error.message);
        });
    };
  }

  say(message) {
    setText(this.find(".message"), message);
  }

  redraw() {
    const hadFocus = this.root.contains(document.activeElement);
    this.#draw(this.session);
    // A button that is disabled or removed under the focus would take the keys with it.
    const focused = document.activeElement;
    if (hadFocus && (!this.root.contains(focused) || focused.disabled || focused.hidden)) {
      this.root.focus({ preventScroll: true });
    }
  }

  heading(eyebrow, title) {
    setText(this.find(".eyebrow"), eyebrow);
    setText(this.find("h1"), title);
    document.title = `${title} · ${eyebrow}`;
  }

  #changed() {
    this.root.dataset.status = this.session.state.status;
    this.say("");
    setText(this.find(".where"), this.session.status_text);
    this.redraw();
  }

  #clearNotice() {
    if (this.notice.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    notify(this.notice);
  }

  #lost(problem) {
    const cause =
      problem.code === "connection_failed" ? "The connection is lost." : problem.message;
    notify(this.notice, `${cause} Still trying; your moves will be sent in order.`, {
      "Try now": () => this.connection.retry(),
    });
  }

  #gone() {
    const save = recall(`${this.game}.save`);
    notify(this.notice, "This game is no longer on the server. It may have expired.", {
      ...(save && { "Load your save": () => start(this.game, { save }, this.notice) }),
      "Start a new game": () => start(this.game, {}, this.notice),
    });
  }
}
