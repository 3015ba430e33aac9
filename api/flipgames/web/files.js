// Saves and levels as files.

import { BACKUP, restoreAll } from "./backup.js";
import { element } from "./dom.js";
import { GAMES } from "./games.js";
import { warn, whileWaiting } from "./notice.js";
import { ROOT } from "./server.js";

const MAX_BYTES = 16 * 1024 * 1024;
const A_SAVE = "Choose a save, such as the Download button makes.";
const LEVELS = "Choose a level file, such as the Download button makes.";

export function download(name, content, indent = 2) {
  const href = URL.createObjectURL(
    new Blob([JSON.stringify(content, null, indent)], { type: "application/json" }),
  );
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Ask for a file. `use` gets its JSON, or undefined if it has none, and the file. */
function pick(wanted, use) {
  const input = element("input", { type: "file", accept: ".json,application/json" });
  input.onchange = function open() {
    const [file] = input.files;
    if (file.size > MAX_BYTES) return warn(`${file.name} is far too large. ${wanted}`);
    read(file).then(
      (content) =>
        content?.format === BACKUP ? restoreAll(content, file.name) : use(content, file),
      () => warn(`The server could not read ${file.name} just now.`, { "Try again": open }),
    );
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
export function pickLevels(game, use) {
  pick(LEVELS, (content, file) => {
    const other = GAMES.get(content?.levels?.[0]?.obstacles ? "gravity-flip" : content?.game);
    if (other && other !== game) {
      return warn(
        `${file.name} is for ${other.title}. This editor draws only ${game.title}'s rooms.`,
      );
    }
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

/**
 * The server reads a file as its commands would, however an editor has left it. A file that is
 * plain JSON can do without that, and a backup may be too large for it.
 */
async function read(file) {
  const plain = await new Response(file).json().catch(() => undefined);
  if (plain?.format === BACKUP) return plain;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: file };
  const answer = await whileWaiting(fetch(new URL("play/read", ROOT), request)).catch(() => {});
  if (answer?.ok) return answer.json();
  if (answer?.status === 400) return undefined;
  if (plain === undefined) throw new Error("The server has not read the file.");
  return plain;
}
