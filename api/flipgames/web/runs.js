// Comparing saves by what was played, and not by their text.

import { same } from "./dom.js";

/** The actions that no undo has taken back. Earlier releases kept the undos in a save. */
export function standing(actions = []) {
  const left = [];
  for (const action of actions) {
    if (action === "undo") left.pop();
    else left.push(action);
  }
  return left;
}

export const runOf = (save) => save && [save.levels, standing(save.actions)];

export const isSameRun = (one, other) => same(runOf(one), runOf(other));

/** Whether `later` has every move of `earlier`, and perhaps more. */
export function goesThrough(later, earlier) {
  if (!later || !earlier) return !earlier;
  const actions = standing(later.actions).slice(0, standing(earlier.actions).length);
  return isSameRun({ ...later, actions }, earlier);
}
