// Making a new session from the browser's save, for a game whose session has ended.

import { addWaiting, library, store } from "./library.js";
import { isLost } from "./server.js";
import { moveStorage, uuidOf } from "./storage.js";

// Addresses in the browser's history may still hold this many of a game's earlier sessions.
const MAX_SESSIONS = 8;

export const CLOSED = "That day's contest has closed.";

export const aboutRebuild = ({ isShared, contest }) =>
  [
    "The server had lost this game, so it was rebuilt from this browser's copy.",
    isShared && "Its watch-only link has ended. Share makes a new one.",
    contest && "Moves from now on do not count in the standings.",
  ]
    .filter(Boolean)
    .join(" ");

/** The id of a game's session. If the server has lost it, a new one is made from the save. */
export async function sessionFor(entry, api, options) {
  const { sessions, save } = library.get(entry.key) ?? entry;
  try {
    if (sessions.length) return (await api.get(sessions[0], options)).id;
  } catch (error) {
    if (!isLost(error) || !save) throw error;
  }
  if (sessions.length) await takeOverMoves(sessions[0], entry, api, options);
  return sessionAfter(sessions[0], entry, api, options);
}

/** A page may have been closed with moves still waiting for a session that is now lost. */
async function takeOverMoves(lost, { key }, api, options) {
  const live = api.follow(lost, { ...options, storage: moveStorage });
  await keepDropped(live, key);
  live.close();
}

/** Once a live session has no move left to try, those that it dropped wait in the game's entry. */
export async function keepDropped(live, key) {
  await live.queue(() => {}).catch(() => {});
  addWaiting(library.get(key), live.dropped);
}

/** The id of the session that takes the place of the one that has `ended`. */
export async function sessionAfter(ended, entry, api, options) {
  const latest = () => library.get(entry.key) ?? entry;
  const { sessions, save, waiting = [], restored = "" } = latest();
  if (sessions[0] !== ended) return sessions[0]; // Another tab has made it.
  const id =
    (await sharedStart(ended && restored + ended, save, api, options)) ??
    (await api.create({ save }, options)).id;
  if (latest().sessions[0] !== ended) return latest().sessions[0];
  // The tab that made these moves may send them too. With the same versions, they are played once.
  let expectedVersion = 0;
  for (const { action, idempotencyKey } of waiting) {
    const { session } = await api.act(id, action, { ...options, idempotencyKey, expectedVersion });
    expectedVersion = session.version;
  }
  // Another tab may have done the same meanwhile, and then both play in its session.
  if (latest().sessions[0] !== ended) return latest().sessions[0];
  store({
    ...latest(),
    waiting: [],
    version: undefined,
    versionBefore: latest().version,
    isShared: false,
    sessions: [id, ...sessions].slice(0, MAX_SESSIONS),
  });
  return id;
}

/**
 * Tabs that rebuild at the same moment have the same `secret`, and so get the same session. One that
 * has been played in since is of no use.
 */
async function sharedStart(secret, save, api, options) {
  if (!secret) return undefined;
  const idempotencyKey = uuidOf(new TextEncoder().encode(secret.padEnd(16)).slice(0, 16));
  try {
    const made = await api.create({ save }, { ...options, idempotencyKey });
    return (await api.get(made, options)).version ? undefined : made.id;
  } catch (error) {
    if (error.code !== "idempotency_key_reused") throw error;
  }
}
