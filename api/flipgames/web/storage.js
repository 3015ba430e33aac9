// What this browser keeps, and save files. None of it goes to the server unless it is loaded.

import { element } from "./dom.js";

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`flipgames.${name}`));
  } catch {
    return null;
  }
}

/** False if the browser's storage is full or switched off. */
export function keep(name, value) {
  try {
    localStorage.setItem(`flipgames.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function download(save) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(save)], { type: "application/json" }));
  element("a", { href, download: `${save.game}-save.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Ask for a file, and give it to `use` unless the person cancels. */
export function pickFile(use) {
  const input = element("input", { type: "file", accept: ".json,application/json" });
  input.onchange = () => use(input.files[0]);
  input.click();
}

/** A save, whatever encoding and letter case an editor has left it in. */
export async function readSave(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let save;
  try {
    save = JSON.parse(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes), tidy);
  } catch (error) {
    throw new Error(`${file.name} cannot be read as JSON: ${error.message}`);
  }
  if (save?.format !== "flipgames-save") throw new Error(`${file.name} is not a flipgames save.`);
  return save;
}

function encodingOf([first, second]) {
  if (first === 0xfe || first === 0) return "utf-16be";
  return first === 0xff || second === 0 ? "utf-16le" : "utf-8";
}

function tidy(_key, value) {
  if (value?.constructor !== Object) return value;
  const plain = (word) => word.trim().toLowerCase();
  const fields = new Map();
  for (const [spelling, field] of Object.entries(value)) {
    const key = plain(spelling);
    if (fields.has(key)) throw new Error(`the field ${key} appears twice`);
    const isWord = ["format", "game"].includes(key) && typeof field === "string";
    fields.set(key, isWord ? plain(field) : field);
  }
  return Object.fromEntries(fields);
}
