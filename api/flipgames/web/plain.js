// A plain screen for any other game: the server's picture, and a button for each legal action.

import { urlOf } from "./api.js";
import { element, setText } from "./dom.js";

const PROMPTS = {
  playing: "Choose a move.",
  solved: "This level is won.",
  completed: "Every level is won.",
  deadlocked: "This level is lost. Undo, or restart.",
};

export const plainGame = ({ id, title }) => ({
  id,
  title,
  look: "plain",
  noun: "Level",
  Board,
  canLoseByRestart: ({ moves }) => moves > 0,
  controls,
});

class Board {
  #root;

  constructor(root) {
    this.#root = root;
  }

  /** A replay has no session to draw, so it has no `picture` and shows the board's text. */
  draw({ board, moves, par }, picture) {
    const find = (selector) => this.#root.querySelector(selector);
    setText(find(".moves"), moves);
    setText(find(".par"), par ?? "–");
    setText(find("pre"), board);
    Object.assign(find("img"), { alt: board, hidden: !picture }, picture && { src: picture });
    find("pre").hidden = Boolean(picture);
  }
}

function controls({ screen, connection, queue, inTurn }) {
  function draw({ state, status_text: where, legal_actions: actions, version }) {
    screen.show(state, where, urlOf(`${connection.path}/board?format=svg&at=${version}`));
    screen.prompt(PROMPTS[state.status]);
    const [list, focused] = [screen.find(".actions"), document.activeElement];
    const hadFocus = list.contains(focused);
    const buttons = actions.map((action) => {
      const button = element("button", { type: "button" }, action);
      Object.assign(button.dataset, { do: "act", value: action, repeats: "" });
      return button;
    });
    list.replaceChildren(...buttons);
    if (hadFocus)
      (buttons.find((one) => one.textContent === focused.textContent) ?? screen).focus();
  }

  async function hint() {
    const { status, actions } = await connection.get("/hint");
    const failures = {
      unsolvable: "This level cannot be won from here.",
      unknown: "No way was found.",
    };
    screen.say(failures[status] ?? (actions.length ? `Try ${actions[0]}.` : PROMPTS.solved));
  }

  const act = inTurn((action) => queue.change("/actions", { action }));
  return { draw, commands: { act, hint: inTurn(hint) }, keys: { i: "hint" } };
}
