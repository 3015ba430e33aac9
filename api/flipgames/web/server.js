// The server, through the flipgames client, and the requests that may need its key.

import { ApiError, Client } from "../client.js";
import { checkAccount, hasSignIn, isSignedOut, SIGN_IN } from "./account.js";
import { fromTemplate } from "./dom.js";
import { clearNotice, clearTrouble, warn, whileWaiting } from "./notice.js";

export const ROOT = new URL("..", import.meta.url);
let apiKey;

export const client = (options) =>
  new Client(ROOT, { ...options, fetch: (...request) => whileWaiting(fetch(...request)) });

/** It has no key, since the key would lift what a session forbids. */
export const apiOf = (game) => client({ retries: 2 }).game(game.id);

/** For what nobody is waiting for. */
export const quietApiOf = (game) => new Client(ROOT, { retries: 0 }).game(game.id);

export const keyedApiOf = (game) => client({ apiKey, retries: 1 }).game(game.id);

export const isLost = (error) => error.code === "session_not_found";

const descriptions = new Map();

/** A game's rules and campaign. They are asked for once, or again after a failure. */
export async function describe(game) {
  if (!descriptions.has(game.id)) descriptions.set(game.id, apiOf(game).describe());
  try {
    return await descriptions.get(game.id);
  } catch (error) {
    descriptions.delete(game.id);
    throw error;
  }
}

let latest = new AbortController();
addEventListener("popstate", () => latest.abort());

/**
 * Carry out what a player has asked for. A later request, or leaving the screen, calls it off.
 * `task` gets the game's operations and their options. `explain` puts a refusal into words.
 */
export async function attempt(game, task, explain = (error) => error.message) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  try {
    await checkAccount();
    await task(keyedApiOf(game), { signal });
    if (!signal.aborted) clearTrouble();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ApiError)) throw error;
    report(error, () => attempt(game, task, explain), explain);
  }
}

/** Say why a request failed, unless `explain` gives no text, and offer `again` if that may help. */
export function report(error, again, explain = ({ message }) => message) {
  // A dialog would cover the notice.
  document.querySelector("dialog[open]")?.close();
  clearNotice();
  const mayPass = !error.status || error.status >= 500 || [408, 429].includes(error.status);
  const isTurnedAway = [401, 403].includes(error.status) || error.code === "unexpected_answer";
  if (isSignedOut() && isTurnedAway && !mayPass) askToSignIn();
  else if (error.code === "unauthorized" && !hasSignIn) askForKey(again);
  else {
    const text = explain(error);
    if (text) warn(text, mayPass ? { "Try again": again } : {});
  }
}

export const goToTheSite = () => location.assign("/");

export const TO_THE_SITE = { "Go to the site": goToTheSite };

export const askToSignIn = () => warn(SIGN_IN, TO_THE_SITE, "lasting");

function askForKey(again) {
  const form = fromTemplate("api-key").firstElementChild;
  warn(
    apiKey ? "That is not this server's key." : "This server needs its API key.",
    {},
    "passing",
    form,
  );
  form.elements.key.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    apiKey = form.elements.key.value;
    clearNotice();
    again();
  };
}
