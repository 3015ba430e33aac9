// A followed session as a React hook. types/react.d.ts says what each name is for.

"use client";

import { useMemo, useSyncExternalStore } from "react";

/** @import { AnyGame, ApiError, Game, Live, MoveStorage } from "./types/client.js" */
/** @import { UseSession } from "./types/react.js" */

/**
 * @param {Game<AnyGame>} game @param {AnyGame["Session"] | string | null | undefined} session
 * @param {{ storage?: MoveStorage }} [options]
 */
export function useSession(game, session, { storage } = {}) {
  const id = typeof session === "string" ? session : session?.id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a newer Session of one id is heard anyway.
  const store = useMemo(() => storeOf(game, session, storage), [game, id, storage]);
  return useSyncExternalStore(store.subscribe, store.now, store.first);
}

/**
 * Making one opens nothing, since React may throw a render away, and a server never subscribes.
 * @param {Game<AnyGame>} game @param {AnyGame["Session"] | string | null | undefined} given
 * @param {MoveStorage} [storage]
 */
function storeOf(game, given, storage) {
  /** @type {Set<() => void>} */
  const listeners = new Set();
  /** @type {Live<AnyGame> | undefined} */
  let live;
  /** @type {ApiError | null} */
  let failure = null;

  /** @type {UseSession<AnyGame>} */
  const first = {
    session: typeof given === "string" ? null : (given ?? null),
    status: "connecting",
    error: null,
    pending: 0,
    dropped: [],
    act: changer("act"),
    restart: changer("restart"),
    load: changer("load"),
  };
  let now = first;

  function open() {
    if (live || !given) return live;
    live = game.follow(now.session ?? given, { storage });
    live.onChange(refresh);
    return live;
  }

  function refresh() {
    if (!live) return;
    const { session, status, error, pending, dropped } = live;
    if (dropped.length > now.dropped.length) failure = dropped[dropped.length - 1].error;
    now = { ...first, session, status, error: error ?? failure, pending, dropped };
    for (const listener of listeners) listener();
    closeIfUnused();
  }

  /** A move that was made just before unmounting is still sent. */
  function closeIfUnused() {
    if (listeners.size || live?.pending) return;
    const unused = live;
    live = undefined;
    unused?.close();
  }

  /** @param {"act" | "restart" | "load"} name @returns {(...values: any[]) => Promise<any>} */
  function changer(name) {
    return (value, options) => {
      failure = null;
      /** @type {Record<typeof name, (...values: any[]) => Promise<any>> | undefined} */
      const changes = open();
      const result =
        changes?.[name](value, options) ?? Promise.reject(new Error("There is no session."));
      // The failure is shown in `error`, so a caller that ignores the promise leaves none unhandled.
      result.catch((error) => {
        failure = error;
        refresh();
      });
      return result;
    };
  }

  /** @param {() => void} listener */
  function subscribe(listener) {
    listeners.add(listener);
    open();
    return () => {
      listeners.delete(listener);
      closeIfUnused();
    };
  }

  return { subscribe, now: () => now, first: () => first };
}
