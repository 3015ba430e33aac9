// A small form for the fields that a typed action lacks.

import { button, element } from "./dom.js";
import { valueIn } from "./plain-actions.js";

const MAX_BUTTONS = 26;
const AS_TYPED = { autocomplete: "off", autocapitalize: "none", spellcheck: false };

const labelOf = (value) =>
  typeof value === "boolean" ? (value ? "Yes" : "No") : String(value ?? "None");

export class Form {
  #fields;
  #listener;
  /** A lone field with few choices is a row of buttons, each with its `values`. */
  #buttons = [];
  #inputs = [];

  /** `listener` has `send(values, refused)` and `complain(text)`. */
  constructor(title, fields, listener) {
    [this.#fields, this.#listener] = [fields, listener];
    this.node = element("form", { ariaLabel: title, noValidate: true });
    const [{ key, choices } = {}] = fields;
    if (fields.length === 1 && choices?.length <= MAX_BUTTONS) {
      this.#buttons = choices.map((value) => this.#button(labelOf(value), { [key]: value }));
      this.node.className = "pad";
      this.node.append(element("b", {}, title), ...this.#buttons.map(({ node }) => node));
    } else {
      this.#inputs = fields.map(inputFor);
      const labels = fields.map((field, at) => element("label", {}, field.title, this.#inputs[at]));
      this.node.append(...labels, element("button", { className: "primary" }, title));
    }
    this.node.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
  }

  /** The first field that is typed into, if any. */
  get input() {
    return this.#inputs.find((one) => one.matches("input:enabled"));
  }

  /** Its buttons can still be pressed, since a move that is waiting may make them legal. */
  draw(isPlaying, mayBeLegal) {
    for (const { node, values } of this.#buttons) node.ariaDisabled = String(!mayBeLegal(values));
    for (const one of this.#inputs.length ? this.node.elements : []) one.disabled = !isPlaying;
  }

  /** Press the button that has this key's letter or digit. False if there is none. */
  press(key) {
    const found = this.#buttons.find(({ node }) => node.textContent.toLowerCase() === key);
    found?.node.click();
    return Boolean(found);
  }

  #button(label, values) {
    return { values, node: button(label, () => this.#listener.send(values, () => {})) };
  }

  #submit() {
    const values = {};
    for (const [at, field] of this.#fields.entries()) {
      const input = this.#inputs[at];
      if (!field.choices && !input.value && !field.isRequired) continue;
      const value = field.choices ? field.choices[input.selectedIndex] : read(field, input.value);
      if (value === undefined) {
        input.focus();
        return this.#listener.complain(complaintOf(field, input.value));
      }
      values[field.key] = value;
    }
    // The form is emptied at once, so that the next word can be typed before this one is answered.
    const texts = () => this.#inputs.map(({ value }) => value);
    const typed = texts();
    for (const input of this.node.querySelectorAll("input")) input.value = "";
    const emptied = texts().join();
    if (this.node.contains(document.activeElement)) this.input?.focus({ preventScroll: true });
    this.#listener.send(values, () => {
      if (texts().join() !== emptied) return;
      for (const [at, input] of this.#inputs.entries()) input.value = typed[at];
    });
  }
}

function inputFor({ choices, usual, types }) {
  if (choices) {
    const option = (value) => element("option", { selected: value === usual }, labelOf(value));
    return element("select", {}, ...choices.map(option));
  }
  const isNumber = types.every((type) => ["integer", "number", "null"].includes(type));
  return element("input", {
    ...(isNumber ? { type: "number", step: "any" } : { type: "text", ...AS_TYPED }),
    placeholder: typeof usual === "string" ? usual : (JSON.stringify(usual) ?? ""),
    enterKeyHint: "send",
  });
}

/** Undefined if it cannot be sent. A phone adds capitals and spaces, so those are forgiven. */
function read(field, text) {
  const value = text ? valueIn(field, text) : undefined;
  if (typeof value !== "string" || !field.pattern) return value;
  const spellings = [text, text.trim(), text.trim().toLowerCase(), text.trim().toUpperCase()];
  try {
    return spellings.find((one) => new RegExp(field.pattern, "u").test(one));
  } catch {
    return text; // JavaScript cannot read this pattern, so the server judges.
  }
}

function complaintOf({ title, example }, text) {
  if (!text) return `Fill in the ${title.toLowerCase()} first.`;
  const help = example === undefined ? "" : ` It should be like “${example}”.`;
  return `“${text}” does not fit as the ${title.toLowerCase()}.${help}`;
}
