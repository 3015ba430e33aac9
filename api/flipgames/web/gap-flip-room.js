// Drawing a Gap Flip room.

import { element, setEnabled, setText, setVariables } from "./dom.js";

const ONLY_LOOKING = "Only the player can move a token.";

export const placeOf = ({ x, y }) => `column ${x + 1}, row ${y + 1}`;

const ALONG = { horizontal: "x", vertical: "y" };
export const AXES = Object.keys(ALONG);

export function gapsOf({ corridors, position }, axis) {
  const at = position[ALONG[axis]];
  return [at - corridors[axis].first, corridors[axis].last - at];
}

const LARGE = 9;

export class Room {
  #root;
  #node;
  #layout;

  constructor(root) {
    this.#root = root;
    this.#node = root.querySelector(".room");
    this.#node.hidden = true;
  }

  draw(state, { chosen, axis } = {}) {
    setText(this.#root.querySelector(".moves"), state.moves);
    setText(this.#root.querySelector(".par"), state.par ?? "–");
    // Tokens stay the same elements while the room does, so that they glide and keep the focus.
    const layout = JSON.stringify([state.grid, state.tokens.map(({ id, goal }) => [id, goal])]);
    if (layout !== this.#layout) this.#build(state);
    this.#layout = layout;

    state.tokens.forEach((token, index) => {
      const button = this.#node.querySelector(".tokens").children[index];
      const goal = token.matched ? "on its goal" : `goal at ${placeOf(token.goal)}`;
      setVariables(button, token.position);
      setEnabled(button, this.#root.dataset.mode === "play", ONLY_LOOKING);
      button.classList.toggle("matched", token.matched);
      button.ariaPressed = String(token === chosen);
      button.ariaLabel = `Token ${token.id} at ${placeOf(token.position)}; ${goal}`;
    });

    const ghost = this.#node.querySelector(".ghost");
    const landing = chosen?.flips[axis];
    ghost.hidden = !landing;
    setEnabled(ghost, this.#root.dataset.mode === "play", ONLY_LOOKING);
    if (landing) {
      setVariables(ghost, { ...landing, color: chosen.color });
      ghost.replaceChildren(element("span", {}, chosen.id));
      ghost.ariaLabel = `Flip ${chosen.id} to ${placeOf(landing)}`;
    }

    const axes = chosen ? AXES.filter((one) => one === (axis ?? one)) : [];
    const corridors = axes.flatMap((one) => drawCorridor(chosen, one, landing));
    this.#node.querySelector(".corridors").replaceChildren(...corridors);
    if (chosen) this.#scrollTo(landing ?? chosen.position, state);
  }

  #scrollTo({ x, y }, { width }) {
    const stage = this.#node.parentNode;
    const cell = this.#node.offsetWidth / width;
    stage.scrollTo(
      (x + 0.5) * cell - stage.clientWidth / 2,
      (y + 0.5) * cell - stage.clientHeight / 2,
    );
  }

  #build(state) {
    const { width, height } = state;
    setVariables(this.#node, {
      width,
      height,
      least: Math.max(width, height) > LARGE ? "44px" : "20px",
    });
    this.#node.hidden = false;
    const rows = state.grid.map((row, y) =>
      element("div", { role: "row" }, ...Array.from(row, (_, x) => drawCell(state, x, y))),
    );
    this.#node.querySelector(".cells").replaceChildren(...rows);
    this.#node.querySelector(".tokens").replaceChildren(...state.tokens.map(drawToken));
  }
}

/** The corridor as a band. Once it is aimed along, the lengths of its two gaps stand in them. */
function drawCorridor(token, axis, landing) {
  if (!token.flips[axis]) return [];
  const along = ALONG[axis];
  const size = along === "x" ? "across" : "down";
  const { first, last } = token.corridors[axis];

  function stretch(className, from, to, ...children) {
    const node = element("div", { className: `${className} ${axis}` }, ...children);
    const extent = { across: 1, down: 1, [along]: from, [size]: to - from + 1 };
    setVariables(node, { ...token.position, color: token.color, ...extent });
    return node;
  }
  const at = token.position[along];
  const gaps = [
    [first, at - 1],
    [at + 1, last],
  ].filter(([from, to]) => landing && from <= to);
  const rulers = gaps.map(([from, to]) =>
    stretch("ruler", from, to, element("b", {}, to - from + 1)),
  );
  return [stretch("band", first, last), ...rulers];
}

function drawCell(state, x, y) {
  const kind = state.grid[y][x] === "#" ? "wall" : "floor";
  const owner = state.tokens.find(({ goal }) => goal.x === x && goal.y === y);
  const words = element("span", { className: "unseen" }, owner ? `goal of ${owner.id}` : kind);
  const cell = element("div", { role: "cell", className: `cell ${kind}` }, words);
  if (owner) {
    cell.classList.add("goal");
    cell.dataset.letter = owner.id;
    setVariables(cell, { color: owner.color });
  }
  return cell;
}

function drawToken({ id, color, position }, index) {
  const button = element("button", { type: "button", className: "token" }, element("span", {}, id));
  Object.assign(button.dataset, { do: "choose", value: index + 1, repeats: "" });
  setVariables(button, { ...position, color, "on-color": isDark(color) ? "#fff" : "#000" });
  return button;
}

function isDark(color) {
  const [red, green, blue] = color.match(/\w\w/g).map((hex) => Number.parseInt(hex, 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 100;
}
