// The flipgames client. It is one file, so that a server can hand it out as /client.js.
// types/client.d.ts says what each name is for.

/** @import * as Api from "./types/client.js" */
/** @typedef {Api.AnyGame["Session"]} Session */
/**
 * @typedef {object} Call
 * @property {string} [method]
 * @property {object} [body]
 * @property {"key" | "secret key" | "never"} [repeat] Without it, sending twice is harmless.
 * @property {string} [idempotencyKey]
 * @property {"text" | "blob"} [as]
 * @property {AbortSignal} [signal]
 * @property {(error: ApiError, pause: number) => Promise<void>} [persist] Retry without a limit.
 */
/** @typedef {Api.Move<Api.AnyGame> & { version?: number, after?: string }} Move */

const UNAPPLIED = [408, 429];
const UNAVAILABLE = [502, 503, 504];
const MAX_RETRY_AFTER_MS = 60_000;
// A stream has a heartbeat every 15 seconds, so one that has missed two is dead.
const SILENCE_MS = 35_000;
// A browser has only six connections to a server, and moves need some of them.
const MAX_EVENT_STREAMS = 4;

/** @implements {Api.ApiError} */
export class ApiError extends Error {
  name = "ApiError";

  /** @param {Api.ErrorCode} code @param {string} detail @param {Partial<Api.ApiError>} [more] */
  constructor(code, detail, { problem = null, status = null, cause } = {}) {
    super(detail, cause ? { cause } : {});
    this.code = code;
    this.problem = problem;
    this.status = status;
  }
}

/** @implements {Api.Client} */
export class Client {
  /** @param {string | URL} [url] @param {Api.ClientOptions} [options] */
  constructor(url = "http://127.0.0.1:8000", options = {}) {
    // These are closures, since a proxy such as Vue's cannot reach private fields.
    const http = new Http(url, options);
    const games = new Map();
    /** @param {string} id @returns {Api.Game<any>} */
    this.game = (id) => {
      if (!games.has(id)) games.set(id, gameAt(http, `v1/games/${segment(id)}`));
      return games.get(id);
    };
    /** @param {Api.Options} [options] */
    this.games = async (options) => (await http.send("v1/games", options)).games;
    /** @param {string} player @param {Api.Options} [options] */
    this.erasePlayer = async (player, options) =>
      http.send(`v1/players/${segment(player)}`, { ...options, method: "DELETE" });
    this.gravityFlip = this.game("gravity-flip");
    this.gapFlip = this.game("gap-flip");
  }
}

class Http {
  /** @param {string | URL} url @param {Api.ClientOptions} options */
  constructor(url, options) {
    const { apiKey, headers, credentials, timeout = 30_000, retries = 5 } = options;
    const { fetch: ownFetch, getRandomValues } = options;
    this.base = new URL(url, globalThis.location?.href).href.replace(/\/*([?#].*)?$/, "/");
    if (!/^https?:/.test(this.base)) throw new TypeError(`${url} is not an http URL.`);
    this.headers = new Headers(headers);
    if (apiKey) this.headers.set("Authorization", `Bearer ${apiKey.trim()}`);
    this.eventStreams = 0;
    this.ownSocket = options.WebSocket;
    this.timeout = timeout;
    this.retries = retries;
    this.getRandomValues = getRandomValues;
    /** @type {typeof fetch} */
    this.fetch = (to, init) =>
      (ownFetch ?? fetch)(to, credentials ? { ...init, credentials } : init);
  }

  /** A random UUID. Whoever guesses a create's key gets its session. */
  newKey(isSecret = false) {
    const bytes = new Uint8Array(16).map(() => Math.random() * 256);
    const random = this.getRandomValues ?? globalThis.crypto?.getRandomValues?.bind(crypto);
    if (random) random(bytes);
    else if (isSecret) throw new TypeError("There is no crypto. Give the Client getRandomValues.");
    const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
  }

  /** @param {string} path @param {Call} [call] @returns {Promise<any>} */
  async send(path, call = {}) {
    const { body, method = body ? "POST" : "GET", repeat, as, signal, persist } = call;
    const headers = new Headers(this.headers);
    if (body) headers.set("Content-Type", "application/json");
    if (repeat?.endsWith("key")) {
      headers.set("Idempotency-Key", call.idempotencyKey ?? this.newKey(repeat !== "key"));
    }
    const request = { method, headers, body: body && JSON.stringify(body) };
    for (let failures = 0; ; failures++) {
      const { answer, error, wait = 0 } = await this.#attempt(path, request, as, signal);
      if (!error) return answer;
      const { status, code } = error;
      // An earlier attempt may have deleted it, and only the answer was lost.
      if (failures && method === "DELETE" && status === 404) return;
      const isPassing =
        UNAPPLIED.includes(status ?? 0) ||
        (repeat === "never" ? code === "server_busy" : !status || UNAVAILABLE.includes(status));
      const mayRetry = persist || failures < this.retries;
      if (!isPassing || !mayRetry || wait > MAX_RETRY_AFTER_MS) throw error;
      const pause = Math.max(wait, backoff(failures));
      await (persist ? persist(error, pause) : sleep(pause, signal));
    }
  }

  /**
   * @param {string} path @param {RequestInit} request @param {Call["as"]} as
   * @param {AbortSignal} [signal]
   */
  async #attempt(path, request, as, signal) {
    const limit = deadline(this.timeout, signal);
    let response;
    let text;
    try {
      response = await this.fetch(this.base + path, { ...request, signal: limit.signal });
      if (response.ok && as) return { answer: await response[as]() };
      text = await response.text();
    } catch (cause) {
      stopIfAborted(signal);
      const what = limit.signal.aborted ? "did not answer in time" : "cannot be reached";
      return { error: new ApiError("connection_failed", `The server ${what}.`, { cause }) };
    } finally {
      limit.end();
    }
    const { ok, status, headers } = response;
    const json = parse(text);
    if (ok && (json || status === 204)) return { answer: json };
    const after = headers.get("Retry-After") ?? "";
    const wait = Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
    const error =
      json?.code && json.detail
        ? new ApiError(json.code, json.detail, { problem: json, status })
        : new ApiError("unexpected_answer", `The server answered ${status}.`, { status });
    return { error, wait };
  }

  /**
   * Hands over each Session of one stream, until it ends for whatever reason.
   * @param {string} path @param {(session: Session) => void} hear @param {AbortSignal} signal
   */
  async listen(path, hear, signal) {
    const limit = deadline(SILENCE_MS, signal);
    /** @param {Session | undefined} session */
    const onMessage = (session) => {
      limit.renew();
      if (session) hear(session);
    };
    // Node 20 has no WebSocket, and no WebSocket can send the header that a sign-in may need.
    const opened = await this.#socket(path, onMessage, limit.signal).catch(() => {});
    const hasRoom = this.eventStreams < MAX_EVENT_STREAMS || !globalThis.document;
    if (!opened && hasRoom && !limit.signal.aborted) {
      this.eventStreams++;
      await this.#events(path, onMessage, limit.signal).catch(() => {});
      this.eventStreams--;
    }
    limit.end();
  }

  /** @param {string} path @param {(session?: Session) => void} hear @param {AbortSignal} signal */
  async #socket(path, hear, signal) {
    const Socket = this.ownSocket === undefined ? globalThis.WebSocket : this.ownSocket;
    if (!Socket) return false;
    const socket = new Socket(`${this.base}${path}/ws`.replace("http", "ws"));
    socket.onmessage = ({ data }) => signal.aborted || hear(parse(data)?.session);
    let opened = false;
    socket.onopen = () => {
      opened = true;
    };
    await new Promise((resolve) => {
      socket.onclose = socket.onerror = resolve;
      onAbort(signal, () => resolve(null));
    });
    socket.close();
    return opened;
  }

  /** @param {string} path @param {(session?: Session) => void} hear @param {AbortSignal} signal */
  async #events(path, hear, signal) {
    const url = `${this.base}${path}/events`;
    const { body } = await this.fetch(url, { headers: this.headers, signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const data = line.startsWith("data:") && parse(line.slice(5));
        hear(data?.state ? data : undefined);
      }
    }
  }
}

/** @param {Http} http @param {string} root @returns {Api.Game<Api.AnyGame>} */
function gameAt(http, root) {
  /** @param {Api.Id} session */
  const pathOf = (session) => {
    const id = segment(idOf(session));
    return `${root}/${id.length === 40 ? "shared" : "sessions"}/${id}`;
  };
  /** @param {Api.Id} contest */
  const contestPath = (contest) => `${root}/contests/${segment(idOf(contest))}`;
  /** @param {Api.Id} contest @param {string} entryId */
  const entryPath = (contest, entryId) => `${contestPath(contest)}/entries/${segment(entryId)}`;
  /** @param {Api.Id} session @param {string} route @param {Call} [call] */
  const at = async (session, route, call) => http.send(pathOf(session) + route, call);
  /** @param {string} route @param {object} body @param {Call} [call] */
  const post = (route, body, call) => http.send(root + route, { ...call, body });
  /**
   * @param {Api.Id} session @param {string} route @param {object} fields
   * @param {Api.ChangeOptions} [options]
   */
  const change = (session, route, fields, { expectedVersion: expected_version, ...rest } = {}) =>
    at(session, route, { ...rest, body: { ...fields, expected_version }, repeat: "key" });
  /** @param {string} path @param {object} body @param {Call} [call] */
  const make = (path, body, call) => http.send(path, { ...call, body, repeat: "secret key" });

  /** @param {string} path @param {Api.PageOptions} [options] */
  const page = (path, { cursor, limit = 50, signal } = {}) =>
    http.send(`${path}?limit=${limit}&cursor=${cursor ? segment(cursor) : ""}`, { signal });

  /** @type {Api.Game<Api.AnyGame>} */
  const game = {
    describe: (options) => http.send(root, options),
    create: (request = {}, options) => make(`${root}/sessions`, request, options),
    get: (session, options) => at(session, "", options),
    fork: async (session, options) => make(`${pathOf(session)}/fork`, {}, options),
    delete: (session, options) => at(session, "", { ...options, method: "DELETE" }),
    act: (session, action, options) => change(session, "/actions", { action }, options),
    batch: (session, actions, options) => change(session, "/batch", { actions }, options),
    restart: (session, options) => change(session, "/restart", {}, options),
    load: (session, save, options) => change(session, "/load", { save }, options),
    preview: (session, action, options) =>
      at(session, "/preview", { ...options, body: { action } }),
    steps: async (steps, options) =>
      (await post("/steps", { steps }, { ...options, repeat: "never" })).results,
    save: (session, options) => at(session, "/save", options),
    board: (session, { format = "text", signal } = {}) =>
      at(session, `/board?format=${segment(format)}`, { signal, as: "text" }),
    boardPng: (session, options) => at(session, "/board.png", { ...options, as: "blob" }),
    hint: (session, options) => at(session, "/hint", options),
    progress: (session, options) => at(session, "/progress", options),
    record: (session, options) => at(session, "/record", options),
    records: async (sessions, options) =>
      (await post("/records", { session_ids: sessions.map(idOf) }, options)).records,
    permissions: async (session, options) => (await at(session, "/permissions", options)).allowed,
    frames: (session, { firstFrame = 0, distances = false, signal } = {}) =>
      at(session, `/replay?first_frame=${firstFrame}&distances=${distances}`, { signal }),
    share: async (session, options) =>
      (await at(session, "/share", { ...options, body: {} })).share_id,
    revokeShare: (session, options) => at(session, "/share", { ...options, method: "DELETE" }),
    createScorecard: (request, options) => make(`${root}/scorecards`, request, options),
    scorecard: async (card, options) =>
      http.send(`${root}/scorecards/${segment(idOf(card))}`, options),
    createContest: (request, options) => make(`${root}/contests`, request, options),
    contests: (options) => page(`${root}/contests`, options),
    contest: async (contest, options) => page(contestPath(contest), options),
    putContest: async (contest, body, options) =>
      http.send(contestPath(contest), { ...options, body, method: "PUT" }),
    closeContest: async (contest, closes_at = "now", options) =>
      http.send(contestPath(contest), { ...options, body: { closes_at }, method: "PATCH" }),
    deleteContest: async (contest, options) =>
      http.send(contestPath(contest), { ...options, method: "DELETE" }),
    entries: async (player, options) => page(`${root}/players/${segment(player)}/entries`, options),
    entryRecord: async (contest, entryId, options) =>
      http.send(entryPath(contest, entryId), options),
    renameEntry: async (contest, entryId, body, options) =>
      http.send(entryPath(contest, entryId), { ...options, body, method: "PATCH" }),
    enter: async (contest, body = {}, options) =>
      make(`${contestPath(contest)}/entries`, body, options),
    standing: (session, options) => at(session, "/standing", options),
    entryReplay: async (contest, entryId, { firstFrame = 0, signal } = {}) =>
      http.send(`${entryPath(contest, entryId)}/replay?first_frame=${firstFrame}`, { signal }),
    removeEntry: async (contest, entryId, options) =>
      http.send(entryPath(contest, entryId), { ...options, method: "DELETE" }),
    replay: (request, options) => post("/replay", request, options),
    checkLevels: async (levels, { analysis, signal } = {}) =>
      (await post("/levels/check", { levels, analysis }, { signal })).levels,
    follow: (session, options = {}) =>
      follow(http, pathOf(session), typeof session === "string" ? null : session, options),
    connect: async (session, options) => game.follow(await game.get(session, options), options),
    async *watch(session, options) {
      const live = await game.connect(session, options);
      let wake = () => {};
      let seen;
      live.subscribe(() => wake());
      try {
        while (live.session !== seen || !["gone", "closed"].includes(live.status)) {
          if (live.session && live.session !== seen) {
            seen = live.session;
            yield seen;
          } else {
            await new Promise((resolve) => {
              wake = () => resolve(null);
            });
          }
        }
        stopIfAborted(options?.signal);
      } finally {
        live.close();
      }
    },
  };
  return game;
}

/**
 * @param {Http} http @param {string} path @param {Session | null} session
 * @param {Api.FollowOptions} options @returns {Api.Live<Api.AnyGame>}
 */
function follow(http, path, session, { signal: outerSignal, storage }) {
  const life = new AbortController();
  const { signal } = life;
  /** @type {Set<() => void>} */
  const listeners = new Set();
  /** @type {Api.LiveStatus} */
  let status = "connecting";
  /** @type {ApiError | null} */
  let error = null;
  let impatience = new AbortController();
  let pending = 0;
  /** @type {Api.Live<Api.AnyGame>["dropped"]} */
  let dropped = [];
  /** @type {string | undefined} */
  let lastKey;
  const edit = editorOf(storage, `flipgames.waiting.${path.split("/").pop()}`);
  /** @type {number | undefined} The version that the player saw, or has brought about since. */
  let version;

  /** @param {Api.LiveStatus} now @param {ApiError | null} cause */
  function update(now, cause, next = session) {
    if (signal.aborted) return;
    const isNews = now !== status || next !== session || cause?.code !== error?.code;
    [status, error, session] = [now, cause, next];
    if (now === "gone" || now === "closed") life.abort(cause ?? outerSignal?.reason);
    if (isNews) announce();
  }

  /** @param {number} step */
  function count(step) {
    pending += step;
    announce();
  }

  function stopIfOver() {
    if (status === "gone") throw error;
    stopIfAborted(signal);
  }

  function announce() {
    for (const listener of [...listeners]) {
      try {
        listener();
      } catch (thrown) {
        // A listener's fault must be seen, but must not pass for a failed move.
        queueMicrotask(() => {
          throw thrown;
        });
      }
    }
  }

  /** An answer and the stream race each other, and the version says which is newer.
   * @param {Session} heard */
  const hear = (heard) =>
    update("connected", null, !session || heard.version > session.version ? heard : session);

  /** @param {number} milliseconds */
  async function pause(milliseconds) {
    await sleep(milliseconds, impatience.signal).catch(() => {});
    stopIfOver();
  }

  /** @param {string} route @param {Call} call */
  async function send(route, call) {
    /** @type {Call["persist"]} */
    const persist = (cause, milliseconds) => {
      update("retrying", cause);
      return pause(milliseconds);
    };
    try {
      return await http.send(path + route, { ...call, signal, persist });
    } catch (cause) {
      if (cause instanceof ApiError && cause.code === "session_not_found") update("gone", cause);
      stopIfOver();
      throw cause;
    }
  }

  // A read that no news overtook is the truth, even at a lower version: a backup was restored.
  async function read() {
    const known = session;
    const found = await send("", {});
    if (known === session && differ(found, known)) update("connected", null, found);
    else hear(found);
  }

  // However a stream ends, a plain read finds out why.
  async function keepListening() {
    for (let failures = 0; ; failures++) {
      if (!session || failures) await read().catch((cause) => update("retrying", cause));
      stopIfOver();
      /** @param {Session} heard */
      const onSession = (heard) => {
        failures = 0;
        const isOld = session && heard.version <= session.version;
        if (isOld && !pending && differ(heard, session)) read().catch(() => {});
        hear(heard);
      };
      await http.listen(path, onSession, signal);
      await pause(backoff(failures));
    }
  }

  /** A move is kept with the version that it is meant for, or else with the move before it.
   * @param {Move} move */
  const keep = (move, seen = session?.version) =>
    edit((moves) => {
      const isBehind = moves.some((one) => one.idempotencyKey === lastKey);
      const kept = isBehind ? { ...move, after: lastKey } : { ...move, version: seen };
      lastKey = move.idempotencyKey;
      return [...moves, kept];
    });

  /** A failed move takes those behind it along, or another tab would play them without it.
   * @param {Move} move @param {number} [next] The version that it led to, unless it failed. */
  const forget = ({ idempotencyKey: key }, next) =>
    edit((moves) => {
      /** @type {Set<string | undefined>} */
      const over = new Set([key]);
      for (const one of moves)
        if (next === undefined && over.has(one.after)) over.add(one.idempotencyKey);
      return moves
        .filter((one) => !over.has(one.idempotencyKey))
        .map((one) => (one.after === key ? { ...one, version: next } : one));
    });

  /** Any tab sends a kept move with the same key and body, so the server plays it once.
   * @param {Move} move @param {number} [expected] */
  async function play(move, expected) {
    const { type, action, save, idempotencyKey } = move;
    const kept = { ...move, version: expected };
    await edit((all) => {
      const at = all.findIndex((one) => one.idempotencyKey === idempotencyKey);
      return at < 0 ? [...all, kept] : all.map((one, index) => (index === at ? kept : one));
    });
    try {
      const body = { action, save, expected_version: expected };
      const route = type === "action" ? "/actions" : `/${type}`;
      const result = await send(route, { body, repeat: "key", idempotencyKey });
      await forget(move, result.session.version);
      hear(result.session);
      return result;
    } catch (cause) {
      if (status !== "closed") await forget(move);
      if (cause instanceof ApiError && cause.code === "version_conflict") await read();
      else if (cause instanceof ApiError && cause.problem) update("connected", null);
      throw cause;
    }
  }

  async function ready() {
    stopIfOver();
    if (!session) await read();
    version ??= session?.version;
  }

  /** Plays what an earlier page has left. */
  async function resume() {
    const moves = await edit((all) => {
      lastKey = all.at(-1)?.idempotencyKey;
      return all;
    });
    if (moves.length) count(moves.length);
    const results = new Map();
    for (const move of moves) {
      const result = Promise.all([results.get(move.after), ready()]).then(([before]) =>
        play(move, move.version ?? before?.session.version ?? version),
      );
      results.set(move.idempotencyKey, result);
      try {
        const played = await result;
        version = Math.max(version ?? 0, played.session.version);
      } catch (cause) {
        if (status !== "closed" && cause instanceof ApiError) {
          dropped = [...dropped, { ...move, error: cause }];
          await forget(move);
        }
      }
      count(-1);
    }
  }
  const resumed = resume();
  /** @type {Promise<unknown>} */
  let lastTask = resumed;

  /** @param {(move: Move) => Promise<any>} change @returns {Api.Turn<Api.AnyGame>} */
  function turnOf(change) {
    /** @param {Omit<Move, "idempotencyKey">} move @param {any} options */
    const keyed = (move, { idempotencyKey = http.newKey() }) => change({ ...move, idempotencyKey });
    return {
      act: (action, options = {}) => keyed({ type: "action", action }, options),
      restart: (options = {}) => keyed({ type: "restart" }, options),
      load: (save, options = {}) => keyed({ type: "load", save }, options),
    };
  }

  /** @param {Move} move */
  async function playNext(move) {
    const result = await play(move, version);
    version = result.session.version;
    return result;
  }

  /** @type {Api.Live<Api.AnyGame>} */
  const live = {
    get session() {
      return session;
    },
    get status() {
      return status;
    },
    get error() {
      return error;
    },
    get pending() {
      return pending;
    },
    get dropped() {
      return dropped;
    },
    getSnapshot: () => session,
    subscribe(listener) {
      const stop = live.onChange(() => session && listener(session));
      if (session) listener(session);
      return stop;
    },
    onChange(listener) {
      const own = () => listener();
      listeners.add(own);
      return () => void listeners.delete(own);
    },
    queue(task) {
      const seen = session?.version;
      if (!pending) [lastTask, version] = [resumed, seen];
      // After a failure, the tasks behind it were meant for a position that never came.
      const done = lastTask.then(ready).then(() => {
        version = Math.max(version ?? 0, seen ?? 0);
        return task(turnOf(playNext));
      });
      lastTask = done;
      count(1);
      return done.finally(() => count(-1));
    },
    ...turnOf(async (move) => {
      const done = live.queue(() => playNext(move));
      if (!signal.aborted) keep(move);
      return done.catch(async (cause) => {
        if (status !== "closed") await forget(move);
        throw cause;
      });
    }),
    retry() {
      impatience.abort();
      if (!signal.aborted) impatience = new AbortController();
    },
    close: () => update("closed", null),
  };
  onAbort(signal, live.retry);
  onAbort(signal, onAbort(outerSignal, live.close));
  keepListening().catch(() => {});
  return live;
}

/** @type {Promise<unknown>} Storage may be asynchronous, so edits take turns. */
let lastEdit = Promise.resolve();

/** If the storage is full, blocked or damaged, moves are still played.
 * @param {Api.FollowOptions["storage"]} storage @param {string} name */
function editorOf(storage, name) {
  /** @param {(moves: Move[]) => Move[]} change @returns {Promise<Move[]>} */
  return async (change) => {
    if (!storage) return [];
    const edited = lastEdit
      .then(async () => {
        const old = parse((await storage.getItem(name)) ?? "")?.moves ?? [];
        const moves = change(old);
        if (moves === old) return moves;
        if (moves.length) await storage.setItem(name, JSON.stringify({ format: 1, moves }));
        else await storage.removeItem(name);
        return moves;
      })
      .catch(() => []);
    lastEdit = edited;
    return edited;
  };
}

/** @param {unknown} one @param {unknown} other */
const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

/** @param {Api.Id} one */
const idOf = (one) => (typeof one === "string" ? one : one?.id);

/** Anything else, such as "..", could lead to another route. @param {string} id */
function segment(id) {
  if (typeof id === "string" && /^[\w-]+$/.test(id)) return id;
  throw new TypeError(`${JSON.stringify(id)} is not an id.`);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Its random part keeps clients that failed together from returning together.
 * @param {number} failures */
const backoff = (failures) => Math.min(200 * 2 ** failures, 4000) * (1 + Math.random() / 4);

/** A signal that aborts after a time, or with `outer`.
 * @param {number} milliseconds @param {AbortSignal} [outer] */
function deadline(milliseconds, outer) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const renew = () => {
    clearTimeout(timer);
    timer = setTimeout(abort, Math.min(milliseconds, 2 ** 31 - 1));
  };
  const stopListening = onAbort(outer, abort);
  const end = () => {
    clearTimeout(timer);
    stopListening();
  };
  renew();
  return { signal: controller.signal, renew, end };
}

/** @param {number} milliseconds @param {AbortSignal} [signal] */
async function sleep(milliseconds, signal) {
  stopIfAborted(signal);
  const limit = deadline(milliseconds, signal);
  await new Promise((resolve) => onAbort(limit.signal, () => resolve(null)));
  limit.end();
  stopIfAborted(signal);
}

/** React Native's signals have no `throwIfAborted` or `reason`. @param {AbortSignal} [signal] */
function stopIfAborted(signal) {
  if (signal?.aborted)
    throw signal.reason ?? Object.assign(new Error("Aborted."), { name: "AbortError" });
}

/** @type {WeakMap<AbortSignal, Set<() => void>>} Node warns of a signal that has many listeners. */
const waiting = new WeakMap();

/** Gives a way to stop listening. @param {AbortSignal | undefined} signal @param {() => void} call */
function onAbort(signal, call) {
  const calls = (signal && waiting.get(signal)) ?? new Set();
  if (signal?.aborted) call();
  else if (signal && !waiting.has(signal)) {
    waiting.set(signal, calls);
    signal.addEventListener("abort", () => {
      for (const one of calls) one();
    });
  }
  calls.add(call);
  return () => void calls.delete(call);
}
