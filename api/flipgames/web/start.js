// Starting a session and going to it.

import { newKey, request } from "./api.js";
import { fromTemplate, notify } from "./dom.js";

let apiKey;
let starting = false;

/** `body` is what `POST /sessions` takes. A refusal is shown in `notice`. */
export async function start(game, body, notice, key = newKey()) {
  if (starting) return;
  starting = true;
  document.body.ariaBusy = "true";
  const again = () => start(game, body, notice, key);
  try {
    const session = await request(`${game}/sessions`, { body, key, apiKey });
    location.hash = `${game}/${session.id}`;
  } catch (problem) {
    notify(notice);
    if (problem.code === "unauthorized") askForKey(notice, again);
    else notify(notice, problem.message, problem.passing ? { "Try again": again } : {});
  } finally {
    starting = false;
    document.body.ariaBusy = null;
  }
}

function askForKey(notice, again) {
  notify(notice, apiKey ? "That is not this server's key." : "This server needs its API key.");
  notice.append(fromTemplate("api-key"));
  const form = notice.querySelector("form");
  form.elements.key.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    apiKey = form.elements.key.value;
    again();
  };
}
