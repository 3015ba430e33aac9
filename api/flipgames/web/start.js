// Going to another screen.

import { attempt } from "./server.js";

export function go(address, { state = null, replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", `#${address}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const startReplay = (game, save) => go(`${game.id}/replay`, { state: { save } });

/** `request` is what `POST /sessions` takes. `explain` puts a refusal into words. */
export function start(game, request, explain) {
  const task = async (api, options) => go(`${game.id}/${(await api.create(request, options)).id}`);
  return attempt(game, task, explain);
}
