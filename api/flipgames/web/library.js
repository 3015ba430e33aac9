// The list of games in this browser. No game takes another's place.
//
// A game has a `key`, the `game`'s id, its `sessions` with the newest first, a `save` that is kept
// up to date, the player's own `checkpoint`, any moves that are `waiting` for a new session, the
// `contest` of a day's puzzle, and what the start page says of it.

import { warn } from "./notice.js";
import { forget, newKey, recall, Shelf } from "./storage.js";

const MAX_GAMES = 100;
export const library = new Shelf("game");
let hasWarned = false;

export const entryOf = (id) => library.all().find(({ sessions }) => sessions.includes(id));

export const newEntry = (game, fields) => ({
  sessions: [],
  ...fields,
  game: game.id,
  key: newKey(),
});

/** False if it will not outlast the page. */
export function store(entry) {
  const isNew = !library.get(entry.key);
  let isKept = library.put(entry);
  if (isKept && !isNew) return true;
  const others = library.all().filter(({ key }) => key !== entry.key);
  const worth = ({ isPlayed, status }) => (isPlayed ? (status === "completed" ? 1 : 2) : 0);
  others.sort((a, b) => worth(b) - worth(a));
  // Lack of space costs no played game its place. Only the length of the list does that.
  for (const [place, other] of others.entries()) {
    if (place >= MAX_GAMES - 1 || !(isKept || other.isPlayed)) library.remove(other);
  }
  isKept ||= library.put(entry);
  if (!isKept && entry.isPlayed && !hasWarned) {
    hasWarned = true;
    warn(
      "This browser cannot keep your games once the page is closed. Use Download.",
      {},
      "lasting",
    );
  }
  return isKept;
}

/** Releases 1.0 and 1.1 kept up to two saves and two sessions for each game. */
export function takeOverOldGames(game) {
  for (const slot of ["save", "puzzle", "current.campaign", "current.puzzle"]) {
    const old = recall(`${game.id}.${slot}`);
    if (!old) continue;
    const fields = old.id
      ? { sessions: [old.id], title: old.title }
      : { save: old, checkpoint: old, title: "Saved game", moves: old.actions?.length };
    const entry = newEntry(game, { ...fields, isPlayed: true });
    if (library.put(entry)) forget(`${game.id}.${slot}`);
  }
}
