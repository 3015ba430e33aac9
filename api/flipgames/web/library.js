// The list of games in this browser. No game takes another's place.
//
// A game has a `key`, the `game`'s id, its `sessions` with the newest first, a `save` that is kept
// up to date, the session's `version` that it is of and the `versionBefore` that the one before had
// reached, the player's own `checkpoint`, the run that a restart or load `replaced`, any moves that
// are `waiting` for a new session, the `contest` of a day's puzzle, and what the start page says of
// it. A copy has its `origin`'s key, and a game from a backup has a random word in `restored`. On a
// site with a sign-in, it has the `account` that played it.
//
// A `contest` has the `day`, the entry's `session`, the moves that the server has `counted`, whether
// it `hasResult`, and `isGone` once the player has been told that the server no longer has it.

import { account, hasSignIn } from "./account.js";
import { warn } from "./notice.js";
import { digestOf, newKey, recall, Shelf } from "./storage.js";

const MAX_UNPLAYED = 20;

/** Accounts that share a browser each see their own games, and those that no account has played. */
class Library extends Shelf {
  all() {
    return super.all().filter((one) => !hasSignIn || !one.account || one.account === account);
  }

  put(value, at) {
    return super.put(hasSignIn ? { ...value, account } : value, at);
  }
}

export const library = new Library("game");
let hasWarned = false;

export const entryOf = (id) => library.all().find(({ sessions }) => sessions.includes(id));

export const entryOnDay = (gameId, day) =>
  library
    .all()
    .find(
      ({ game, contest }) => game === gameId && contest && contest.day === day && !contest.isGone,
    );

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
