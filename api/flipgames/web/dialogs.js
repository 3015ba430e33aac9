// Dialogs, which the game's own commands must not see into.

import { button, fromTemplate, setText } from "./dom.js";

export function openDialog(template) {
  const dialog = fromTemplate(template).firstElementChild;
  const area = document.querySelector("main > *");
  for (const type of ["click", "keydown"]) {
    dialog.addEventListener(type, (event) => event.repeat || event.stopPropagation());
  }
  dialog.querySelector("[data-do=close]").onclick = () => dialog.close();
  dialog.onclose = () => {
    dialog.remove();
    if (!area.querySelector("dialog[open]")) area.focus({ preventScroll: true });
  };
  area.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A page on plain HTTP has no clipboard, and a browser may refuse. The field is there for that. */
export function offerToCopy(title, text, remark, ways = {}) {
  const dialog = openDialog("copy");
  const [field, note] = ["textarea", "p"].map((part) => dialog.querySelector(part));
  setText(dialog.querySelector("h2"), title);
  setText(note, remark);
  Object.assign(field, { value: text, ariaLabel: title, onfocus: () => field.select() });
  field.select();
  for (const [label, go] of Object.entries(ways)) {
    const onclick = () => {
      dialog.close();
      go();
    };
    dialog.querySelector(".row").prepend(button(label, onclick));
  }
  navigator.clipboard?.writeText(text).then(
    () => setText(note, `It is copied. ${remark}`),
    () => {},
  );
  return dialog;
}
