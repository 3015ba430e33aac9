// Going to another screen, and starting or resuming a game.

import { explainingSave } from "./files.js";
import { library, newEntry, store } from "./library.js";
import { attempt, isLost } from "./server.js";

// Addresses in the browser's history may still hold this many of a game's earlier sessions.
const MAX_SESSIONS = 8;

export function go(address, { state = null, replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", `#${address}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The save is tried first, so that a damaged one does not lead to an empty screen. */
export function startReplay(game, save, name = "That") {
  async function task(api, options) {
    await api.replay({ save }, options);
    go(`${game.id}/replay`, { state: { save } });
  }
  return attempt(game, task, explainingSave(name));
}

/** `request` is what `POST /sessions` takes, and `about` is kept with the game in the list. */
export function start(game, request, { explain, about, replace } = {}) {
  async function task(api, options) {
    const { id } = await api.create(request, options);
    store(newEntry(game, { ...about, sessions: [id] }));
    go(`${game.id}/${id}`, { replace });
  }
  return attempt(game, task, explain);
}

export const startSave = (game, save, name) =>
  start(game, { save }, { explain: explainingSave(name) });

export function resume(game, entry) {
  const task = async (api, options) => go(`${game.id}/${await sessionFor(entry, api, options)}`);
  const explain = (error) =>
    isLost(error)
      ? "The server has lost this game, and an older page kept no save of it."
      : explainingSave("This")(error);
  return attempt(game, task, explain);
}

/** The id of a game's session. If the server has lost it, a new one is made from the save. */
export async function sessionFor(entry, api, options) {
  const { sessions, save } = library.get(entry.key) ?? entry;
  try {
    if (sessions.length) return (await api.get(sessions[0], options)).id;
  } catch (error) {
    if (!isLost(error) || !save) throw error;
  }
  return newSessionFor(entry, api, options);
}

export async function newSessionFor(entry, api, options) {
  const latest = () => library.get(entry.key) ?? entry;
  const { sessions, save, waiting = [] } = latest();
  const { id } = await api.create({ save }, options);
  for (const { action, idempotencyKey } of waiting) {
    await api.act(id, action, { ...options, idempotencyKey });
  }
  // Another tab may have done the same meanwhile, and then both play in its session.
  if (latest().sessions[0] !== sessions[0]) return latest().sessions[0];
  store({ ...latest(), waiting: [], sessions: [id, ...sessions].slice(0, MAX_SESSIONS) });
  return id;
}
