// A plain screen for any other game: the server's picture, and a button for each legal action.

import { element, setText } from "./dom.js";
import { ROOT } from "./server.js";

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
  spell: (action) => action,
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

function controls({ screen, table }) {
  const { inTurn } = table;

  function draw({ id, game, state, status_text: where, legal_actions: actions, version }) {
    const picture = `v1/games/${game}/sessions/${id}/board?format=svg&at=${version}`;
    screen.show(state, where, new URL(picture, ROOT));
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
    const { status, actions } = await table.api.hint(table.session);
    const failures = {
      unsolvable: "This level cannot be won from here.",
      unknown: "No way was found.",
    };
    screen.say(failures[status] ?? (actions.length ? `Try ${actions[0]}.` : PROMPTS.solved));
  }

  const act = inTurn((turn, action) => turn.act(action));
  return { draw, commands: { act, hint: inTurn(hint) }, keys: { i: "hint" } };
}
