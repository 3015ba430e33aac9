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
  return { name: levels[0].name, parts };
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
};
