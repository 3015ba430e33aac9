// Saves and levels as files.

import { element } from "./dom.js";
import { GAMES } from "./games.js";
import { warn } from "./notice.js";

const MAX_BYTES = 16 * 1024 * 1024;
const A_SAVE = "Choose a save, such as the Download button makes.";
const LEVELS = "Choose a level file, such as the Download button makes.";

export function download(name, content) {
  const href = URL.createObjectURL(
    new Blob([JSON.stringify(content, null, 2)], { type: "application/json" }),
  );
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Ask for a file. `use` gets its JSON, or undefined if it has none, and the file. */
function pick(wanted, use) {
  const input = element("input", { type: "file", accept: ".json,application/json" });
  input.onchange = async () => {
    const [file] = input.files;
    if (file.size > MAX_BYTES) return warn(`${file.name} is far too large. ${wanted}`);
    use(await parse(file).catch(() => undefined), file);
  };
  input.click();
}

/** If the file is a save, `use` gets its game, the save and the file's name. */
export function pickSave(use) {
  pick(A_SAVE, (content, file) => {
    const game = content?.format === "flipgames-save" && GAMES.get(content.game);
    if (game) use(game, content, file.name);
    else warn(`${file.name} ${whatItIs(file, content)}. ${A_SAVE}`);
  });
}

/** `use` gets a level file and its name. A save has levels too, and so serves as one. */
export function pickLevels(use) {
  pick(LEVELS, (content, file) => {
    if (!content?.levels)
      return warn(`${file.name} ${whatItIs(file, content, "level file")}. ${LEVELS}`);
    const { format_version = 1, title, author, levels } = content;
    use({ format_version, title, author, levels }, file.name);
  });
}

/** Puts the server's refusal of a save into a player's words. */
export const explainingSave = (name) => (problem) => {
  if (problem.code === "unsupported_save_version") {
    return `${name} is a save from a newer flipgames. Open it on a newer server.`;
  }
  if (problem.status !== 422 && problem.status !== 413) return problem.message;
  const [, list, index] = /(action|level)s\/(\d+)/.exec(problem.problem?.errors[0]?.pointer) ?? [];
  const damage = list ? `: its ${list} ${Number(index) + 1} cannot be played` : "";
  return `${name} is a damaged save${damage}. Choose one that has not been edited.`;
};

function whatItIs(file, content, wanted = "save") {
  if (!file.size) return "is empty";
  if (file.type.startsWith("image/")) return "is a picture";
  if (content === undefined) return "is not JSON, or is cut short or damaged";
  if (content?.format === "flipgames-save") return "is a save of a game that is not on this page";
  return content?.levels ? "is a level file, with no moves in it" : `is JSON, but not a ${wanted}`;
}

/** Whatever encoding and letter case an editor has left it in. */
async function parse(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return JSON.parse(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes), tidy);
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
    if (fields.has(key)) throw new Error(`The field ${key} appears twice.`);
    const isWord = ["format", "game"].includes(key) && typeof field === "string";
    fields.set(key, isWord ? plain(field) : field);
  }
  return Object.fromEntries(fields);
}
