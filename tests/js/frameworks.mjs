// React and Svelte take a live session as it is, and flipgames/testing starts its server.

import assert from "node:assert/strict";
import { createElement, useSyncExternalStore } from "react";
import { act, create } from "react-test-renderer";
import { derived, get } from "svelte/store";
import { Client } from "../../clients/js/client.js";
import { liveServer } from "../../clients/js/testing.js";

const server = await liveServer("--test-mode", "--api-key", "a-key-for-this-test");
const game = new Client(server.url, { apiKey: "a-key-for-this-test " }).gapFlip;
const live = await game.connect(await game.create());

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
const Status = () => useSyncExternalStore(live.subscribe, live.getSnapshot).state.status;
const tree = await act(() => create(createElement(Status)));
const version = derived(live, (session) => session.version);
assert.deepEqual([tree.toJSON(), get(version)], ["playing", 0]);
await server.fault({ fault: "drop_reply", operation: "gap_flip_act" });
await act(() => live.act("A h"));
assert.deepEqual([tree.toJSON(), get(version)], ["solved", 1]);

await server.fault({ fault: "internal_error" });
await server.clearFaults();
await server.expire(live.session);
await assert.rejects(game.get(live.session), { code: "session_not_found" });
live.close();
await server.close();
await assert.rejects(fetch(server.url));
await assert.rejects(liveServer("--no-such-flag"), /unrecognized arguments/);
