// The start page's lists: games in progress, finished ones, drafts, and what has been removed.

import { openDialog } from "./dialogs.js";
import { button, count, element, figureOf, setText } from "./dom.js";
import { drafts } from "./drafts.js";
import { GAMES } from "./games.js";
import { isOver } from "./keeper.js";
import { hasMoves, library, saveAfter, waitingIn } from "./library.js";
import { standing } from "./runs.js";
import { go, resume, startReplay } from "./start.js";

// The rest of a longer list is folded away, so that the games themselves stay in view.
const SHOWN = 4;
const AS_A_MOMENT = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };

const isOffered = ({ game }) => GAMES.has(game);
export const played = () => library.listed().filter((one) => hasMoves(one) && isOffered(one));
/** A game with secrets has no undo or restart, so one that is lost is finished too. */
export const isGoing = ({ game, status }) =>
  GAMES.get(game).hasSecrets ? !isOver(status) : status !== "completed";
const shelfOf = ({ file }) => (file ? drafts : library);

export const removed = () =>
  [...library.removed(), ...drafts.removed()]
    .filter(isOffered)
    .sort((a, b) => b.removedAt - a.removedAt);

/** What another tab has brought back meanwhile stays. */
export function deleteForGood(values) {
  for (const value of values)
    if (shelfOf(value).get(value.key)?.removedAt) shelfOf(value).delete(value);
}

export function showLists(home) {
  function remove(value) {
    shelfOf(value).remove(value);
    showLists(home);
    home.querySelector(".removed li button").focus({ preventScroll: true });
  }
  function restore(value) {
    shelfOf(value).restore(value);
    showLists(home);
  }
  function askToDelete(values) {
    const dialog = openDialog("delete");
    setText(dialog.querySelector("h2"), `Delete ${count(values.length, "item")} for good?`);
    dialog.querySelector("[data-do=delete]").onclick = () => {
      dialog.close();
      deleteForGood(values);
      showLists(home);
    };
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
  fill(".drafts", drafts.listed().filter(isOffered), withRemove(waysOfDraft));
  const gone = removed();
  fill(".removed", gone, (value) => ({ Restore: () => restore(value) }));
  home.querySelector(".removed > button").onclick = () => askToDelete(gone);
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
  const { level, levelCount, practises, isCampaign, origin, restored, save } = entry;
  const { counted, isGone, session } = entry.contest ?? {};
  const isCounted = !isGone && (session === entry.sessions[0] || entry.contest?.hasResult);
  const moves = (isCounted && counted) || movesIn(game, entry);
  const facts = [
    game.title,
    practises && "Practice",
    isGone && "No score",
    origin && (restored ? "From a backup" : "An earlier run"),
    !save && "Only on the server",
    levelCount > 1 && isGoing(entry) && `${game.noun} ${level} of ${levelCount}`,
    moves > 0 && count(moves, "move"),
    typeof entry.score === "number" && `Score ${figureOf(entry.score)}`,
  ];
  return [isCampaign && !isGoing(entry) ? "The campaign" : (entry.title ?? game.title), facts];
}

/** The moves that stand, as the summary counts them. Leaving a level is none. */
function movesIn(game, entry) {
  const { save, moves, level } = entry;
  if (!save) return moves - level + 1;
  const { actions } = saveAfter(game, save, waitingIn(entry));
  return standing(actions).filter((action) => !game.waysOut.includes(action)).length;
}

function rowOf(title, facts, at, ways) {
  const details = [...facts, new Date(at).toLocaleString("en-GB", AS_A_MOMENT)];
  const words = [element("b", {}, title), element("span", {}, details.filter(Boolean).join(" · "))];
  const buttons = Object.entries(ways).map(([label, way]) =>
    button(label, way, { ariaLabel: `${label} ${title}`, className: label.toLowerCase() }),
  );
  return element("li", {}, element("p", {}, ...words), ...buttons);
}
