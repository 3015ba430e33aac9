// React, Vue and Svelte take the client as it is, and flipgames/testing starts its server.
// It runs in a folder where the packed client is installed beside them.

import assert from "node:assert/strict";
import { Client } from "flipgames";
import { useSession } from "flipgames/react";
import { liveServer } from "flipgames/testing";
import { createPinia, defineStore } from "pinia";
import { createElement, StrictMode, useEffect, useSyncExternalStore } from "react";
import { renderToString } from "react-dom/server";
import { act, create } from "react-test-renderer";
import { derived, get } from "svelte/store";
import { reactive, ref } from "vue";

const apiKey = "a-key-for-this-test";
const server = await liveServer("--test-mode", "--api-key", apiKey);
const client = new Client(server.url, { apiKey: `${apiKey} ` });
const game = client.gapFlip;
const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
globalThis.IS_REACT_ACT_ENVIRONMENT = true;

async function until(isSo) {
  for (let tries = 0; !(await isSo()); tries++) {
    assert(tries < 3000, `It never happened: ${isSo}`);
    await act(pause);
  }
}

async function streams() {
  const headers = { Authorization: `Bearer ${apiKey}` };
  const metrics = await (await fetch(`${server.url}/metrics`, { headers })).text();
  return Number(/^flipgames_\w*streams (\S+)/m.exec(metrics)[1]);
}

const seen = [];

function Game({ session }) {
  seen.push(useSession(client.game("gap-flip"), session));
  return seen.at(-1).session?.state.status ?? "nothing";
}

function Child({ restart }) {
  useEffect(() => void restart(), [restart]);
}

const Parent = ({ session }) => createElement(Child, useSession(game, session));
const Status = ({ live }) => useSyncExternalStore(live.subscribe, live.getSnapshot).state.status;

async function theHook() {
  const [first, second] = [await game.create(), await game.create()];
  const page = (session) => createElement(StrictMode, null, createElement(Game, { session }));
  const now = () => seen.at(-1);
  assert.deepEqual(
    [first, first.id, null].map(page).map((one) => renderToString(one)),
    ["playing", "nothing", "nothing"],
  );
  assert.equal(await streams(), 0);

  const tree = await act(() => create(page(first)));
  await until(() => now().status === "connected");
  await server.fault({ fault: "drop_reply", operation: "gap_flip_act" });
  await act(async () => void now().act("A h"));
  await until(() => !now().pending);
  assert(seen.some(({ status, pending, error }) => status === "retrying" && pending && error));
  assert.deepEqual([tree.toJSON(), now().session.version, now().error], ["solved", 1, null]);

  await server.fault({ fault: "internal_error", operation: "gap_flip_restart" });
  await act(async () => void now().restart());
  await until(() => now().error?.code === "internal_error");
  await act(() => now().restart());
  assert.equal(now().error, null);

  seen.length = 0;
  await act(() => tree.update(page(second.id)));
  await until(async () => now().session && (await streams()) === 1);
  assert(seen.every(({ session }) => !session || session.id === second.id));
  await act(async () => {
    now().act("A h");
    tree.unmount();
  });
  await until(async () => (await game.get(second)).version === 1 && !(await streams()));
}

async function aChildThatMovesBeforeItsParentSubscribes() {
  const session = await game.create();
  const tree = await act(() => create(createElement(Parent, { session })));
  await until(async () => (await game.get(session)).version === 1);
  await act(() => tree.unmount());
  await until(async () => !(await streams()));
}

async function thePlainStore() {
  const live = await game.connect(await game.create());
  const tree = await act(() => create(createElement(Status, { live })));
  const version = derived(live, (session) => session.version);
  assert.deepEqual([tree.toJSON(), get(version)], ["playing", 0]);
  await act(() => live.act("A h"));
  assert.deepEqual([tree.toJSON(), get(version)], ["solved", 1]);
  await act(async () => live.close());
}

async function behindVuesProxies() {
  const pinia = defineStore("game", { state: () => ({ client }) })(createPinia());
  for (const proxy of [ref(client).value, pinia.client]) {
    assert.equal((await proxy.games()).length, 2);
    const proxied = reactive(proxy.game("gap-flip"));
    const live = reactive(proxied.follow(reactive(await proxied.create())));
    await live.act(live.session.legal_actions[0]);
    assert.equal(live.session.version, 1);
    live.close();
  }
}

await theHook();
await aChildThatMovesBeforeItsParentSubscribes();
await thePlainStore();
await behindVuesProxies();

const session = await game.create();
await reactive(server).fault({ fault: "internal_error" });
await server.clearFaults();
await server.expire(session);
await assert.rejects(game.get(session), { code: "session_not_found" });
await server.close();
await assert.rejects(fetch(server.url));
await assert.rejects(liveServer("--no-such-flag"), /unrecognized arguments/);
