// All of this browser's games and drafts as one file, and putting such a file back.

import { count, same } from "./dom.js";
import { drafts, drawable } from "./drafts.js";
import { copyOf, library } from "./library.js";
import { warn } from "./notice.js";

export const BACKUP = "flipgames-browser";

export const backup = () => ({
  format: BACKUP,
  format_version: 1,
  games: library.all().filter(({ isPlayed }) => isPlayed),
  drafts: drafts.all().map((draft) => ({ ...draft, undos: [] })),
});

const isNamed = (one) => typeof one?.key === "string" && typeof one.game === "string";
const isGame = (one) =>
  isNamed(one) && Array.isArray(one.sessions) && Array.isArray(one.save?.actions ?? []);
const isDraft = (one) => isNamed(one) && drawable(one.file);

/** Nothing is replaced. What has changed here since the file was made stays, beside the file's. */
export function restoreAll(content, name) {
  if (content.format_version > 1) return warn(`${name} is from a newer flipgames.`);
  const isSound = (list, check) => Array.isArray(list) && list.every(check);
  if (!isSound(content.games, isGame) || !isSound(content.drafts, isDraft)) {
    return warn(`${name} is damaged, so nothing was taken from it.`);
  }
  const games = add(library, content.games, ({ save, checkpoint }) => [save, checkpoint]);
  const rooms = add(drafts, content.drafts, ({ file }) => file);
  dispatchEvent(new Event("storage"));
  const added = `${name} has added ${count(games.length, "game")} and ${count(rooms.length, "draft")}.`;
  const isKept = [...games, ...rooms].every(Boolean);
  warn(
    isKept ? added : `${added} This browser cannot keep them all, so keep the file.`,
    {},
    "lasting",
  );
}

/** For each value that was new, whether it will outlast the page. */
function add(shelf, values, contentOf) {
  const known = shelf.all();
  const isKnown = (value) =>
    known.some(
      (one) => [one.key, one.origin].includes(value.key) && same(contentOf(one), contentOf(value)),
    );
  return values
    .filter((value) => !isKnown(value))
    .map((value) => (shelf.get(value.key) ? copyOf(value) : value))
    .map((value) => shelf.put(value, Number(value.at) || Date.now()));
}
