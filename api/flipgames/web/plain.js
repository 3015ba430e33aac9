// A screen for any other game, from the keys, actions and cells that it declares.

import { element } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { Board } from "./plain-board.js";

const PROMPTS = {
  playing: "Choose a move.",
  solved: "This level is won.",
  completed: "Every level is won.",
  deadlocked: "This level is lost.",
};
const NO_CONTROLS = { actions: [], keys: {}, has_generator: true };

/** It takes the game's description, or only its summary if that could not be had. */
export const plainGame = ({ id, title, rules, controls: declared = NO_CONTROLS }) => ({
  id,
  title,
  rules,
  hasSecrets: declared.has_secrets,
  lacksGenerator: !declared.has_generator,
  look: "plain",
  noun: "Level",
  Board,
  waysOut: ["next-level"],
  canLoseByRestart: ({ moves }) => moves > 0,
  spell: (action) => action,
  controls: (parts) => controls(declared, parts),
});

function controls(declared, { screen, table }) {
  const { inTurn } = table;
  const keys = new Map(Object.entries(declared.keys).map(([key, one]) => [key.toLowerCase(), one]));
  const general = declared.has_secrets ? ["next-level"] : ["undo", "next-level"];
  const buttons = new Map();

  /** A button stays once it is there, so that no other comes under the finger. */
  function drawButtons({ cells = [] }, legal) {
    const onSquares = new Set(cells.flat().flatMap((one) => [one.action, one.second_action]));
    onSquares.delete(undefined);
    // A flagged square has "flag b3" and no "b3", which is still that square's and no button's.
    const isOfASquare = (action) =>
      onSquares.has(action) || [...onSquares].some((one) => one.endsWith(` ${action}`));
    const others = legal.filter((one) => !isOfASquare(one));
    // With squares to press, most declared actions are those of larger boards.
    const own = onSquares.size ? others : declared.actions;
    for (const action of [...own.filter((one) => !general.includes(one)), ...general, ...others]) {
      if (buttons.has(action)) continue;
      buttons.set(action, element("button", { type: "button" }, action));
      Object.assign(buttons.get(action).dataset, { do: "act", value: action, repeats: "" });
      screen.find(".actions").append(buttons.get(action));
    }
    for (const [action, button] of buttons) {
      if (document.activeElement === button && !legal.includes(action)) screen.focus();
      button.disabled = !legal.includes(action);
    }
  }

  function draw({ state, status_text: where, legal_actions: legal }) {
    screen.show(state, where, legal);
    screen.prompt(PROMPTS[state.status]);
    drawButtons(state, legal);
  }

  async function hint() {
    const asked = table.session;
    const { status, actions } = await table.api.hint(asked);
    if (asked !== table.session || table.isBehind) return; // The player has gone on.
    const failures = {
      unsolvable: "This level cannot be won from here.",
      unknown: "No way was found.",
    };
    screen.say(failures[status] ?? (actions.length ? `Try ${actions[0]}.` : PROMPTS.solved));
  }

  const act = table.atOnce((turn, action) => turn.act(action));
  function key(name) {
    if (keys.has(name)) act(keys.get(name));
    return keys.has(name);
  }
  const second = ({ dataset }) => dataset.second && act(dataset.second);
  listenForGestures(screen.find(".stage"), { swipe: key, second });
  screen.root.classList.toggle(
    "swipes",
    [...keys.keys()].some((one) => one.startsWith("arrow")),
  );
  if (declared.has_secrets) screen.find(".keys").replaceChildren();
  for (const [name, action] of Object.entries(declared.keys)) {
    screen.find(".keys").append(element("li", {}, element("kbd", {}, name), ` ${action}`));
  }
  const own = Object.fromEntries([...keys.keys()].map((name) => [name, "key"]));
  return {
    draw,
    commands: { act, key, hint: inTurn(() => void table.aside(hint())) },
    keys: { i: "hint", ...own },
  };
}
