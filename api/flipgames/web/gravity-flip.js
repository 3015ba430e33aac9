// Gravity Flip: it draws the state and posts what is pressed. The server has all the rules.

import { animate, element, fromTemplate, setText } from "./dom.js";
import { keep, recall } from "./storage.js";

const LANE = { ceiling: 30, floor: 120 };
const BEST = "gravity-flip.best";
const PROMPTS = {
  playing: "Keep your side, or flip?",
  deadlocked: "Deadlocked. Restart to try again.",
  completed: "Every level is cleared.",
};

export function playGravityFlip(area) {
  const corridor = area.find(".corridor");
  const runner = element("span", { className: "runner" });

  function draw({ state, legal_actions: legal }) {
    area.heading(
      `Gravity Flip · Level ${state.level} of ${state.level_count}`,
      state.name || `Level ${state.level}`,
    );
    area.say(PROMPTS[state.status]);
    const best = Math.max(recall(BEST) ?? 0, state.score);
    keep(BEST, best);
    setText(area.find(".score"), state.score);
    setText(area.find(".best"), best);
    area.button("advance").disabled = !legal.includes("advance");
    area.button("flip").disabled = !legal.includes("flip-advance");

    const from = runner.isConnected && state.column > 1 && runner.getBoundingClientRect();
    corridor.replaceChildren(...state.corridor.map((_, index) => drawColumn(state, index)));
    runner.dataset.side = state.side;
    const column = corridor.children[state.column - 1];
    column.append(runner);
    // In a corridor that wraps, the runner's row comes first and the next one shows below it.
    area.find(".stage").scrollTop = column.offsetTop;
    if (from) {
      const to = runner.getBoundingClientRect();
      const transform = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
      animate(runner, [{ transform }, { transform: "none" }], 180);
    }
  }

  const post = (route, body) =>
    area.inTurn(async () => {
      const result = await area.connection.change(route, body);
      area.say(result.message);
      if (["collided", "collided_again", "deadlocked"].includes(result.outcome)) {
        animate(
          runner,
          { transform: ["none", "translateX(45%)", "translateX(-12%)", "none"] },
          260,
        );
      }
    });

  area.open({
    draw,
    commands: {
      advance: post("/actions", { action: "advance" }),
      flip: post("/actions", { action: "flip-advance" }),
      restart: post("/restart"),
    },
    keys: { a: "advance", arrowright: "advance", f: "flip" },
  });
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
