// Small helpers. Text only ever goes in as text, never as HTML.

export const fromTemplate = (id) => document.getElementById(id).content.cloneNode(true);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Writing the same text again would make a screen reader repeat it. */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export function setVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, value);
}

export function animate(node, keyframes, duration) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  node.animate(keyframes, { duration, easing: "ease-out" });
}

const withSortedKeys = (_, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** JSON that is the same for equal values, whatever the order of their keys. */
export const textOf = (value) => JSON.stringify(value, withSortedKeys);

export const same = (a, b) => textOf(a) === textOf(b);

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

/** While it is disabled, its tooltip says `why`, which is otherwise its `data-why`. */
export function setEnabled(button, isEnabled, why = button.dataset.why ?? "") {
  button.dataset.purpose ??= button.title;
  button.dataset.why = why;
  Object.assign(button, { disabled: !isEnabled, title: isEnabled ? button.dataset.purpose : why });
}

export const figureOf = (score) => score.toLocaleString("en-GB", { maximumSignificantDigits: 12 });

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
