// node hosts.mjs URL: the client under Node's limit on listeners, and with what React Native has.

import assert from "node:assert/strict";
import { randomFillSync } from "node:crypto";
import { getEventListeners } from "node:events";
import { Client } from "../../clients/js/client.js";

const [url] = process.argv.slice(2);
const game = new Client(url).gapFlip;
const session = await game.create();

const many = new AbortController();
const calls = Array.from({ length: 30 }, () => game.get(session, { signal: many.signal }));
const lives = calls.map(() => game.follow(session, { signal: many.signal }));
assert.equal(getEventListeners(many.signal, "abort").length, 1);
many.abort();
for (const { reason } of await Promise.allSettled(calls)) assert.equal(reason.name, "AbortError");
assert(lives.every(({ status }) => status === "closed"));

delete globalThis.crypto;
delete AbortSignal.prototype.throwIfAborted;
delete AbortSignal.prototype.reason;
await assert.rejects(game.create(), /getRandomValues/);
await assert.rejects(game.enter("today"), /getRandomValues/);
const live = game.follow(
  await new Client(url, { getRandomValues: randomFillSync }).gapFlip.create(),
);
assert.equal((await live.act("A h")).outcome, "solved");
await game.delete(live.session);
await assert.rejects(live.act("undo"), { code: "session_not_found" });
await assert.rejects(game.get(session, { signal: many.signal }), { name: "AbortError" });
