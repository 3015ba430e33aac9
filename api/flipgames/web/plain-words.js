// What the plain screen says, in a player's words.

import { figureOf } from "./dom.js";

const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };

/** "next-level" is "Next level". What does not start with a word, such as "b3", stays as it is. */
export const wordsFor = (action) =>
  action
    .replace(/(?<=\p{L}{2})[-_](?=\p{L})/gu, " ")
    .replace(/^\p{L}(?=\p{L}+( |$))/u, (letter) => letter.toUpperCase());

export const nameOfKey = (key) => ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key);

export const hasKeyboard = () => !matchMedia("(pointer: coarse)").matches;

/** The first rule is the goal. What a board cannot show, a swipe and a second press, follows it. */
function howToPlay({ rules, hasSwipes, actions }, cells) {
  const lacked = cells
    .flat()
    .map(({ action }) => actions.lackedBy(action))
    .find(({ length }) => length);
  const rest = lacked?.length === 1 ? `its ${lacked[0].title.toLowerCase()}` : "fill in the form";
  const fill = lacked && `Choose a square, and then ${rest}.`;
  // A second action that has a form has a switch too, so it needs no telling.
  const seconds = cells
    .flat()
    .flatMap(({ second_action: second }) => second ?? [])
    .filter((second) => !(lacked && actions.lackedBy(second).length));
  const verbOf = (one) => one.type?.replaceAll("-", " ") ?? /^(\p{L}{2,}) /u.exec(one)?.[1];
  const verbs = new Set(seconds.map(verbOf));
  const [verb] = verbs.size === 1 ? verbs : [];
  const second = `${hasKeyboard() ? "Right-click" : "Hold"} a square ${verb ? `to ${verb} it` : "for its other move"}.`;
  const swipe = hasKeyboard() ? "Move with the arrow keys." : "Swipe on the board to move.";
  return [rules?.[0] ?? "Choose a move.", fill, seconds.length && second, hasSwipes && swipe]
    .filter(Boolean)
    .join(" ");
}

/** A state has the score of its own level only. It is empty if there is none. */
export function aboutScore({ score, level_count: levels }) {
  if (typeof score !== "number") return "";
  return `${levels > 1 ? "This level's" : "The"} score is ${figureOf(score)}.`;
}

export function promptFor(game, state, day) {
  const { status, score, cells = [] } = state;
  const inOrder = (ending, ...rest) =>
    [ending, aboutScore(state), ...rest].filter(Boolean).join(" ");
  const press = (label) => `Press ${label}${hasKeyboard() ? " or Enter" : ""}`;
  if (status === "playing") return howToPlay(game, cells);
  if (status === "solved") return inOrder("This level is won.", `${press("Next level")}.`);
  const again = `${press("New game")} to play ${game.lacksGenerator ? "again" : "another level"}.`;
  if (status === "completed") return inOrder("Every level is won, so the game is finished.", again);
  // A game such as 2048 has no way to win, so to end with a score is no loss.
  const ending = score ? "No more can be played" : "This level is lost";
  if (day.isUnderWay) return inOrder(`${ending}.`, "Undo or Restart goes on with your entry.");
  return game.hasSecrets || day.isFinished
    ? inOrder(`${ending}, so the game is over.`, again)
    : inOrder(`${ending}.`, "Undo or Restart goes back.", again);
}
