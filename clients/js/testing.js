// A live server for your own tests, in Node. types/testing.d.ts says what each name is for.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { ApiError } from "./client.js";

/** @import * as Api from "./types/testing.js" */

/** @type {typeof Api.liveServer} */
export async function liveServer(...flags) {
  // The caller's own settings must not point a test server at a real store.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("FLIPGAMES_")),
  );
  const child = spawn("flipgames", ["serve", "--port", "0", ...flags], { env });
  const stop = () => child.kill();
  process.on("exit", stop);
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-4000);
  });
  const ended = once(child, "close")
    .catch((error) => {
      log = `${error.message}. Install the Python package, and put its command on the PATH.`;
    })
    .then(() => void process.off("exit", stop));

  const firstLine = once(createInterface({ input: child.stdout }), "line");
  const [url] = /http:\/\/\S+/.exec((await Promise.race([firstLine, ended]))?.[0]) ?? [];
  const close = () => {
    stop();
    return ended;
  };
  if (!url) {
    await close();
    throw new Error(`flipgames did not start: ${log}`);
  }
  const [, apiKey] = /(?:^|\0)--api-key[=\0]([^\0]*)/.exec(flags.join("\0")) ?? [];
  return { url, close, ...testMode(url, { apiKey }) };
}

/** @type {typeof Api.testMode} */
export function testMode(url, { apiKey } = {}) {
  /** @param {string} method @param {string} route @param {object} [body] */
  async function send(method, route, body) {
    const headers = new Headers(apiKey ? { Authorization: `Bearer ${apiKey}` } : {});
    if (body) headers.set("Content-Type", "application/json");
    const path = `${String(url).replace(/\/$/, "")}/test/${route}`;
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    if (response.ok) return;
    const problem = await response.json();
    const detail = problem.code === "not_found" ? "The server needs --test-mode." : problem.detail;
    throw new ApiError(problem.code, detail, { problem, status: response.status });
  }
  return {
    fault: (request) => send("POST", "faults", request),
    clearFaults: () => send("DELETE", "faults"),
    expire: (session) =>
      send("POST", `sessions/${typeof session === "string" ? session : session.id}/expire`),
  };
}
