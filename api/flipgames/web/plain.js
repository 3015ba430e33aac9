// A screen for any other game, from the keys, actions and cells that it declares.

import { element, setText } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { Board } from "./plain-board.js";
import { nameOfKey, promptFor, wordsFor } from "./plain-words.js";

const NO_CONTROLS = { actions: [], keys: {}, has_generator: true };
const GENERAL = ["undo", "next-level"];
const NO_HINT = {
  found: "This level is won.",
  unsolvable: "This level cannot be won from here.",
  unknown: "No way was found.",
};

/** It takes the game's description, or only its summary if that could not be had. */
export function plainGame({ id, title, rules, controls: declared = NO_CONTROLS }) {
  const game = {
    id,
    title,
    rules,
    hasSecrets: declared.has_secrets,
    hasSwipes: Object.keys(declared.keys).some((key) => /^arrow/i.test(key)),
    lacksGenerator: !declared.has_generator,
    look: "plain",
    noun: "Level",
    Board,
    waysOut: ["next-level"],
    canLoseByRestart: ({ moves }) => moves > 0,
    spell: (action) => action,
    /** The request for the game after this one. With no seed, the server picks a secret one. */
    another({ difficulty, save } = {}) {
      if (declared.has_generator) return { generate: { difficulty } };
      // A save of a game with secrets lacks the levels that were not reached.
      return save && !declared.has_secrets ? { levels: save.levels } : {};
    },
    controls: (parts) => controls(game, declared, parts),
  };
  return game;
}

function controls(game, declared, { screen, table, startAnother }) {
  const { inTurn, atOnce, onceKnown } = table;
  const keys = new Map(Object.entries(declared.keys).map(([key, one]) => [key.toLowerCase(), one]));
  const buttons = new Map(game.hasSecrets ? [] : [["undo", screen.button("undo")]]);
  const state = () => table.session.state;
  const isLegal = (action) => table.session.legal_actions.includes(action);

  /** A button stays once it is there, so that no other comes under the finger. */
  function drawButtons({ cells = [] }, legal) {
    const onSquares = new Set(cells.flat().flatMap((one) => [one.action, one.second_action]));
    onSquares.delete(undefined);
    // A flagged square has "flag b3" and no "b3", which is still that square's and no button's.
    const isOfASquare = (action) =>
      onSquares.has(action) || [...onSquares].some((one) => one.endsWith(` ${action}`));
    const others = legal.filter((one) => !isOfASquare(one));
    // With squares to press, most declared actions are those of larger boards.
    for (const action of [...(onSquares.size ? [] : declared.actions), ...others]) {
      if (buttons.has(action) || GENERAL.includes(action)) continue;
      buttons.set(action, element("button", { type: "button" }, wordsFor(action)));
      Object.assign(buttons.get(action).dataset, { do: "act", value: action, repeats: "" });
      screen.find(".actions").append(buttons.get(action));
    }
    // They can still be pressed, since a move that is waiting may make them legal.
    for (const [action, button] of buttons) button.ariaDisabled = String(!legal.includes(action));
  }

  function draw({ state, status_text: where, legal_actions: legal }) {
    const { status, level, level_count: levels } = state;
    screen.show(state, where, legal);
    screen.prompt(promptFor(game, state));
    drawButtons(state, legal);
    const isNext = status === "solved" || (status === "playing" && level < levels);
    setText(screen.button("goOn"), isNext ? "Next level" : "New game");
    screen.enable("goOn", status !== "playing");
    // Or else Enter would press the last move's button again.
    if (status !== "playing" && document.activeElement.matches(".squares *, .actions *"))
      screen.focus();
  }

  function refuse(reason) {
    if (state().status === "playing") screen.say(reason, "bad");
    else screen.prompt(promptFor(game, state()));
  }

  /** Behind other moves, only the server can tell whether it is legal. */
  async function play(turn, action) {
    const mayBeLegal = table.isBusy || isLegal(action);
    const { outcome, changed, message } = mayBeLegal ? await turn.act(action) : {};
    if (changed) return;
    if (outcome === "limit_reached") screen.say(message, "bad");
    else
      refuse(action === "undo" ? "There is no move to undo." : `${wordsFor(action)} is blocked.`);
  }

  /** What a square does is read when the moves before it are answered, since they may change it. */
  function pressSquare(index, field) {
    const { level } = state();
    onceKnown((turn) => {
      const squares = state().cells.flat();
      if (state().level !== level || !squares.some((one) => one.action ?? one.second_action))
        return;
      const action = squares[index]?.[field];
      return isLegal(action) ? play(turn, action) : refuse("That square is blocked.");
    })();
  }

  function goOn() {
    // An Enter that was typed ahead must not leave a game whose end the player has not seen.
    if (["completed", "deadlocked"].includes(table.session?.state.status) && !table.isBehind)
      return startAnother();
    onceKnown((turn) => isLegal("next-level") && turn.act("next-level"))();
  }

  async function hint() {
    const asked = table.session;
    const { status, actions } = await table.api.hint(asked);
    if (asked !== table.session || table.isBehind) return; // The player has gone on.
    screen.say(actions.length ? `Try ${wordsFor(actions[0])}.` : NO_HINT[status]);
  }

  const act = atOnce(play);
  function key(name, isHeld) {
    if (name === "enter" && table.session && state().status !== "playing") goOn();
    // A held key goes at the server's pace, so that no moves pile up to be played after it is let go.
    else if (keys.has(name) && !(isHeld && table.isBusy)) act(keys.get(name));
    return keys.has(name);
  }

  const second = ({ dataset }) => dataset.second && pressSquare(dataset.value, "second_action");
  listenForGestures(screen.find(".stage"), { swipe: key, second });
  screen.root.classList.toggle("swipes", game.hasSwipes);
  screen.button("undo").hidden = Boolean(game.hasSecrets);
  const undoKeys = game.hasSecrets ? [] : ["u", "z"].filter((name) => !keys.has(name));
  if (game.hasSecrets) screen.find(".keys").replaceChildren();
  const legend = [
    ...Object.entries(declared.keys).map(([name, action]) => [[name], wordsFor(action)]),
    ...(undoKeys.length ? [[undoKeys, "undo"]] : []),
    [["Enter"], "go on"],
  ];
  screen.find(".keys").prepend(...legend.map(legendOf));
  const all = (names, command) => Object.fromEntries(names.map((name) => [name, command]));
  return {
    draw,
    commands: {
      act,
      key,
      goOn,
      press: (index) => pressSquare(index, "action"),
      undo: () => act("undo"),
      hint: inTurn(() => void table.aside(hint())),
    },
    keys: { i: "hint", enter: "goOn", ...all(undoKeys, "undo"), ...all([...keys.keys()], "key") },
    heldKeys: [...keys.keys()].filter((name) => name.startsWith("arrow")),
  };
}

const legendOf = ([names, words]) =>
  element(
    "li",
    {},
    ...names.flatMap((name) => [element("kbd", {}, nameOfKey(name)), " "]),
    words.toLowerCase(),
  );
