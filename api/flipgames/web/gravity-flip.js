// Gravity Flip's controls. They post what is pressed, and the server has all the rules.

import { setText } from "./dom.js";
import { Corridor } from "./gravity-flip-corridor.js";
import { keep, recall } from "./storage.js";

const BEST = "gravity-flip.best";
const ACTIONS = { advance: "advance", flip: "flip-advance" };
const LAST_CHANCE = "A second mistake in this level ends the run.";

export const gravityFlip = {
  id: "gravity-flip",
  title: "Gravity Flip",
  noun: "Level",
  rules: [
    "Reach the last column. Every column has a spike, on its floor or on its ceiling.",
    "Advance steps forward on the side that you are on. Flip + Advance steps forward on the other.",
    "If you step into a spike, you stay where you are.",
    "A second mistake in one level, at another column, ends the run.",
    "Restart goes back to level 1.",
  ],
  Board: Corridor,
  waysOut: [],
  canLoseByRestart: ({ level, column }) => level > 1 || column > 1,
  spell: (action) => action,
  scoreOf: ({ score }) => `The score is ${score}.`,
  showing: () => ({ isGapShown: true }),
  controls,
};

function promptFor({ status, level, column, failures }) {
  if (status === "completed") return "Every level is cleared.";
  if (status === "deadlocked") {
    const way = level > 1 ? "Restart goes back to level 1." : "Press Restart to try again.";
    return `Deadlocked: that was a second mistake in one level. ${way}`;
  }
  if (failures[0]?.column === column)
    return `That side is blocked, so try the other move. ${LAST_CHANCE}`;
  if (failures.length) return `Keep your side, or flip? ${LAST_CHANCE}`;
  return "Reach the last column, and miss every spike. Advance keeps your side; Flip + Advance changes it.";
}

function controls({ screen, table }) {
  const isLegal = (action) => table.session.legal_actions.includes(action);
  const showBest = () => setText(screen.find(".best"), recall(BEST) ?? 0);

  function draw({ state, status_text: where }) {
    screen.show(state, where);
    screen.prompt(promptFor(state));
    for (const [name, action] of Object.entries(ACTIONS)) screen.enable(name, isLegal(action));
  }

  function kept(entry) {
    const { score } = table.session.state;
    if (entry?.isCampaign && score > (recall(BEST) ?? 0)) keep(BEST, score);
    showBest();
  }

  const move = (action) =>
    table.atOnce(async (turn) => {
      if (!table.isBehind && !isLegal(action)) return;
      const { outcome, session } = await turn.act(action);
      if (["collided", "collided_again", "deadlocked"].includes(outcome)) screen.board.bump();
      const lead = { collided_again: "No harm done. ", level_cleared: "Level cleared! " }[outcome];
      screen.prompt((lead ?? "") + promptFor(session.state));
    });

  showBest();
  return {
    draw,
    kept,
    commands: { advance: move(ACTIONS.advance), flip: move(ACTIONS.flip) },
    keys: { a: "advance", arrowright: "advance", f: "flip" },
  };
}
