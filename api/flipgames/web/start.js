// Going to another screen, and the requests that may need the server's key.

import { newKey, request } from "./api.js";
import { fromTemplate } from "./dom.js";
import { clearNotice, warn } from "./notice.js";

let apiKey;
let isStarting = false;

export function go(address, state = null) {
  history.pushState(state, "", `#${address}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const startReplay = (game, save) => go(`${game.id}/replay`, { save });

/** `body` is what `POST /sessions` takes. `explain` puts a refusal into words. */
export async function start(game, body, explain, key = newKey()) {
  if (isStarting) return;
  isStarting = true;
  const again = () => start(game, body, explain, key);
  const session = await post(`${game.id}/sessions`, { body, key }, again, explain);
  isStarting = false;
  if (session) go(`${game.id}/${session.id}`);
}

/** The answer; or else nothing, and a notice that leads to `again` where that could help. */
export async function post(path, options, again, explain = (problem) => problem.message) {
  try {
    return await request(path, { ...options, apiKey });
  } catch (problem) {
    // A dialog would cover the notice.
    document.querySelector("dialog[open]")?.close();
    clearNotice();
    if (problem.code === "unauthorized") askForKey(again);
    else warn(explain(problem), problem.passing ? { "Try again": again } : {});
  }
}

function askForKey(again) {
  const form = fromTemplate("api-key").firstElementChild;
  warn(apiKey ? "That is not this server's key." : "This server needs its API key.", {}, form);
  form.elements.key.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    apiKey = form.elements.key.value;
    clearNotice();
    again();
  };
}
