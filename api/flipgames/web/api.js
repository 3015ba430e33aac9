// The HTTP API. This and connection.js are all that a front end needs of this one.

const GAMES = new URL("../v1/games/", import.meta.url);
const TIMEOUT_MS = 20_000;

/** A refusal, with the problem's `code`; or no answer at all, with the code `connection_failed`. */
export class Problem extends Error {
  constructor({ code, detail, status }) {
    super(detail);
    this.code = code;
    /** Whether the same request may work later. */
    this.passing = status === undefined || status > 500;
  }
}

export const urlOf = (path) => new URL(path, GAMES);

/** One attempt. Give a POST's every attempt the same `key`, and it is applied at most once. */
export async function request(path, { body, key, apiKey } = {}) {
  const headers = {};
  if (body) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  if (apiKey) headers.Authorization = `Bearer ${apiKey}`;
  let response;
  let answer;
  try {
    response = await fetch(urlOf(path), {
      method: body ? "POST" : "GET",
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = await response.json();
  } catch {
    // A proxy's refusal is not JSON, but its status still says whether to try again.
    const status = response?.ok ? undefined : response?.status;
    const detail = status ? `The server answered ${status}.` : "The server cannot be reached.";
    throw new Problem({ code: "connection_failed", detail, status });
  }
  if (!response.ok) throw new Problem({ ...answer, status: response.status });
  return answer;
}

/** A random UUID. `crypto.randomUUID` is missing on plain HTTP to any host but localhost. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}
