// The editor's grid, which is painted by mouse, touch or keyboard.

import { element, setVariables } from "./dom.js";
import { LETTERS } from "./drafts.js";
import { placeOf } from "./gap-flip-room.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MARKS = { w: "#", "#": "#", delete: ".", backspace: ".", ".": "." };

export class Sheet {
  #node;
  #size;

  /**
   * `paint(cell, how)` gets `mark` and `picture` if a key gave them, and `isDragged` in a stroke.
   * `takeBack()` is for a stroke that has turned out to be the start of a pinch.
   */
  constructor(node, paint, takeBack) {
    this.#node = node;
    /** The stroke under way: its `first` cell, and the `last` that it has painted. */
    let stroke;
    const cellAt = ({ clientX, clientY }) =>
      document.elementFromPoint(clientX, clientY)?.closest(".cell");
    const paintTo = (cell) => {
      const [place, { last }] = [placeIn(cell), stroke];
      this.#focus(cell);
      // A fast pointer skips cells, so the stroke goes through those in between.
      for (const one of last ? lineTo(last, place) : [place])
        paint(one, { isDragged: Boolean(last) });
      stroke.last = place;
    };
    const callOff = () => {
      if (stroke?.last) takeBack();
      stroke = undefined;
    };
    node.onpointerdown = (event) => {
      if (!event.isPrimary) return callOff();
      const first = !event.button && cellAt(event);
      stroke = first && { first };
      if (!stroke) return;
      node.setPointerCapture(event.pointerId);
      // A finger may be the first of two, so it paints only once it lifts or leaves its cell.
      if (event.pointerType !== "touch") paintTo(first);
    };
    node.onpointermove = (event) => {
      const cell = stroke && node.hasPointerCapture(event.pointerId) && cellAt(event);
      if (!cell || (cell === stroke.first && !stroke.last)) return;
      if (!stroke.last) paintTo(stroke.first);
      paintTo(cell);
    };
    node.onpointerup = () => {
      if (stroke && !stroke.last) paintTo(stroke.first);
      stroke = undefined;
    };
    node.onpointercancel = callOff;
    node.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const place = placeIn(event.target);
      const letter = event.key.length === 1 && event.key.toUpperCase();
      const mark = MARKS[event.key.toLowerCase()];
      if (ARROWS[event.key]) {
        const [across, down] = ARROWS[event.key];
        this.#focus(node.children[place.y + down]?.children[place.x + across] ?? event.target);
      } else if (letter && LETTERS.includes(letter)) {
        paint(place, { mark: letter, picture: event.shiftKey ? "goal" : "start" });
      } else if (mark || [" ", "Enter"].includes(event.key)) paint(place, { mark });
      else return;
      event.preventDefault();
    };
  }

  /** Cells stay the same elements while the size does, so that they keep the focus. */
  draw({ start, goal }) {
    const [width, height] = [start[0].length, start.length];
    if (this.#size !== `${width} ${height}`) this.#build(width, height);
    for (const cell of this.#node.querySelectorAll(".cell")) {
      const place = placeIn(cell);
      const [token, owner] = [start, goal].map((rows) =>
        rows[place.y][place.x].replace(/[#.]/, ""),
      );
      const kind = start[place.y][place.x] === "#" ? "wall" : "floor";
      cell.className = `cell ${kind} ${owner && "goal"}`;
      cell.dataset.letter = owner;
      const disc = token && element("span", { ariaHidden: "true" }, token);
      if (disc) disc.dataset.letter = token;
      cell.replaceChildren(disc);
      const things = [token && `token ${token}`, owner && `goal of ${owner}`].filter(Boolean);
      cell.ariaLabel = `${things.join(", ") || kind} at ${placeOf(place)}`;
    }
  }

  #build(width, height) {
    const hadFocus = this.#node.contains(document.activeElement);
    this.#size = `${width} ${height}`;
    setVariables(this.#node, { width, height, least: "12px" });
    const row = () =>
      Array.from({ length: width }, () =>
        element("div", { role: "gridcell", className: "cell", tabIndex: -1 }),
      );
    const rows = Array.from({ length: height }, () => element("div", { role: "row" }, ...row()));
    this.#node.replaceChildren(...rows);
    rows[0].firstChild.tabIndex = 0;
    if (hadFocus) rows[0].firstChild.focus();
  }

  #focus(cell) {
    this.#node.querySelector("[tabindex='0']").tabIndex = -1;
    cell.tabIndex = 0;
    cell.focus({ preventScroll: true });
  }
}

const indexOf = (node) => [...node.parentNode.children].indexOf(node);
const placeIn = (cell) => ({ x: indexOf(cell), y: indexOf(cell.parentNode) });

/** The cells after `from`, up to `to`. */
function lineTo(from, to) {
  const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  const along = (axis, step) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / length);
  return Array.from({ length }, (_, at) => ({ x: along("x", at + 1), y: along("y", at + 1) }));
}
