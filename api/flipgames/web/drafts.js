// Level files that are being drawn, and the changes that can be made to a room.
//
// A room is a level as its file has it, except that it may be unfinished. None is ever changed in
// place.

import { same } from "./dom.js";
import { newKey, Shelf } from "./storage.js";

export const drafts = new Shelf("draft");
export const LETTERS = "ABCDEFGH";
export const MAX_SIDE = 16;
export const MAX_ROOMS = 100;

/** What its designer has made, without the par that the server finds. */
export const drawingOf = ({ name, start, goal }) => [name, start, goal];

export const designOf = ({ title, author, levels }) => [title, author, levels.map(drawingOf)];

export const emptyRoom = () => resized({ start: [], goal: [] }, 6, 6);

/** Both pictures redrawn. The old par no longer holds. */
const redrawn = ({ name, start, goal }, draw) => ({
  name,
  start: draw(start, "start"),
  goal: draw(goal, "goal"),
});

export const resized = (room, width, height) =>
  redrawn(room, (rows) =>
    Array.from({ length: height }, (_, y) => (rows[y] ?? "").padEnd(width, ".").slice(0, width)),
  );

/** `mark` is `#` or `.` for both pictures, or else a letter for the one that `picture` names. */
export const painted = (room, { x, y }, mark, picture) =>
  redrawn(room, (rows, name) => {
    const isLetter = LETTERS.includes(mark);
    const cell = !isLetter || name === picture ? mark : rows[y][x].replace("#", ".");
    const cleared = isLetter && name === picture ? rows.map((row) => row.replace(mark, ".")) : rows;
    return cleared.with(y, cleared[y].slice(0, x) + cell + cleared[y].slice(x + 1));
  });

export const withGoal = (room, goal) =>
  redrawn(room, (rows, name) => (name === "goal" ? goal : rows));

/** Without the space and the small letters that a level file may have. */
const tidied = (level) => ({
  ...level,
  ...redrawn(level, (rows) => rows.map((row) => row.trim().toUpperCase())),
});

function canBeDrawn(level) {
  const pictures = [level?.start, level?.goal];
  const isText = (rows) => Array.isArray(rows) && rows.every((row) => typeof row === "string");
  if (!pictures.every(isText) || typeof (level.name ?? "") !== "string") return false;
  const { start, goal } = tidied(level);
  const fits = (row) => row.length === start[0].length && /^[#.A-H]{1,16}$/.test(row);
  const height = start.length;
  return (
    height > 0 && height <= MAX_SIDE && goal.length === height && [...start, ...goal].every(fits)
  );
}

/** The key of the draft that has this file's rooms, which is made if there is none but `except`. */
export function draftOf(game, file, except) {
  const known = drafts
    .all()
    .find((one) => one.key !== except && same(designOf(one.file), designOf(file)));
  const key = known?.key ?? newKey();
  if (known) drafts.restore(known);
  else drafts.put({ key, game: game.id, file });
  return key;
}

/** The file as a draft has it, if the editor can show all its rooms, finished or not. */
export function drawable(file) {
  const levels = file?.levels;
  const isList = Array.isArray(levels) && levels.length > 0 && levels.length <= MAX_ROOMS;
  return isList && levels.every(canBeDrawn) ? { ...file, levels: levels.map(tidied) } : undefined;
}
