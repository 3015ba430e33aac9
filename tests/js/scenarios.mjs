// What the client must do, in Node and in a browser alike. Each gets a server in test mode.

// Here "A h" and "A v" always change the run, and never solve it.
const ENDLESS = {
  levels: [{ start: ["A...", "....", "....", "...."], goal: ["....", ".A..", "....", "...."] }],
};
const MOVES = ["A h", "A v", "A v", "A h", "A v", "A h"];

function same(found, wanted) {
  const [a, b] = [found, wanted].map((one) => JSON.stringify(one));
  if (a !== b) throw new Error(`${a} is not ${b}`);
}

const failure = (promise) =>
  promise.then(
    () => same("success", "a failure"),
    (error) => error,
  );

const until = (live, isSo) =>
  new Promise((resolve) => {
    live.onChange(() => isSo() && resolve());
    if (isSo()) resolve();
  });

async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  same((await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).status, 204);
}

/** With `isSlow`, it answers as React Native's AsyncStorage does. */
function newStorage(isSlow) {
  const items = new Map();
  const later = (use) => (isSlow ? new Promise((done) => setTimeout(done, 1)).then(use) : use());
  return {
    items,
    getItem: (name) => later(() => items.get(name) ?? null),
    setItem: (name, value) => later(() => items.set(name, value)),
    removeItem: (name) => later(() => items.delete(name)),
  };
}

/** A page that makes these moves and is closed, when the first has failed or lost its answer. */
async function leaveMoves({ Client, url, session }, storage, moves, isDelivered = false) {
  const failing = async (address, request) => {
    if (isDelivered && request.method === "POST") await fetch(address, request);
    throw new TypeError("offline");
  };
  const live = new Client(url, { fetch: failing }).gapFlip.follow(session, { storage });
  const ends = moves.map((move) => failure(live.act(move)));
  await until(live, () => live.status === "retrying");
  live.close();
  await Promise.all(ends);
}

async function resumed(game, session, storage) {
  const live = game.follow(session, { storage });
  await live.queue(() => {}).catch(() => {});
  live.close();
  return live;
}

export async function run(name, library, url, ...values) {
  const game = new library.Client(url).gapFlip;
  const session = await game.create(ENDLESS);
  const fault = (fault, operation, more) =>
    post(`${url}/test/faults`, { fault, operation, session_id: session.id, ...more });
  const played = async () => (await game.save(session)).actions;
  await SCENARIOS[name]({ ...library, url, game, session, fault, played }, ...values);
}

export const SCENARIOS = {
  async everyOperation({ Client, url, game }) {
    const client = new Client(`${url}/`);
    same((await client.games()).length, 2);
    same((await client.game("gravity-flip").describe()).id, "gravity-flip");
    same((await client.gravityFlip.create()).game, "gravity-flip");
    const session = await game.create({ generate: { seed: 7 } });
    const { actions } = await game.hint(session);
    same((await game.preview(session, actions[0])).outcome, "flipped");
    same((await game.batch(session.id, actions)).session.state.status, "solved");
    const save = await game.save(session);
    const fork = await game.fork(session);
    same((await game.restart(fork, { expectedVersion: fork.version })).outcome, "restarted");
    same((await game.load(fork, save)).session.state.status, "solved");
    same((await game.steps([{ session_id: fork.id, action: "finish" }]))[0].outcome, "completed");
    same((await game.progress(fork)).levels[0].status, "cleared");
    same((await game.board(fork, { format: "svg" })).includes("<svg"), true);
    same((await game.boardPng(fork)).type, "image/png");
    same((await game.replay({ save, frames: true })).frames.length, actions.length);
    same(
      (await game.frames(session, { firstFrame: 1, distances: true })).frames.at(-1).distance,
      0,
    );
    same((await game.checkLevels(save.levels, { analysis: true }))[0].analysis !== null, true);
    const link = await game.share(session);
    same((await game.get(link)).version, (await game.get(session)).version);
    await game.revokeShare(session);
    same((await failure(game.get(link))).status, 404);
    const card = await game.createScorecard({ generate: { seed: 1 } });
    same((await game.scorecard(card)).id, card.id);
    const ranked = await game.create({ ranked: {} });
    same((await game.permissions(ranked)).includes("hint"), false);
    same((await game.records([ranked]))[0].actions, (await game.record(ranked)).actions);
    await game.delete(ranked);
    same((await failure(game.get(ranked))).code, "session_not_found");
  },

  async contests({ game }) {
    const contest = await game.createContest({ generate: { difficulty: "easy" } });
    const entries = [await game.enter(contest, { name: "First" }), await game.enter(contest.id)];
    const { standings, next_cursor: cursor } = await game.contest(contest, { limit: 1 });
    const [second] = (await game.contest(contest, { cursor })).standings;
    same(
      [standings[0].name, (await game.standing(entries[1])).entry_id],
      ["First", second.entry_id],
    );
    for (const refused of [game.entryReplay, game.removeEntry]) {
      same((await failure(refused(contest, second.entry_id))).code, "not_permitted");
    }
  },

  async errors({ ApiError, Client, url, game, session }) {
    const error = await failure(game.act(session, "A h", { expectedVersion: 9 }));
    same([error instanceof ApiError, error.code, error.status], [true, "version_conflict", 409]);
    same([error.message, error.problem.session.id], [error.problem.detail, session.id]);
    same((await failure(game.get(".."))).name, "TypeError");
    const fetch = async () => new Response("<html>", { status: 502 });
    const proxy = await failure(new Client(url, { fetch, retries: 0 }).gapFlip.create());
    same([proxy.code, proxy.status, proxy.problem], ["unexpected_answer", 502, null]);
  },

  async aMoveMeets({ game, session, fault, played }, name, ending) {
    await fault(name, "gap_flip_act", { times: 2, ...(name === "delay" && { delay_ms: 50 }) });
    if (ending === "refused") same((await failure(game.act(session, "A h"))).code, name);
    else same((await game.act(session, "A h")).session.version, 1);
    same(await played(), ending === "refused" ? [] : ["A h"]);
  },

  async queuedMovesMeet({ game, session, fault, played }, name, ending) {
    const live = game.follow(session);
    await live.act(MOVES[0]);
    await fault(name, name === "drop_stream" ? null : "gap_flip_act", { times: 2 });
    const rest = await Promise.allSettled(MOVES.slice(1).map(live.act));
    const wanted = ending === "refused" ? MOVES.slice(0, 1) : MOVES;
    const reported = rest.filter(({ status }) => status === "fulfilled").length;
    same([await played(), 1 + reported], [wanted, wanted.length]);
    await game.restart(session);
    await until(live, () => live.session.version === wanted.length + 1);
    same([live.status, live.pending], ["connected", 0]);
    live.close();
  },

  async lostAnswersDoubleNothing({ Client, url, game, session, fault }) {
    const keys = [];
    const losing = async (address, request) => {
      const response = await fetch(address, request);
      if (keys.push(request.headers.get("Idempotency-Key")) === 1) throw new TypeError("lost");
      return response;
    };
    await new Client(url, { fetch: losing }).gapFlip.create();
    same([keys.length, keys[1].length], [2, 36]);
    same(keys[0], keys[1]);
    keys.length = 0;
    const steps = [{ session_id: session.id, action: "A h" }];
    const lost = await failure(new Client(url, { fetch: losing }).gapFlip.steps(steps));
    same([lost.code, (await game.get(session)).version], ["connection_failed", 1]);
    await fault("drop_reply", "gap_flip_delete_session");
    await game.delete(session);
  },

  async aLongRetryAfterIsNotWaitedFor({ Client, url }) {
    let attempts = 0;
    const fetch = async () => {
      attempts++;
      return new Response("", { status: 429, headers: { "Retry-After": "61" } });
    };
    same([(await failure(new Client(url, { fetch }).gapFlip.create())).status, attempts], [429, 1]);
  },

  async timeOutsAndSignals({ Client, url, game, session, fault }) {
    await fault("delay", "gap_flip_get_session", { delay_ms: 60_000, times: 2 });
    const hasty = new Client(url, { timeout: 100, retries: 0 }).gapFlip;
    same((await failure(hasty.get(session))).message, "The server did not answer in time.");
    const signal = AbortSignal.timeout(100);
    same((await failure(game.get(session, { signal }))).name, "TimeoutError");
    same((await failure(game.act(session, "A h", { signal }))).name, "TimeoutError");
    same(game.follow(session, { signal }).status, "closed");
  },

  async movesMeantForAnOldPositionAreRefused({ game, session, played }) {
    await game.act(session, "A v");
    const live = game.follow(session);
    const errors = await Promise.all([live.act("A h"), live.act("A h")].map(failure));
    same([errors[0].code, errors[0] === errors[1]], ["version_conflict", true]);
    same(live.session.version, 1);
    await live.act("A h");
    same(await played(), ["A v", "A h"]);
    live.close();
  },

  async aMoveIsMeantForWhatWasSeenThoughAnOlderTaskIsRunning({ game, session }) {
    const live = game.follow(session);
    let resolve;
    live.queue(
      () =>
        new Promise((done) => {
          resolve = done;
        }),
    );
    await game.act(session, "A v");
    await until(live, () => live.session.version === 1);
    const move = live.act("A h");
    resolve();
    same((await move).session.version, 2);
    live.close();
  },

  async aTaskSeesWhatEarlierMovesLeft({ game, session }) {
    const live = game.follow(session.id);
    live.act("A h");
    same(await live.queue(() => live.session.version), 1);
    live.close();
    same((await failure(live.act("A h"))).name, "AbortError");
  },

  async aReloadPlaysWaitingMovesOnce(parts) {
    for (const [isSlow, isDelivered] of [
      [false, false],
      [false, true],
      [true, true],
    ]) {
      const [storage, session] = [newStorage(isSlow), await parts.game.create(ENDLESS)];
      await leaveMoves({ ...parts, session }, storage, ["A h", "no-op", "A v"], isDelivered);
      await leaveMoves({ ...parts, session }, storage, ["A h"], isDelivered);
      const tabs = await Promise.all(
        [session, session.id].map((one) => resumed(parts.game, one, storage)),
      );
      same((await parts.game.save(session)).actions, ["A h", "A v", "A h"]);
      same([storage.items.size, ...tabs.map(({ dropped }) => dropped)], [0, [], []]);
    }
  },

  async aTabThatOpensInMidPlayDoublesNothing({ game, session, fault, played }) {
    const storage = newStorage();
    const first = game.follow(session, { storage });
    await fault("drop_reply", "gap_flip_act", { times: 2 });
    const moves = Promise.all(MOVES.map(first.act));
    await until(first, () => first.status === "retrying");
    const [second] = await Promise.all([resumed(game, session.id, storage), moves]);
    same([await played(), second.dropped, storage.items.size], [MOVES, [], 0]);
    first.close();
  },

  async noTabCanFindAMoveWithoutTheFailedOneBeforeIt({ Client, url, game, session }) {
    const storage = newStorage();
    const { setItem } = storage;
    const firstMoves = new Set();
    storage.setItem = (name, value) => {
      firstMoves.add(JSON.parse(value).moves[0].action);
      return setItem(name, value);
    };
    await game.delete(session);
    const live = game.follow(session, { storage });
    await Promise.all(["A h", "A v", "undo"].map((move) => failure(live.act(move))));
    await leaveMoves({ Client, url, session }, storage, ["A h", "A v", "undo"]);
    const { dropped } = await resumed(game, session, storage);
    same([[...firstMoves], dropped.length, storage.items.size], [["A h"], 3, 0]);
  },

  async keptMovesThatCannotBePlayedAreReported({ Client, url, game, session, played }) {
    const storage = newStorage();
    const report = async () =>
      (await resumed(game, session.id, storage)).dropped.map(({ action, error }) => [
        action,
        error.code,
      ]);
    await leaveMoves({ Client, url, session }, storage, ["A h", "A v"]);
    await game.act(session, "A v");
    same(await report(), [
      ["A h", "version_conflict"],
      ["A v", "version_conflict"],
    ]);
    same([await played(), await report()], [["A v"], []]);
    await leaveMoves({ Client, url, session }, storage, ["undo"]);
    await game.delete(session);
    same([await report(), storage.items.size], [[["undo", "session_not_found"]], 0]);
  },

  async storageThatFailsStopsNoMove({ game, session, played }) {
    const storage = { getItem: () => '{"moves": 7}', setItem: () => same("full", "") };
    const live = game.follow(session, { storage });
    await live.act("A h");
    live.close();
    same(await played(), ["A h"]);
  },

  async aCallersOwnKey({ game, session, played }) {
    for (const _ of "12") await game.act(session, "A h", { idempotencyKey: "once" });
    const live = await game.connect(session);
    await live.act("A v", { idempotencyKey: "twice" });
    live.close();
    await game.act(session, "A v", { idempotencyKey: "twice", expectedVersion: 1 });
    same(await played(), ["A h", "A v"]);
  },

  async pendingIsAnnounced({ game, session }) {
    const live = game.follow(session);
    const seen = [];
    live.subscribe(() => seen.at(-1) === live.pending || seen.push(live.pending));
    await Promise.all([live.act("A h"), live.act("no-op")]);
    live.close();
    same(seen, [0, 1, 2, 1, 0]);
  },

  async statuses({ url, game, session, fault }) {
    const live = game.follow(session);
    const seen = [];
    live.subscribe(() => seen.at(-1) === live.status || seen.push(live.status));
    await until(live, () => live.status === "connected");
    await fault("store_unavailable", "gap_flip_act");
    await live.act("A h");
    await post(`${url}/test/sessions/${session.id}/expire`, {});
    await until(live, () => live.status === "gone");
    same(seen, ["connecting", "connected", "retrying", "connected", "gone"]);
    same((await failure(live.act("A h"))).code, "session_not_found");
  },

  async aLinkIsFollowed({ game, session }) {
    const link = await game.share(session);
    const live = game.follow(link);
    const versions = [];
    const stop = live.subscribe(({ version }) => versions.push(version));
    same((await failure(live.act("A h"))).status >= 400, true);
    same([[...new Set(versions)], live.status], [[0], "connected"]);
    stop();
    versions.length = 1;
    for await (const { version } of game.watch(link)) {
      versions.push(version);
      await (version ? game.revokeShare(session) : game.act(session, "A h"));
    }
    same(versions, [0, 0, 1]);
    await until(live, () => live.status === "gone");
  },
};
