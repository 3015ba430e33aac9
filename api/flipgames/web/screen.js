// What playing, watching and replaying share: a heading, a board and a status.

import { button, element, fromTemplate, setEnabled, setText } from "./dom.js";
import { echo } from "./notice.js";
import { describe } from "./server.js";
import { titleOf } from "./titles.js";

const TONES = { solved: "good", completed: "good", deadlocked: "bad" };
const MODES = { watch: "Live", replay: "Replay" };

export class Screen {
  #game;
  #status;
  #tone;
  /** A word for the kind of game, such as Practice. */
  label;
  /** The contest whose puzzle this is, if any. */
  contest;
  /** The `moves` and the `where` that a contest puts in the place of the session's own. */
  overruled = {};
  #own = {};

  /** `mode` is `play`, `watch` or `replay`. */
  constructor(game, mode) {
    this.#game = game;
    this.label = MODES[mode];
    this.root = fromTemplate("screen").firstElementChild;
    const look = game.look ?? game.id;
    this.root.classList.add(look);
    this.root.dataset.mode = mode;
    this.root.ariaLabel = `${game.title} game area`;
    const templates = [`${look}-board`, ...(mode === "play" ? [`${look}-play`] : []), mode];
    for (const part of templates.flatMap((id) => [...fromTemplate(id).children])) {
      const place = this.find(part.dataset.into);
      if ("first" in part.dataset) place.prepend(...part.children);
      else place.append(...part.children);
    }
    this.board = new game.Board(this.root);
    setText(this.find("h1"), game.title);
    this.find(".rules").ontoggle = () => this.#showRules();
    document.querySelector("main").replaceChildren(this.root);
    this.focus();
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  button(name) {
    return this.find(`[data-do=${name}]`);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** A button that is disabled under the focus would take the keys with it. */
  enable(name, isEnabled, why) {
    if (!isEnabled && document.activeElement === this.button(name)) this.focus();
    setEnabled(this.button(name), isEnabled, why);
  }

  /** `choice` is whatever the game's board takes beside the state. */
  show(state, where, choice) {
    const { title, noun } = this.#game;
    const place = state.level_count > 1 && `${noun} ${state.level} of ${state.level_count}`;
    const lead = [this.label, place].filter(Boolean).join(" · ");
    const eyebrow = lead ? `${lead} · ${title}` : title;
    const heading = titleOf(this.#game, state.name, state.level, this.contest);
    // A narrow screen leaves out the second part.
    setText(this.find(".eyebrow").firstChild, lead || title);
    setText(this.find(".eyebrow").lastChild, lead && ` · ${title}`);
    setText(this.find("h1"), heading);
    this.find("h1").title = heading;
    if (this.root.isConnected) document.title = `${heading} · ${eyebrow}`;
    this.#status = this.root.dataset.status = state.status;
    const isResult = this.#game.hasScore && state.score && state.status === "deadlocked";
    this.#tone = isResult ? "" : TONES[state.status];

    const hadFocus = this.root.contains(document.activeElement);
    this.board.draw(state, choice);
    this.#own = { where, moves: state.moves };
    this.overrule(this.overruled);
    const focused = document.activeElement;
    if (hadFocus && (!this.root.contains(focused) || focused.hidden)) this.focus();
    // A board that scrolls must be in reach of the keyboard.
    const stage = this.find(".stage");
    stage.tabIndex = stage.scrollHeight > stage.clientHeight ? 0 : -1;
  }

  overrule(overruled) {
    this.overruled = overruled;
    for (const name of ["moves", "where"]) {
      const node = this.find(`.${name}`);
      if (node) setText(node, overruled[name] ?? this.#own[name] ?? "");
    }
  }

  say(message, tone = "") {
    setText(this.find(".message"), message);
    this.find(".message").dataset.tone = tone;
    if (this.root.isConnected && this.find(".message").getBoundingClientRect().top < 0)
      echo(message);
  }

  /** Say how things stand, in the colour of the run's status. */
  prompt(message) {
    this.say(message, this.#tone);
  }

  /** Nothing more can be played here, so the `ways` on take the place of the controls. */
  end(message, ways) {
    this.find("dialog[open]")?.close();
    this.root.dataset.ended = this.#status ? "after" : "before";
    this.say(message, "bad");
    const buttons = Object.entries(ways).map(([label, go]) => button(label, go));
    buttons[0].className = "primary";
    this.find(".controls").after(element("div", { className: "ways" }, ...buttons));
    this.find(".stage").inert = true;
  }

  async #showRules() {
    const explained = this.#game.rules ? this.#game : describe(this.#game);
    const { rules } = await Promise.resolve(explained).catch(({ message }) => ({
      rules: [message],
    }));
    this.find(".rules ul").replaceChildren(...rules.map((rule) => element("li", {}, rule)));
  }
}
