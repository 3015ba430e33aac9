// What a player, or the world, can do. To add a step, add it to STEPS.
//
// A step may have a `weight` and a condition `when`. Its `take` gives back what it declares to
// the rules. Both get the `server`, the `browser`, its `rows`, a `tab`, that tab's `web` modules and
// `screen`, the backup `files` that all browsers share, `pick(list)` and `newName()`.

import assert from "node:assert/strict";
import { DAILY, drawingOf, entriesOf, holds, positionOf, rowsOf, textOf } from "./rules.mjs";

const MAX_TABS = 3;
const LEVELS = {
  "gap-flip": [
    { start: [".A....."], goal: [".....A."] },
    { start: ["A...", "....", "...."], goal: ["....", ".A..", "...."] },
  ],
  "gravity-flip": [{ obstacles: ["ceiling"] }, { obstacles: Array(9).fill("ceiling") }],
};

const listed = (rows) => rows.filter(({ isRemoved }) => !isRemoved);
const removed = (rows) => rows.filter(({ isRemoved }) => isRemoved);
const shelfOf = (web, { file }) => (file ? web.drafts : web.library);
const isPlaying = ({ screen, tab }) => screen.table?.session && !tab.unanswered;
/** The moves that clear the rest of a Gravity Flip corridor. */
function wayFrom({ corridor, column, side }) {
  const sides = corridor.slice(column).map((spike) => (spike === "floor" ? "ceiling" : "floor"));
  return sides.map((to, at) => (to === (sides[at - 1] ?? side) ? "advance" : "flip-advance"));
}
/** The same mistake twice is no move in Gravity Flip, so it is left out. */
function movesOf({ screen: { table } }) {
  const { legal_actions: legal, state } = table.session;
  const isStuck = state.failures?.some(({ column }) => column === state.column);
  return isStuck
    ? legal.filter((one) => one === wayFrom(state)[0])
    : legal.filter(({ type }) => type !== "undo");
}
const canMove = (now) => isPlaying(now) && movesOf(now).length;
const canUndo = (now) =>
  isPlaying(now) && now.screen.table.session.legal_actions.some(({ type }) => type === "undo");

/** A command at the table. It may bring back a game that was deleted, and set one run aside. */
async function atTable({ screen: { table }, server, rows }, command) {
  command();
  await server.settle();
  const changes = table.keeper.entry?.key;
  return { changes, adds: rows.some(({ key }) => key === changes) ? 0 : 1 };
}

async function move(now) {
  const { screen, tab, rows, pick } = now;
  const [action, entry] = [pick(movesOf(now)), screen.table.keeper.entry];
  const declared = await atTable(
    now,
    screen.table.atOnce((turn) => turn.act(action)),
  );
  if (!entry?.save || entry.contest || tab.told.some((text) => text.includes("not played")))
    return { ...declared, adds: declared.adds + Number(Boolean(entry?.contest)) };
  const { name, parts } = rows.find(({ key }) => key === entry.key) ?? positionOf(entry.save);
  return { ...declared, makes: [{ name, parts: [...parts, screen.game.spell(action)] }] };
}

/** A change replaces the drawing that this tab shows, and no other tab's. */
function draw({ screen: { draft, key }, rows }, change) {
  const shown = textOf(drawingOf(draft.file));
  const row = rows.find((one) => one.key === key);
  const isAsleep = row && textOf(row) !== shown;
  change(draft);
  const adds = Number(!row || isAsleep);
  return { changes: key, givesUp: isAsleep ? [] : [key], makes: [drawingOf(draft.file)], adds };
}

/**
 * A tab that is still in a game lists it again if it was deleted. A contest's entry from a backup
 * may have gone on in the other browser, and the backup's position is then set aside.
 */
async function visit({ server, browser, rows }, go) {
  await go();
  await server.settle();
  const isBack = ({ key, name }) =>
    browser.deleted.has(name) && !rows.some((old) => old.key === key);
  const mayBeShared = rows.some(({ value }) => value.contest && value.restored);
  return { adds: rowsOf(browser).filter(isBack).length + Number(mayBeShared) };
}

/** It opens the entry that the server has for today, or says why not. */
async function playToday(now, losesEntries) {
  const { web, tab, server, browser, rows } = now;
  const before = tab.screen;
  const declared = await visit(now, async () => {
    tab.reconnect();
    web.keep("name", "");
    tab.losesEntries = losesEntries;
    await web.playToday(web.GAMES.get("gravity-flip"));
    tab.losesEntries = false;
  });
  const { id: day } = await server.read(`${DAILY}/contests/today`);
  const entry = (await entriesOf(browser)).find(({ standing }) => standing.contest_id === day);
  const told = tab.told.join(" ");
  if (tab.screen !== before && tab.screen.table) {
    assert(entry, "It has opened a game that is no entry of today's");
    assert.equal(tab.screen.table.keeper.entry.contest.session, entry.session);
  } else if (told.includes("no longer has your entry")) assert(!entry, "The entry is there");
  else assert.match(told, losesEntries ? /cannot be reached|had your attempt/ : /had your attempt/);
  // The same player may have played this entry in the other browser.
  const isNew = entry && !rows.some(({ sessions }) => sessions.includes(entry.session));
  return {
    adds: declared.adds + Number(Boolean(isNew)),
    changes: tab.screen.table?.keeper.entry?.key,
  };
}

export const STEPS = {
  "new game": {
    weight: 4,
    async take({ web, pick, newName }) {
      const [id, name] = [pick(Object.keys(LEVELS)), newName()];
      await web.start(web.GAMES.get(id), { levels: LEVELS[id].map((one) => ({ ...one, name })) });
    },
  },
  "today's puzzle": { weight: 1, take: (now) => playToday(now, false) },
  "lost entry": { take: (now) => playToday(now, true) },
  solve: {
    when: (now) => canMove(now) && now.screen.table.keeper.entry?.contest,
    async take(now) {
      const { table } = now.screen;
      const way = wayFrom(table.session.state);
      const declared = await atTable(now, () => {
        for (const action of way) table.atOnce((turn) => turn.act(action))();
      });
      return { ...declared, adds: declared.adds + 1 };
    },
  },
  move: { weight: 36, when: canMove, take: move },
  undo: {
    weight: 20,
    when: canUndo,
    async take(now) {
      const undo = now.screen.table.atOnce((turn) => turn.act({ type: "undo" }));
      const declared = await atTable(now, undo);
      return { ...declared, givesUp: [declared.changes] };
    },
  },
  restart: {
    weight: 4,
    when: isPlaying,
    async take(now) {
      const { game, table, saves } = now.screen;
      const hasWayBack = saves.canLoad && game.canLoseByRestart(table.session.state);
      const { changes, adds } = await atTable(
        now,
        table.inTurn((turn) => saves.restart(turn)),
      );
      return { changes, adds: adds + 1, givesUp: hasWayBack ? [] : [changes] };
    },
  },
  "save, load or take back": {
    weight: 4,
    when: (now) => isPlaying(now) && now.screen.saves.canLoad,
    async take(now) {
      const [{ table, saves }, name] = [now.screen, now.pick(["save", "load", "takeBack"])];
      const declared = await atTable(
        now,
        table.inTurn((turn) => saves[name](turn)),
      );
      return { ...declared, adds: declared.adds + 1 };
    },
  },
  "lost answer": {
    weight: 5,
    when: canMove,
    async take(now) {
      await now.tab.wake();
      if (now.tab.screen !== now.screen || !canMove(now)) return { adds: 1 };
      now.tab.unanswered = [];
      return move(now);
    },
  },
  reconnect: {
    weight: 6,
    when: ({ tab }) => tab.unanswered,
    take: (now) => visit(now, () => now.tab.reconnect()),
  },
  "new draft": {
    weight: 2,
    take({ web, newName }) {
      const file = { format_version: 1, title: newName(), levels: [web.emptyRoom()] };
      web.go(`gap-flip/edit/${web.draftOf(web.GAMES.get("gap-flip"), file)}`);
      return { makes: [drawingOf(file)], adds: 1 };
    },
  },
  edit: {
    weight: 50,
    when: ({ screen }) => screen.draft,
    take(now) {
      const { web, pick, screen } = now;
      const cell = { x: pick([0, 1, 2]), y: pick([0, 1, 2]) };
      const changes = [
        (draft) => draft.splice(draft.index, 1, [web.painted(draft.room, cell, "#")]),
        (draft) => draft.splice(draft.file.levels.length, 0, [web.emptyRoom()]),
        screen.draft.file.levels.length > 1 && ((draft) => draft.splice(draft.index, 1, [])),
        screen.draft.undos.length && ((draft) => draft.undo()),
      ];
      return draw(now, pick(changes.filter(Boolean)));
    },
  },
  "look at a room": {
    weight: 10,
    when: ({ screen }) => screen.draft,
    take({ screen: { draft }, pick }) {
      draft.show(pick([...draft.file.levels.keys()]));
      draft.notePar(pick([null, 1, 2]));
    },
  },
  continue: {
    weight: 8,
    when: ({ rows }) => listed(rows).length,
    async take(now) {
      const { web, tab, server, rows, pick } = now;
      const { value, ...row } = pick(listed(rows));
      if (value.file) return web.go(`${value.game}/edit/${value.key}`);
      tab.reconnect();
      const declared = await visit(now, () => web.resume(web.GAMES.get(value.game), value));
      const { id } = tab.screen.table.session;
      const save = await server.read(`/v1/games/${value.game}/sessions/${id}/save`);
      if (!value.contest)
        assert.equal(textOf(positionOf(save)), textOf(row), "It is not as listed");
      return declared;
    },
  },
  remove: {
    weight: 5,
    when: ({ rows }) => listed(rows).length,
    take({ web, rows, pick }) {
      const { value } = pick(listed(rows));
      web.go("");
      shelfOf(web, value).remove(value);
    },
  },
  restore: {
    weight: 4,
    when: ({ rows }) => removed(rows).length,
    take({ web, rows, pick }) {
      const { value } = pick(removed(rows));
      web.go("");
      shelfOf(web, value).restore(value);
    },
  },
  "delete for good": {
    weight: 1,
    when: ({ rows }) => removed(rows).length,
    take({ web, browser, rows }) {
      web.deleteForGood(web.removed());
      for (const { name } of removed(rows)) browser.deleted.add(name);
      return { givesUp: removed(rows).map(({ key }) => key) };
    },
  },
  back: {
    weight: 7,
    when: ({ tab }) => tab.addresses.length > 1,
    take: (now) => visit(now, () => now.tab.back()),
  },
  reload: {
    weight: 3,
    take: (now) =>
      visit(now, async () => {
        const { tabs } = now.browser;
        tabs[tabs.indexOf(now.tab)] = await now.tab.reloaded();
      }),
  },
  "second tab": {
    weight: 2,
    when: ({ browser }) => browser.tabs.length < MAX_TABS,
    take: (now) => visit(now, () => now.browser.addTab(now.tab.addresses.at(-1))),
  },
  wake: { weight: 4, take: (now) => visit(now, () => now.tab.wake()) },
  backup: {
    weight: 4,
    when: ({ rows }) => rows.length,
    take({ web, files, rows }) {
      files.push({ text: JSON.stringify(web.backup()), rows: listed(rows), openedIn: new Set() });
    },
  },
  open: {
    weight: 6,
    when: ({ files }) => files.length,
    take({ web, tab, browser, files, pick }) {
      const { text, rows, openedIn } = pick(files.slice(-3));
      web.restoreAll(JSON.parse(text), "all.json");
      if (openedIn.has(browser)) return { adds: 0 };
      openedIn.add(browser);
      // What an earlier file has given, and the player has since changed, is only offered.
      const offered = Number(/changed or deleted (\d+)/.exec(tab.told.at(-1))?.[1] ?? 0);
      const after = rowsOf(browser);
      const isMissing = (one) => !one.value.contest && !after.some((row) => holds(row, one));
      const missing = rows.filter(isMissing);
      assert(missing.length <= offered, `It has not added ${missing.map(textOf).join("; ")}`);
      return { adds: rows.length };
    },
  },
  "lost sessions": { weight: 3, take: ({ server }) => server.loseSessions() },
  "server restart": { take: ({ server }) => server.restart() },
  // Ten minutes are within the hour of grace, and two hours are past the close.
  midnight: { take: ({ server, pick }) => server.passMidnight(pick([600, 7200])) },
};

const WORK = Object.fromEntries(
  Object.entries(STEPS).flatMap(([name, { weight }]) => (weight ? [[name, weight]] : [])),
);

/** How often each step is taken. A restart takes seconds, so only some sequences have any. */
export const MIXES = {
  work: WORK,
  days: {
    ...{ "today's puzzle": 12, "lost entry": 3, solve: 8, move: 8, "lost answer": 5, restart: 4 },
    ...{ continue: 3, remove: 6, "delete for good": 20, back: 2, reload: 2 },
    ...{ "second tab": 2, wake: 2, backup: 4, open: 5, midnight: 3, "server restart": 2 },
  },
  all: {
    ...WORK,
    "today's puzzle": 8,
    "lost entry": 2,
    solve: 8,
    midnight: 2,
    "server restart": 1,
  },
};
