// Going to another screen, and starting or resuming a game.

import { explainingSave } from "./files.js";
import { library, newEntry, store } from "./library.js";
import { warn } from "./notice.js";
import { aboutRebuild, sessionAfter, sessionFor } from "./rebuild.js";
import { isSameRun } from "./runs.js";
import { attempt, isLost } from "./server.js";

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
    store(newEntry(game, { ...about, difficulty: request.generate?.difficulty, sessions: [id] }));
    go(`${game.id}/${id}`, { replace });
  }
  return attempt(game, task, explain);
}

export const startAnother = (game, entry) => start(game, game.another(entry));

/** If a game in the list is at that very position, it is the one that goes on. */
export function startSave(game, save, name) {
  const isThere = (one) => one.game === game.id && !one.contest && isSameRun(one.save, save);
  const known = Array.isArray(save.actions) && library.all().find(isThere);
  if (!known || known.save.format_version !== save.format_version)
    return start(game, { save }, { explain: explainingSave(name) });
  library.restore(known);
  return resume(game, known);
}

/** For an entry whose contest has closed. */
export const playOnUnranked = (game, entry) =>
  attempt(game, async (api, options) =>
    go(`${game.id}/${await sessionAfter(entry.sessions[0], entry, api, options)}`),
  );

export function resume(game, entry) {
  async function task(api, options) {
    const before = library.get(entry.key) ?? entry;
    const id = await sessionFor(entry, api, options);
    go(`${game.id}/${id}`);
    if (before.sessions.length && id !== before.sessions[0])
      warn(aboutRebuild(before), {}, "lasting");
  }
  const cause = game.hasSecrets
    ? "its secrets allowed no save"
    : "an older page kept no save of it";
  const explain = (error) =>
    isLost(error) ? `The server has lost this game, and ${cause}.` : explainingSave("This")(error);
  return attempt(game, task, explain);
}
