// Turning clicks and keys into commands.

/** `commands` are named by buttons' `data-do`, and by `keys`, which work only inside `area`. */
export function listen(area, commands, keys = {}) {
  area.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    if (!button) return;
    // Or else a following Enter would press the button that was just clicked.
    if (event.detail) area.focus({ preventScroll: true });
    // The second half of a double click means no more, except on a button that is used in runs.
    if (event.detail > 1 && !("repeats" in button.dataset)) return;
    commands[button.dataset.do]?.(button.dataset.value);
  });
  area.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const ownUsers = key === "enter" ? "input, button, summary" : "input";
    if (!keys[key] || event.target.matches(ownUsers)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    area.focus({ preventScroll: true });
    commands[keys[key]](key);
  });
}

/** A Latin letter counts as itself. Other scripts, and the row of digits, count by position. */
function keyOf({ key, code }) {
  const isOtherScript = /^[\p{L}\p{M}]$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  const isByPosition = code.startsWith("Digit") || (isOtherScript && code.startsWith("Key"));
  return (isByPosition ? code.at(-1) : key).toLowerCase();
}
