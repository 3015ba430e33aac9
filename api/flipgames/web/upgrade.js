// Taking over what earlier releases have stored.

import { drafts } from "./drafts.js";
import { entryOf, library, newEntry } from "./library.js";
import { goesThrough } from "./runs.js";
import { forget, newKey, recall, Shelf } from "./storage.js";

export function upgrade(games) {
  for (const game of games) takeOverSlots(game);
  takeOverRemoved();
}

/** Releases 1.0 and 1.1 kept up to two saves and two sessions for each game. */
function takeOverSlots(game) {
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

/** Release 2.0 moved what was removed to a shelf of its own, so its key may be in use again. */
function takeOverRemoved() {
  const old = new Shelf("removed");
  for (const { value, at } of old.all()) {
    const shelf = value.file ? drafts : library;
    const key = shelf.get(value.key) ? newKey() : value.key;
    const moved = { ...value, key, removedAt: at };
    const listed = !value.file && entryOf(value.sessions[0]);
    // In a full storage, the old form must go first to make room for the new.
    old.delete(value);
    // A game that was opened again is listed anew, without what only the removed one knows.
    if (listed) {
      library.amend(listed, { checkpoint: value.checkpoint, contest: value.contest, ...listed });
      if (goesThrough(listed.save, value.save)) continue;
      Object.assign(moved, { sessions: [], contest: undefined });
    }
    if (shelf.put(moved, value.at)) continue;
    shelf.delete(moved);
    old.put({ key: value.key, value }, at);
  }
}
