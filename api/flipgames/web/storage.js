// What this browser keeps. None of it goes to the server unless it is loaded.

import { describe } from "./server.js";

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`flipgames.${name}`));
  } catch {
    return null;
  }
}

/** False if the browser's storage is full or switched off. */
export function keep(name, value) {
  try {
    localStorage.setItem(`flipgames.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// The campaign and other puzzles each have a save and a game in progress, so neither ousts the other.
export const KINDS = ["campaign", "puzzle"];
export const saveName = (game, kind) => `${game.id}.${kind === "campaign" ? "save" : "puzzle"}`;
export const currentName = (game, kind) => `${game.id}.current.${kind}`;

export async function kindOf(game, { levels }) {
  const campaign = (await describe(game)).levels;
  return JSON.stringify(levels) === JSON.stringify(campaign) ? "campaign" : "puzzle";
}

/** Release 1.0 kept any save under the campaign's name. Call this before writing either. */
export async function sortSaves(game) {
  const [campaign, puzzle] = KINDS.map((kind) => saveName(game, kind));
  const old = recall(campaign);
  if (!old || recall(puzzle) || (await kindOf(game, old)) === "campaign") return;
  if (keep(puzzle, old)) keep(campaign, null);
}
