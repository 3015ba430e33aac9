// The board of a game that the page does not know, from its state's cells and words.

import { element, figureOf, setText, setVariables } from "./dom.js";

export class Board {
  #root;
  #shape;
  #squares = [];

  constructor(root) {
    this.#root = root;
  }

  /** With no `isLegal`, as in a replay, no square can be pressed. */
  draw({ board, cells = [], words, moves, par, score }, { isLegal = () => false, chosen } = {}) {
    const find = (selector) => this.#root.querySelector(selector);
    setText(find(".moves"), moves);
    setText(find(".par"), par ?? "–");
    find(".par").parentNode.hidden = par === null;
    // A game with a view has a score only at its end, and most games have none at all.
    setText(find(".score"), typeof score === "number" ? figureOf(score) : "–");
    find(".score").parentNode.hidden = score === undefined;
    // Under squares, short lines go side by side, so that they do not push the board away.
    const lines = cells.length ? words.split(/(?<=\n)/) : [board];
    find("pre").replaceChildren(...lines.map((line) => element("span", {}, line)));
    const labels = [labelsOf(cells, (x) => x), labelsOf(cells, (_, y) => y)];
    // Squares are kept while the shape is, so that none leaves from under a finger or the focus.
    const shape = JSON.stringify([cells.map((row) => row.length), labels]);
    if (shape !== this.#shape) this.#build(find(".squares"), cells, labels);
    this.#shape = shape;
    for (const [at, cell] of cells.flat().entries()) {
      paint(this.#squares[at], cell, isLegal);
      this.#squares[at].ariaCurrent = at === chosen ? "true" : null;
    }
  }

  #build(grid, cells, [columns, rows]) {
    const placed = (node, x, y) => {
      node.style.gridArea = `${y + 2} / ${x + 2}`;
      return node;
    };
    const label = (text, x, y) => placed(element("small", { ariaHidden: "true" }, text), x, y);
    this.#squares = cells.flatMap((row, y) =>
      row.map((_, x) => placed(element("button", { type: "button" }), x, y)),
    );
    for (const [index, { dataset }] of this.#squares.entries())
      Object.assign(dataset, { do: "press", value: index, repeats: "" });
    grid.replaceChildren(
      ...columns.map((text, x) => label(text, x, -1)),
      ...rows.map((text, y) => label(text, -1, y)),
      ...this.#squares,
    );
    grid.hidden = !cells.length;
    setVariables(grid, {
      columns: Math.max(1, ...cells.map((row) => row.length)),
      rows: cells.length,
    });
  }
}

function paint(square, { text, color = "#ffffff", action, second_action: second }, isLegal) {
  setText(square, text);
  setVariables(square, { length: Math.max(1, [...text].length) });
  const brightness = [1, 3, 5].reduce(
    (sum, at) => sum + Number.parseInt(color.substr(at, 2), 16),
    0,
  );
  Object.assign(square.style, { background: color, color: brightness < 384 ? "#fff" : "#1e2235" });
  const [first, other] = [action, second].map(isLegal);
  square.dataset.second = nameOf(second) ?? "";
  // A disabled button would hear no right click and no swipe.
  square.ariaDisabled = String(!(first || other));
  square.tabIndex = first || other ? 0 : -1;
  square.ariaLabel = [nameOf(action ?? second), text.trim() || "empty"].filter(Boolean).join(": ");
}

/** Such as "b3", or "place row 1 column 2". */
function nameOf(action) {
  if (!action?.type) return action;
  const { type, ...fields } = action;
  return [type, ...Object.entries(fields).flat()].join(" ");
}

/** A label for each column or each row, if a part of the squares' actions names it. */
function labelsOf(cells, lineOf) {
  const lines = [];
  cells.forEach((row, y) => {
    row.forEach(({ action, second_action: second }, x) => {
      const parts = (action ?? second)?.match?.(/[a-z]+|\d+/gi);
      if (parts) lines[lineOf(x, y)] = [...(lines[lineOf(x, y)] ?? []), parts];
    });
  });
  for (const place of [-1, -2]) {
    const names = Array.from(lines, (line = []) => [...new Set(line.map((one) => one.at(place)))]);
    const labels = names.map(([name = ""]) => name);
    const named = labels.filter(Boolean);
    const isNaming =
      names.every(({ length }) => length < 2) && new Set(named).size === named.length;
    if (isNaming && lines.some((line) => line.length > 1)) return labels;
  }
  return [];
}
