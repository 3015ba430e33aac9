// Drawing a Gap Flip room.

import { element, setVariables } from "./dom.js";

export const placeOf = ({ x, y }) => `column ${x + 1}, row ${y + 1}`;

export class Room {
  #node;
  #layout;

  constructor(node) {
    this.#node = node;
  }

  draw(state, chosen, axis) {
    // Tokens stay the same elements while the room does, so that they glide and keep the focus.
    const layout = JSON.stringify([state.grid, state.tokens.map(({ id, goal }) => [id, goal])]);
    if (layout !== this.#layout) this.#build(state);
    this.#layout = layout;

    state.tokens.forEach((token, index) => {
      const button = this.#node.querySelector(".tokens").children[index];
      const goal = token.matched ? "on its goal" : `goal at ${placeOf(token.goal)}`;
      setVariables(button, token.position);
      button.classList.toggle("matched", token.matched);
      button.ariaPressed = String(token === chosen);
      button.ariaLabel = `Token ${token.id} at ${placeOf(token.position)}; ${goal}`;
    });

    const ghost = this.#node.querySelector(".ghost");
    const landing = chosen?.flips[axis];
    ghost.hidden = !landing;
    if (landing) {
      setVariables(ghost, { ...landing, color: chosen.color });
      ghost.replaceChildren(element("span", {}, chosen.id));
      ghost.ariaLabel = `Flip ${chosen.id} to ${placeOf(landing)}`;
    }
  }

  #build(state) {
    setVariables(this.#node, { width: state.width, height: state.height });
    const rows = state.grid.map((row, y) =>
      element("div", { role: "row" }, ...Array.from(row, (_, x) => drawCell(state, x, y))),
    );
    this.#node.querySelector(".cells").replaceChildren(...rows);
    this.#node.querySelector(".tokens").replaceChildren(...state.tokens.map(drawToken));
  }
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
  Object.assign(button.dataset, { do: "choose", value: index + 1 });
  setVariables(button, { ...position, color, "on-color": isDark(color) ? "#fff" : "#000" });
  return button;
}

function isDark(color) {
  const [red, green, blue] = color.match(/\w\w/g).map((hex) => Number.parseInt(hex, 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 100;
}
