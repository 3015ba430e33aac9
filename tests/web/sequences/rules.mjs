// What must hold after every step. To add a rule, add a function to RULES.
//
// A rule gets the `browser`, its rows `before` and `after` the step, the `server`, and what the step
// has `declared`, which is nothing for a browser in which the step was not taken:
//
//   changes   the key of the row that the player is playing or drawing in
//   givesUp   the keys of rows whose position the player has chosen to lose
//   makes     a position that has been played or drawn, and must now be there
//   adds      how many new rows there may be

import assert from "node:assert/strict";

/** A position is a `name` and `parts`: a game's actions, or a draft's one drawing. */
export function positionOf({ levels, actions }) {
  const parts = [];
  for (const action of actions) action === "undo" ? parts.pop() : parts.push(action);
  // Every day's puzzle has the same name, so its spikes tell it from the others.
  const spikes = levels[0].obstacles?.map(([letter]) => letter).join("") ?? "";
  return { name: `${levels[0].name} ${spikes}`.trim(), parts };
}

export const drawingOf = ({ title, levels }) => ({
  name: title,
  parts: [JSON.stringify(levels.map(({ start }) => start))],
});

export const textOf = ({ name, parts }) => `${name}: ${parts.join(", ")}`;

/** What the start page lists, in an order that does not depend on keys or on the time. */
export function rowsOf({ observer: { web } }) {
  function rowOf(value) {
    const row = { value, key: value.key, isRemoved: Boolean(value.removedAt), others: [] };
    if (value.file) return { ...row, ...drawingOf(value.file), sessions: [] };
    const { spell } = web.GAMES.get(value.game);
    const waiting = web.waitingIn(value).map(({ action }) => spell(action));
    return {
      ...row,
      ...positionOf({ ...value.save, actions: [...value.save.actions, ...waiting] }),
      sessions: value.sessions,
      others: [value.checkpoint, value.replaced?.save].filter(Boolean).map(positionOf),
    };
  }
  const order = (row) => `${textOf(row)} ${row.isRemoved} ${row.sessions.length}`;
  const rows = [...web.played(), ...web.drafts.listed(), ...web.removed()].map(rowOf);
  return rows.sort((a, b) => order(a).localeCompare(order(b)));
}

/** A replay reaches every position that a game has gone through. */
export const holds = (row, { name, parts }) =>
  [row, ...row.others].some(
    (one) => one.name === name && parts.every((part, at) => one.parts[at] === part),
  );

export const DAILY = "/v1/games/gravity-flip";

/** The standings of all entries that the browser has made or holds, and that the server has. */
export async function entriesOf({ entered, observer, server }) {
  const held = observer.web.library.all().flatMap(({ contest }) => contest?.session ?? []);
  const sessions = [...new Set([...entered, ...held])];
  const read = async (session) => {
    const standing = await server.read(`${DAILY}/sessions/${session}/standing`);
    return standing ? { session, standing } : [];
  };
  return (await Promise.all(sessions.map(read))).flat();
}

export const RULES = {
  "What was played or drawn can still be reached"({ before, after, declared }) {
    const owed = before.filter(({ key }) => !declared.givesUp?.includes(key));
    for (const position of [...owed, ...(declared.makes ?? [])]) {
      const isThere = after.some((row) => holds(row, position));
      assert(isThere, `${textOf(position)} is gone`);
    }
    // Another browser may play in a contest's entry, and in no other game.
    for (const old of owed.filter(({ key, value }) => key !== declared.changes && !value.contest)) {
      const now = after.find(({ key }) => key === old.key);
      if (now) assert.equal(textOf(now), textOf(old), "It has changed by itself");
    }
  },

  "Nothing is listed twice"({ before, after, declared }) {
    const names = after.flatMap(({ key, sessions }) => [key, ...sessions]);
    assert.equal(new Set(names).size, names.length, "Two rows have one key or one session");
    const added = after.filter(({ key }) => !before.some((old) => old.key === key));
    assert(added.length <= (declared.adds ?? 0), `It has added ${added.map(textOf).join("; ")}`);
    // A player may bring two games to one position, but the page must not make such a pair.
    const contentOf = (row) =>
      JSON.stringify([textOf(row), row.value.checkpoint?.actions, row.value.contest]);
    for (const row of added.filter(({ key }) => key !== declared.changes)) {
      const isTwin = before.some((old) => {
        const now = after.find(({ key }) => key === old.key);
        return now && contentOf(now) === contentOf(row);
      });
      assert(!isTwin, `${textOf(row)} is there twice`);
    }
  },

  async "A browser has one entry a day, and says of it what the server does"({ browser }) {
    const { web } = browser.observer;
    const held = web.library.all().flatMap(({ contest }) => contest ?? []);
    if (!held.length && !browser.entered.size) return;
    const entries = await entriesOf(browser);
    const days = entries.map(({ standing }) => standing.contest_id);
    assert.equal(new Set(days).size, days.length, "It has two entries in one day");
    const claimed = held.filter(({ isGone }) => !isGone).map(({ day }) => day);
    assert.equal(new Set(claimed).size, claimed.length, "Two games pass for one day's entry");
    for (const { day, session, isGone } of held) {
      const { standing } = entries.find((one) => one.session === session) ?? {};
      if (standing) assert.deepEqual([day, Boolean(isGone)], [standing.contest_id, false]);
    }
    const game = web.GAMES.get("gravity-flip");
    const today = await web.todayIn(game, web.apiOf(game));
    const said = web.aboutToday(game, today);
    const { standing } = entries.find((one) => one.standing.contest_id === today.contest.id) ?? {};
    if (standing?.seconds != null) {
      const place = `Place ${standing.rank} of ${standing.total}, with ${standing.actions} move`;
      assert(said.includes(place), `It says "${said}", and not "${place}"`);
    } else if (standing) assert.match(said, /no place yet|has no score/);
    else if (today.known) assert.match(said, /no longer has your entry/);
  },
};
