// Drawing a Gravity Flip corridor.

import { animate, element, fromTemplate, setText } from "./dom.js";

const LANE = { ceiling: 30, floor: 120 };

export class Corridor {
  #root;
  #runner = element("span", { className: "runner" });

  constructor(root) {
    this.#root = root;
  }

  draw(state, { isGapShown } = {}) {
    const runner = this.#runner;
    const corridor = this.#root.querySelector(".corridor");
    setText(this.#root.querySelector(".score"), state.score);
    const from = runner.isConnected && state.column > 1 && runner.getBoundingClientRect();
    corridor.replaceChildren(...state.corridor.map((_, index) => drawColumn(state, index)));
    runner.dataset.side = state.side;
    const column = corridor.children[state.column - 1];
    column.append(runner);
    if (isGapShown) column.nextSibling.append(element("span", { className: "gap" }));
    // In a corridor that wraps, the runner's row comes first and the next one shows below it.
    corridor.parentNode.scrollTop = column.offsetTop;
    if (from) {
      const to = runner.getBoundingClientRect();
      const transform = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
      animate(runner, [{ transform }, { transform: "none" }], 180);
    }
  }

  bump() {
    const transform = ["none", "translateX(45%)", "translateX(-12%)", "none"];
    animate(this.#runner, { transform }, 260);
  }
}

function drawColumn(state, index) {
  const column = fromTemplate("gravity-column").firstElementChild;
  const obstacle = state.corridor[index];
  const words = [obstacle ? `obstacle on the ${obstacle}` : "no obstacle"];
  if (obstacle) column.dataset.obstacle = obstacle;

  const [before, here, after] = [-1, 0, 1].map((step) => LANE[state.path[index + step]]);
  if (here) {
    const points = [
      before && `0,${(before + here) / 2}`,
      `30,${here}`,
      after && `60,${(here + after) / 2}`,
    ];
    column.querySelector(".trace").setAttribute("points", points.filter(Boolean).join(" "));
    const isCurrent = index + 1 === state.column;
    if (isCurrent) column.ariaCurrent = "step";
    words.push(`${isCurrent ? "runner" : "passed"} on the ${state.path[index]}`);
  }
  // A failure names the column that the runner stood on, which is the one before this.
  if (state.failures.some((failure) => failure.column === index)) {
    column.append(element("span", { className: "hit" }));
    words.push("collision here");
  }
  column.querySelector(".unseen").textContent = `Column ${index + 1}: ${words.join("; ")}.`;
  return column;
}
