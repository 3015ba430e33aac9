// The start page's lists: games in progress, finished ones, drafts, and what has been removed.

import { button, count, element } from "./dom.js";
import { drafts } from "./drafts.js";
import { GAMES } from "./games.js";
import { library, removed } from "./library.js";
import { go, resume, startReplay } from "./start.js";

// The rest of a longer list is folded away, so that the games themselves stay in view.
const SHOWN = 4;
const MAX_REMOVED = 20;
const AS_A_MOMENT = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };

const isOffered = ({ game }) => GAMES.has(game);
export const played = () => library.all().filter((one) => one.isPlayed && isOffered(one));
export const isGoing = ({ status }) => status !== "completed";
const shelfOf = ({ file }) => (file ? drafts : library);

export function showLists(home) {
  function remove(value) {
    shelfOf(value).remove(value);
    removed.put({ key: value.key, value });
    for (const old of removed.all().slice(MAX_REMOVED)) removed.remove(old);
    showLists(home);
    home.querySelector(".removed button").focus({ preventScroll: true });
  }
  function restore(value) {
    // Another tab may have gone on with it, and what that has kept is newer.
    if (!shelfOf(value).get(value.key)) shelfOf(value).put(value, value.at);
    removed.remove(value);
    showLists(home);
  }
  const withRemove = (waysOf) => (value) => ({ ...waysOf(value), Remove: () => remove(value) });
  const fill = (name, values, waysOf) => fillList(home.querySelector(name), values, waysOf);
  const entries = played();
  fill(".going", entries.filter(isGoing), withRemove(waysOfGoing));
  fill(
    ".finished",
    entries.filter((one) => !isGoing(one)),
    withRemove(waysOfFinished),
  );
  fill(".drafts", drafts.all().filter(isOffered), withRemove(waysOfDraft));
  const gone = removed.all().map(({ value }) => value);
  fill(".removed", gone.filter(isOffered), (value) => ({ Restore: () => restore(value) }));
  home.querySelector(".going button")?.classList.add("primary");
}

const waysOfGoing = (entry) => ({ Continue: () => resume(GAMES.get(entry.game), entry) });
const waysOfDraft = ({ game, key }) => ({ Edit: () => go(`${game}/edit/${key}`) });

function waysOfFinished(entry) {
  const [game, [id]] = [GAMES.get(entry.game), entry.sessions];
  return {
    Open: () => resume(game, entry),
    Replay: () => (id ? go(`${game.id}/replay/${id}`) : startReplay(game, entry.save)),
  };
}

function fillList(section, values, waysOf) {
  const twins = new Map();
  const rows = values.map((value) => {
    const [title, facts] = value.file ? aboutDraft(value) : aboutGame(value);
    const number = (twins.get(title) ?? 0) + 1;
    twins.set(title, number);
    return rowOf(number > 1 ? `${title} (${number})` : title, facts, value.at, waysOf(value));
  });
  const [first, rest] = section.querySelectorAll("ul");
  section.hidden = !rows.length;
  first.replaceChildren(...rows.slice(0, SHOWN));
  rest.replaceChildren(...rows.slice(SHOWN));
  rest.parentNode.hidden = rows.length <= SHOWN;
}

const aboutDraft = ({ file: { title, levels } }) => [
  title || levels[0].name || "Untitled",
  [count(levels.length, "room")],
];

function aboutGame(entry) {
  const game = GAMES.get(entry.game);
  const { level, levelCount, practises, isCampaign, origin } = entry;
  const moves = movesIn(game, entry);
  const facts = [
    game.title,
    practises && "Practice",
    origin && "An earlier run",
    levelCount > 1 && isGoing(entry) && `${game.noun} ${level} of ${levelCount}`,
    moves > 0 && count(moves, "move"),
  ];
  return [isCampaign && !isGoing(entry) ? "The campaign" : entry.title, facts];
}

/** The moves that stand, as the summary counts them. Leaving a level is none. */
function movesIn({ waysOut }, { save, moves, level }) {
  const worth = (action) => (action === "undo" ? -1 : Number(!waysOut.includes(action)));
  return save?.actions.reduce((sum, action) => sum + worth(action), 0) ?? moves - level + 1;
}

function rowOf(title, facts, at, ways) {
  const details = [...facts, new Date(at).toLocaleString("en-GB", AS_A_MOMENT)];
  const words = [element("b", {}, title), element("span", {}, details.filter(Boolean).join(" · "))];
  const buttons = Object.entries(ways).map(([label, way]) =>
    button(label, way, { ariaLabel: `${label} ${title}`, className: label.toLowerCase() }),
  );
  return element("li", {}, element("p", {}, ...words), ...buttons);
}
