// Level files that are being drawn, and the changes that can be made to a room.
//
// A room is a level as its file has it, except that it may be unfinished. None is ever changed in
// place, so undo only has to keep the old ones.

import { Shelf } from "./storage.js";

export const drafts = new Shelf("draft");
export const LETTERS = "ABCDEFGH";
export const MAX_SIDE = 16;
export const MAX_ROOMS = 100;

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

/** A level that the server has accepted, without the space and the small letters that it allows. */
export const tidied = (level) => ({
  ...level,
  ...redrawn(level, (rows) => rows.map((row) => row.trim().toUpperCase())),
});
