// A port of Gravity Flip that meets the conformance kit's `core` profile, as a start for your own.
//
//   node examples/port/server.mjs 8001
//   flipgames conform http://127.0.0.1:8001 --game gravity-flip --profile core
//
// It keeps every session for ever and reads a body of any size, so it is not for the internet.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { isLevel, legalActions, play, start, stateOf } from "./rules.mjs";

const SESSIONS = "/v1/games/gravity-flip/sessions";
const campaign = JSON.parse(
  readFileSync(new URL("../../levels/gravity-flip.json", import.meta.url)),
).levels;
const sessions = new Map();

function problem(status, code, detail, pointer) {
  const errors = pointer === undefined ? [] : [{ pointer, detail }];
  const title = code.replaceAll("_", " ");
  return [status, { type: `urn:flipgames:problem:${code}`, status, title, detail, code, errors }];
}

function shown({ id, version, run }) {
  const state = stateOf(run);
  const status_text = `Level ${state.level}, column ${state.column}: ${state.status}.`;
  const legal_actions = legalActions(run);
  return { id, game: "gravity-flip", version, state, legal_actions, status_text };
}

function create(body) {
  const levels = body.levels ?? campaign;
  if (!Array.isArray(levels) || !levels.length || !levels.every(isLevel)) {
    return problem(422, "invalid_level", "Each level needs its obstacles.", "/levels");
  }
  const session = { id: randomBytes(16).toString("base64url"), version: 0, run: start(levels) };
  sessions.set(session.id, session);
  return [201, shown(session), { location: `${SESSIONS}/${session.id}` }];
}

function act(session, body) {
  if (body.action === undefined) return problem(422, "invalid_request", "No action.", "/action");
  const { run, outcome, effect = null } = play(session.run, body.action);
  const changed = run !== session.run;
  Object.assign(session, { run, version: session.version + changed });
  return [200, { outcome, changed, message: `${outcome}.`, effect, session: shown(session) }];
}

function answer({ method, url }, sent) {
  let body;
  try {
    body = Object(JSON.parse(sent || "{}"));
  } catch (error) {
    return problem(400, "malformed_json", error.message);
  }
  if (method === "POST" && url === SESSIONS) return create(body);
  const [, id, rest] = new RegExp(`^${SESSIONS}/([^/]+)(.*)`).exec(url) ?? [];
  const route = {
    "GET ": (session) => [200, shown(session)],
    "POST /actions": (session) => act(session, body),
  }[`${method} ${rest}`];
  if (!route) return problem(404, "not_found", "There is no such route.");
  if (!sessions.has(id)) return problem(404, "session_not_found", "There is no such session.");
  return route(sessions.get(id));
}

createServer(async (request, response) => {
  const [status, body, headers] = answer(request, await text(request).catch(() => ""));
  const type = status < 400 ? "application/json" : "application/problem+json";
  response.writeHead(status, { "content-type": type, "cache-control": "no-store", ...headers });
  response.end(JSON.stringify(body));
}).listen(process.argv[2] ?? 8001, "127.0.0.1");
