// The list of games in this browser. No game takes another's place.
//
// A game has a `key`, the `game`'s id, its `sessions` with the newest first, a `save` that is kept
// up to date, the player's own `checkpoint`, the run that a restart or load `replaced`,
// any moves that are `waiting` for a new session, the `contest` of a day's puzzle, and
// what the start page says of it.

import { warn } from "./notice.js";
import { forget, newKey, recall, Shelf } from "./storage.js";

const MAX_UNPLAYED = 20;
export const library = new Shelf("game");
/** The games and drafts that the player has removed lately, each as a `value`. */
export const removed = new Shelf("removed");
let hasWarned = false;

export const entryOf = (id) => library.all().find(({ sessions }) => sessions.includes(id));

export const newEntry = (game, fields) => ({
  sessions: [],
  ...fields,
  game: game.id,
  key: newKey(),
});

/** A game or a draft under a new key, with no part in the original's session or contest. */
export function copyOf({ contest, waiting, replaced, ...original }) {
  return { ...original, sessions: [], key: newKey(), origin: original.key };
}

/** False if it will not outlast the page. */
export function store(entry) {
  const isNew = !library.get(entry.key);
  let isKept = library.put(entry);
  if (isKept && !isNew) return true;
  // Only the player removes a game that has been played.
  const unplayed = library
    .all()
    .filter(({ key, isPlayed, contest }) => key !== entry.key && !isPlayed && !contest);
  for (const other of unplayed.slice(isKept ? MAX_UNPLAYED : 0)) library.remove(other);
  if (!isKept) for (const one of removed.all()) removed.remove(one);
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

/** These moves are played when the game next gets a session. */
export function addWaiting(entry, moves) {
  const known = entry?.waiting ?? [];
  // Two tabs may both report a move.
  const added = moves
    .filter(
      (move) => move.action && !known.some((one) => one.idempotencyKey === move.idempotencyKey),
    )
    .map(({ action, idempotencyKey }) => ({ action, idempotencyKey }));
  if (entry && added.length) store({ ...entry, waiting: [...known, ...added] });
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
