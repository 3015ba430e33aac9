// Turning clicks and keys into commands.

import { echo } from "./notice.js";

const SECOND_TAP_MS = 700;
const SECOND_TAP_PX = 24;
let lastTap = {};

/** A second tap was meant for the same button, and not for one that has come under the finger. */
export function ignoreStrayTap(event) {
  if (!event.detail) return; // It came from the keyboard.
  const { timeStamp: at, clientX: x, clientY: y } = event;
  const button = event.target.closest("button");
  const layer = button?.closest("dialog, main > *");
  const isNear = Math.hypot(x - lastTap.x, y - lastTap.y) < SECOND_TAP_PX;
  // After a tap that missed, the next is the first that counts.
  const isSecond = isNear && at - lastTap.at < SECOND_TAP_MS && lastTap.button;
  if (isSecond && button && (layer !== lastTap.layer || !lastTap.button.isConnected)) {
    event.stopPropagation();
    event.preventDefault();
  } else
    lastTap = { at, x, y, button, layer, isDouble: event.detail > 1 && Boolean(lastTap.button) };
}

/** A disabled button gets no click, and a finger cannot call up its tooltip. */
export function explainDisabled({ target }) {
  const why = target.closest?.("button:disabled")?.dataset.why;
  if (why) echo(why);
}

/**
 * `commands` are named by buttons' `data-do`, and by `keys`, which work only inside `area`. Only
 * `heldKeys` repeat.
 */
export function listen(area, commands, keys = {}, heldKeys = []) {
  area.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    if (!button) return;
    // Or else a following Enter would press the button that was just clicked.
    if (event.detail) area.focus({ preventScroll: true });
    // The second half of a double click means no more, except on a button that is used in runs.
    if (event.detail > 1 && lastTap.isDouble && !("repeats" in button.dataset)) return;
    commands[button.dataset.do]?.(button.dataset.value);
  });
  area.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const ownUsers = key === "enter" ? "input, select, button, summary" : "input, select";
    if (!keys[key] || "ended" in area.dataset || event.target.matches(ownUsers)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat && !heldKeys.includes(key)) return;
    area.focus({ preventScroll: true });
    commands[keys[key]](key, event.repeat);
  });
}

/** A Latin letter counts as itself. Other scripts, and the row of digits, count by position. */
export function keyOf({ key, code }) {
  const isOtherScript = /^[\p{L}\p{M}]$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  const isByPosition = code.startsWith("Digit") || (isOtherScript && code.startsWith("Key"));
  return (isByPosition ? code.at(-1) : key).toLowerCase();
}
