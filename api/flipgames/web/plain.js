// A screen for any other game, from the keys, actions and cells that it declares.

import { element, setText } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { keyOf } from "./input.js";
import { Actions, COMMANDS } from "./plain-actions.js";
import { Board } from "./plain-board.js";
import { Forms } from "./plain-forms.js";
import { aboutScore, nameOfKey, promptFor, wordsFor } from "./plain-words.js";
import { STAYS } from "./standings.js";

const NO_CONTROLS = { actions: [], keys: {}, has_generator: true };
const NO_HINT = {
  found: "This level is won.",
  unsolvable: "This level cannot be won from here.",
  unknown: "No way was found.",
};

/** It takes the game's description, or only its summary if that could not be had. */
export function plainGame({ id, title, rules, hints = true, controls: declared = NO_CONTROLS }) {
  const actions = new Actions(declared);
  const game = {
    id,
    title,
    rules,
    actions,
    hasSecrets: declared.has_secrets,
    hasScore: declared.has_score,
    lacksHints: !hints,
    hasSwipes: Object.keys(declared.keys).some((key) => /^arrow/i.test(key)),
    lacksGenerator: !declared.has_generator,
    look: "plain",
    noun: "Level",
    Board,
    waysOut: ["next-level"],
    canLoseByRestart: ({ moves }) => moves > 0,
    spell: actions.spell,
    scoreOf: aboutScore,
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

function controls(game, declared, { screen, table, day, startAnother }) {
  const { inTurn, atOnce, onceKnown } = table;
  const keys = new Map(Object.entries(declared.keys).map(([key, one]) => [key.toLowerCase(), one]));
  const buttons = new Map(game.hasSecrets ? [] : [["undo", screen.button("undo")]]);
  const state = () => table.session.state;
  const prompt = () => promptFor(game, state(), day);
  const isLegal = (action) => !day.isFinished && game.actions.mayBeLegal(table.session, action);
  const forms = new Forms(game.actions, screen, {
    play: (action, refused) => atOnce((turn) => play(turn, action, refused))(),
    fill: playSquare,
    redraw,
  });

  /** A button stays once it is there, so that no other comes under the finger. */
  function addButtons({ cells = [] }, legal) {
    const onSquares = new Set(cells.flat().flatMap((one) => [one.action, one.second_action]));
    onSquares.delete(undefined);
    // A flagged square has "flag b3" and no "b3", which is still that square's and no button's.
    const isOfASquare = (action) =>
      onSquares.has(action) || [...onSquares].some((one) => one.endsWith(` ${action}`));
    const others = legal.filter((one) => !isOfASquare(one));
    // With squares to press, most declared actions are those of larger boards.
    for (const action of [...(onSquares.size ? [] : declared.actions), ...others]) {
      if (buttons.has(action) || COMMANDS.includes(action)) continue;
      buttons.set(action, element("button", { type: "button" }, wordsFor(action)));
      Object.assign(buttons.get(action).dataset, { do: "act", value: action, repeats: "" });
      screen.find(".actions").append(buttons.get(action));
    }
  }

  function redraw() {
    forms.draw(table.session);
    screen.show(state(), table.session.status_text, { isLegal, chosen: forms.chosen });
  }

  function draw({ state, legal_actions: legal }) {
    const { status, level, level_count: levels } = state;
    // Or else Enter would press the last move's button again.
    if (status !== "playing" && document.activeElement.matches(":is(.squares, .actions, .forms) *"))
      screen.focus();
    redraw();
    screen.prompt(prompt());
    if (!game.actions.types.size) addButtons(state, legal);
    // They can still be pressed, since a move that is waiting may make them legal.
    for (const [action, button] of buttons) button.ariaDisabled = String(!isLegal(action));
    const isNext = status === "solved" || (status === "playing" && level < levels);
    setText(screen.button("goOn"), isNext ? "Next level" : "New game");
    const isStuck = status === "deadlocked" && day.isUnderWay;
    const why = isStuck
      ? "Your entry can still earn a place."
      : "This level is still being played.";
    screen.enable("goOn", status !== "playing" && !isStuck, why);
  }

  function refuse(reason) {
    if (state().status === "playing") screen.say(reason, "bad");
    else screen.prompt(prompt());
  }

  /** Behind other moves, only the server can tell whether it is legal. */
  async function play(turn, action, refused = () => {}) {
    const mayBeLegal = table.isBusy || isLegal(action);
    const answer = mayBeLegal ? await turn.act(action).catch(ifMisfit) : {};
    if (answer.changed) return;
    refused();
    // A typed action is refused in its author's words.
    if (answer.outcome === "limit_reached") screen.say(answer.message, "bad");
    else if (action === "undo") refuse("There is no move to undo.");
    else refuse((action.type && answer.message) || `${wordsFor(game.spell(action))} is blocked.`);
  }

  /** What a square does is read when the moves before it are answered, since they may change it. */
  function playSquare(index, slot, values, refused) {
    const { level } = state();
    onceKnown((turn) => {
      const squares = state().cells.flat();
      if (state().level !== level || !squares.some((one) => one.action ?? one.second_action))
        return;
      const carried = squares[index]?.[slot];
      const action = values ? carried?.type === values.type && { ...values, ...carried } : carried;
      if (isLegal(action) && (values || !game.actions.lackedBy(action).length))
        return play(turn, action, refused);
      refused?.();
      refuse(values && action ? "That cannot go in this square." : "That square is blocked.");
    })();
  }

  function pressSquare(index, slot) {
    if (forms.choose(Number(index), slot)) screen.prompt(prompt());
    else playSquare(index, slot);
  }

  function goOn() {
    if (day.isUnderWay && state().status === "deadlocked") return;
    // An Enter that was typed ahead must not leave a game whose end the player has not seen.
    if (["completed", "deadlocked"].includes(table.session?.state.status) && !table.isBehind)
      return startAnother();
    onceKnown((turn) => isLegal("next-level") && turn.act("next-level"))();
  }

  async function hint() {
    const asked = table.session;
    const { status, actions } = await table.api.hint(asked);
    if (asked !== table.session || table.isBehind) return; // The player has gone on.
    screen.say(actions.length ? `Try ${wordsFor(game.spell(actions[0]))}.` : NO_HINT[status]);
  }

  const act = atOnce(play);
  function key(name, isHeld) {
    if (name === "enter" && table.session && state().status !== "playing") goOn();
    // A held key goes at the server's pace, so that no moves pile up to be played after it is let go.
    else if (keys.has(name) && !(isHeld && table.isBusy)) act(keys.get(name));
    return keys.has(name);
  }

  const second = ({ dataset }) => dataset.second && pressSquare(dataset.value, "second_action");
  // A key that the game declares comes first, except in a field.
  screen.root.addEventListener("keydown", (event) => {
    if (keys.has(keyOf(event)) && !event.target.matches("input, select")) return;
    if (forms.takeKey(event)) event.stopImmediatePropagation();
  });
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
  screen.button("hint").hidden = game.lacksHints;
  const all = (names, command) => Object.fromEntries(names.map((name) => [name, command]));
  return {
    draw,
    commands: {
      act,
      key,
      goOn,
      press: (index) => pressSquare(index, "action"),
      undo: () => (day.isFinished ? screen.say(STAYS) : act("undo")),
      hint: inTurn(() => void table.aside(hint())),
    },
    keys: {
      enter: "goOn",
      ...all(game.lacksHints ? [] : ["i"], "hint"),
      ...all(undoKeys, "undo"),
      ...all([...keys.keys()], "key"),
    },
    heldKeys: [...keys.keys()].filter((name) => name.startsWith("arrow")),
  };
}

/** An action that breaks its model is a slip of the player's, like one that the rules refuse. */
function ifMisfit(error) {
  const [fault] = error.status === 422 ? error.problem.errors : [];
  if (!fault) throw error;
  const field = fault.pointer.split("/")[2];
  return { message: field ? `${wordsFor(field)}: ${fault.detail}` : fault.detail };
}

const legendOf = ([names, words]) =>
  element(
    "li",
    {},
    ...names.flatMap((name) => [element("kbd", {}, nameOfKey(name)), " "]),
    words.toLowerCase(),
  );
