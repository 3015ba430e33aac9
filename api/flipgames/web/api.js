// The HTTP API. This, connection.js and queue.js are all that a front end needs of this one.

import { whileWaiting } from "./notice.js";

const GAMES = new URL("../v1/games/", import.meta.url);
const TIMEOUT_MS = 20_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

/** A refusal, with the problem's fields; or no answer at all, with the code `connection_failed`. */
export class Problem extends Error {
  constructor({ detail, ...fields }) {
    super(detail);
    Object.assign(this, fields);
    /** Whether the same request may work later. */
    this.passing = this.status === undefined || PASSING_STATUSES.includes(this.status);
  }
}

export const urlOf = (path) => new URL(path, GAMES);

/** One attempt. Give a POST's every attempt the same `key`, and it is applied at most once. */
export const request = (path, options = {}) => whileWaiting(send(path, options));

async function send(path, { body, key, apiKey, method = body ? "POST" : "GET" }) {
  const headers = {};
  if (body) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  if (apiKey) headers.Authorization = `Bearer ${apiKey}`;
  let response;
  let answer;
  try {
    response = await fetch(urlOf(path), {
      method,
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    // A proxy's refusal is not JSON, but its status still says whether to try again.
    const status = response?.ok ? undefined : response?.status;
    const detail = status ? `The server answered ${status}.` : "The server cannot be reached.";
    throw new Problem({ code: "connection_failed", detail, status });
  }
  if (response.ok) return answer;
  const retryAfter = Number(response.headers.get("Retry-After")) || 0;
  throw new Problem({ ...answer, status: response.status, retryAfter });
}

const descriptions = new Map();

/** A game's rules and campaign. They are asked for once, or again after a failure. */
export async function describe(game) {
  if (!descriptions.has(game)) descriptions.set(game, request(game.id));
  try {
    return await descriptions.get(game);
  } catch (problem) {
    descriptions.delete(game);
    throw problem;
  }
}

/** A random UUID. `crypto.randomUUID` is missing on plain HTTP to any host but localhost. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}
