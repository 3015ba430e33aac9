// The forms of a game with typed actions: one for the chosen square, and one for each other type.

import { button } from "./dom.js";
import { keyOf } from "./input.js";
import { Form } from "./plain-form.js";
import { hasKeyboard, wordsFor } from "./plain-words.js";

const SLOTS = ["action", "second_action"];
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

export class Forms {
  /** The index of the square that the player has chosen, if any. */
  chosen;
  #actions;
  #screen;
  #listener;
  #session;
  /** Which of a square's two actions is on offer, and which a plain press offers. */
  #slot = SLOTS[0];
  #usualSlot = SLOTS[0];
  /** The form of each type of action that has no squares of its own. */
  #standing = new Map();
  /** The squares' `form`, and the `shape` that it was made for. */
  #ofSquare = {};
  #switches = SLOTS.map((slot) => button("", () => this.#switchTo(slot)));

  /** `listener` has `play(action, refused)`, `fill(index, slot, values, refused)` and `redraw()`. */
  constructor(actions, screen, listener) {
    [this.#actions, this.#screen, this.#listener] = [actions, screen, listener];
    for (const [type, fields] of actions.types) {
      const send = (values, refused) => listener.play({ type, ...values }, refused);
      this.#standing.set(type, this.#newForm(type, fields, send));
    }
  }

  /** False if the square's action lacks nothing, and so can be played as it is. */
  choose(index, slot) {
    const square = this.#squares[index];
    const lacking = SLOTS.filter((one) => this.#lacks(square?.[one]));
    this.chosen = lacking.length ? index : undefined;
    this.#slot = slot === SLOTS[0] ? this.#usualSlot : slot;
    this.#listener.redraw();
    const isAsked = lacking.includes(slot) || (lacking.length > 0 && !square[slot]);
    if (isAsked) this.#ofSquare.form.input?.focus({ preventScroll: true });
    return isAsked;
  }

  draw(session) {
    const before = this.#session?.state;
    const { status, level } = session.state;
    this.#session = session;
    if (status !== "playing" || level !== before?.level) this.chosen = undefined;
    const carried = this.#squares.flatMap((square) => SLOTS.map((slot) => square[slot]?.type));
    for (const [type, form] of this.#standing) {
      if (carried.indexOf(type) !== carried.lastIndexOf(type)) {
        form.node.remove();
        this.#standing.delete(type);
      } else {
        if (!form.node.isConnected) this.#screen.find(".forms").append(form.node);
        this.#drawForm(form, { type });
      }
    }
    this.#drawSquareForm();
    if (status === "playing" && before?.status !== status && hasKeyboard())
      this.#typedInto?.focus({ preventScroll: true });
  }

  /** True if the key belongs to a form, and so must not count as a command such as undo. */
  takeKey(event) {
    const { target, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
    if (this.#session?.state.status !== "playing" || ctrlKey || metaKey || altKey) return false;
    const key = keyOf(event);
    if (target.matches("input, select")) {
      if (key === "escape") this.#screen.focus();
      return true;
    }
    const { form } = this.#ofSquare;
    if (form && ARROWS[key]) {
      event.preventDefault();
      this.#moveChoice(ARROWS[key]);
      return true;
    }
    if (key.length > 1 || key === " ") return false;
    // Some layouts need Shift for a plain digit, and then the key is that digit.
    const isSwitched = shiftKey && !/\d/.test(event.key) && this.chosen !== undefined;
    const slot = this.#slot;
    if (isSwitched) this.#offer(SLOTS.find((one) => one !== slot));
    const pads = [this.#ofSquare.form, ...this.#standing.values()];
    const isPressed = !repeat && pads.some((one) => one?.press(key));
    if (isSwitched) this.#offer(slot);
    // The browser then types the letter into the field that has the focus.
    if (!isPressed) this.#typedInto?.focus({ preventScroll: true });
    return isPressed || Boolean(this.#typedInto);
  }

  get #squares() {
    return this.#session.state.cells?.flat() ?? [];
  }

  get #typedInto() {
    const forms = [this.chosen !== undefined && this.#ofSquare.form, ...this.#standing.values()];
    return forms.find((form) => form?.input)?.input;
  }

  #lacks(action) {
    return this.#actions.lackedBy(action).length > 0;
  }

  #newForm(type, fields, send) {
    const complain = (text) => this.#screen.say(text, "bad");
    return new Form(wordsFor(type), fields, { send, complain });
  }

  #drawForm(form, known) {
    const mayBeLegal = (values) =>
      this.#actions.mayBeLegal(this.#session, known && { ...known, ...values });
    form.draw(this.#session.state.status === "playing", mayBeLegal);
  }

  /** Before a square is chosen it has the form of the first, so that no control moves later. */
  #drawSquareForm() {
    const isOpen = (square) => SLOTS.some((slot) => this.#lacks(square?.[slot]));
    const chosen = this.#squares[this.chosen];
    const square = isOpen(chosen) ? chosen : this.#squares.find(isOpen);
    if (!square) return this.#ofSquare.form && this.#drawForm(this.#ofSquare.form);
    const offered = SLOTS.filter((slot) => this.#lacks(square[slot]));
    const slot = offered.includes(this.#slot) ? this.#slot : offered[0];
    const [{ type }, fields] = [square[slot], this.#actions.lackedBy(square[slot])];
    const shape = [slot, type, ...fields.map(({ key }) => key)].join();
    if (shape !== this.#ofSquare.shape) {
      const send = (values, refused) => {
        if (this.chosen !== undefined)
          return this.#listener.fill(this.chosen, slot, { type, ...values }, refused);
        refused();
        this.#screen.say("Choose a square first.");
      };
      if (this.#ofSquare.form?.node.contains(document.activeElement)) this.#screen.focus();
      this.#ofSquare.form?.node.remove();
      this.#ofSquare = { shape, form: this.#newForm(type, fields, send) };
      this.#screen.find(".switch").after(this.#ofSquare.form.node);
    }
    this.#drawForm(this.#ofSquare.form, chosen ? chosen[slot] : { type });
    const group = this.#screen.find(".switch");
    if (offered.length > 1 && group.hidden) {
      group.append(...this.#switches);
      group.hidden = false;
    }
    for (const [at, node] of this.#switches.entries()) {
      const isOffered = offered.includes(SLOTS[at]);
      if (isOffered) node.textContent = wordsFor(square[SLOTS[at]].type);
      node.ariaDisabled = String(!isOffered);
      node.ariaPressed = String(SLOTS[at] === slot);
    }
  }

  #offer(slot) {
    this.#slot = slot;
    this.#drawSquareForm();
  }

  #switchTo(slot) {
    this.#usualSlot = slot;
    this.#offer(slot);
  }

  #moveChoice([across, down]) {
    let next = 0;
    const rows = this.#session.state.cells.map((row) => row.map(() => next++));
    const y = rows.findIndex((row) => row.includes(this.chosen));
    this.chosen =
      y < 0 ? 0 : (rows[y + down]?.[rows[y].indexOf(this.chosen) + across] ?? this.chosen);
    this.#slot = this.#usualSlot;
    this.#listener.redraw();
    this.#screen.find(`.squares [data-value="${this.chosen}"]`).focus({ preventScroll: true });
  }
}
