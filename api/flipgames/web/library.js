// The list of games in this browser. No game takes another's place.
//
// A game has a `key`, the `game`'s id, its `sessions` with the newest first, a `save` that is kept
// up to date, the session's `version` that it is of and the `versionBefore` that the one before had
// reached, the player's own `checkpoint`, the run that a restart or load `replaced`, any moves that
// are `waiting` for a new session, the `contest` of a day's puzzle, and what the start page says of
// it. A copy has its `origin`'s key, and a game from a backup has a random word in `restored`.

import { warn } from "./notice.js";
import { digestOf, newKey, recall, Shelf } from "./storage.js";

const MAX_UNPLAYED = 20;
export const library = new Shelf("game");
let hasWarned = false;

export const entryOf = (id) => library.all().find(({ sessions }) => sessions.includes(id));

/** Two tabs that meet a session at the same moment arrive at one key, and so at one game. */
export const keyOf = digestOf;

export function newEntry(game, { sessions = [], ...fields }) {
  const key = sessions.length && keyOf(sessions[0]);
  return { ...fields, sessions, game: game.id, key: key && !library.get(key) ? key : newKey() };
}

/** A game under a new key, with no part in the original's session or contest. */
export function copyOf({ contest, waiting, replaced, version, restored, removedAt, ...original }) {
  return { ...original, sessions: [], key: newKey(), origin: original.key };
}

/** The moves that the game's save lacks, with those that the client keeps for its session. */
export const waitingIn = (entry) =>
  withWaiting(entry, recall(`waiting.${entry.sessions[0]}`)?.moves ?? []);

/** The save that the game will have once these moves are played. */
export const saveAfter = ({ spell }, save, waiting = []) =>
  save && {
    ...save,
    actions: [...(save.actions ?? []), ...waiting.map(({ action }) => spell(action))],
  };

export const hasMoves = (entry) => entry.isPlayed || waitingIn(entry).length > 0;

/** False if it will not outlast the page. */
export function store(entry) {
  const isNew = !library.get(entry.key);
  let isKept = library.put(entry);
  if (isKept && !isNew) return true;
  // Only the player removes a game that has been played.
  const unplayed = library
    .all()
    .filter((one) => one.key !== entry.key && !hasMoves(one) && !one.contest);
  for (const other of unplayed.slice(isKept ? MAX_UNPLAYED : 0)) library.delete(other);
  isKept ||= library.put(entry);
  if (!isKept && entry.isPlayed && !hasWarned) {
    hasWarned = true;
    warn(
      "This browser cannot keep your games once the page is closed. Use Download, or make room by deleting what you have removed.",
      {},
      "lasting",
    );
  }
  return isKept;
}

/** These moves are played when the game next gets a session. */
export function addWaiting(entry, moves) {
  const waiting = entry && withWaiting(entry, moves);
  if (waiting?.length > (entry?.waiting?.length ?? 0)) store({ ...entry, waiting });
}

function withWaiting({ waiting = [], version }, moves) {
  // A move whose answer was lost is in the save already, if another tab has heard of it.
  let meantFor;
  const unsaved = moves.filter((move) => {
    meantFor = move.version ?? meantFor + 1;
    return !(meantFor < version);
  });
  // Two tabs may both report a move.
  const added = unsaved
    .filter(
      (move) => move.action && !waiting.some((one) => one.idempotencyKey === move.idempotencyKey),
    )
    .map(({ action, idempotencyKey }) => ({ action, idempotencyKey }));
  return [...waiting, ...added];
}
