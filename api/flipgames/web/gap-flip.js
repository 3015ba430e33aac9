// Gap Flip's controls. They post what is chosen; corridors, landings and legality come from the server.

import { comforts } from "./comforts.js";
import { setText } from "./dom.js";
import { AXES, gapsOf, placeOf, Room } from "./gap-flip-room.js";
import { sound } from "./sound.js";
import { STAYS } from "./standings.js";

const KEYS = {
  ...Object.fromEntries([..."12345678abcdeg"].map((key) => [key, "choose"])),
  h: "horizontal",
  v: "vertical",
  enter: "commit",
  u: "undo",
  n: "leave",
  i: "hint",
  m: "sound",
  f: "fullScreen",
  escape: "pause",
};
const NO_HINT = {
  found: "This room is already solved.",
  unsolvable: "This room cannot be solved.",
  unknown: "This room is too large for a hint.",
};

export const gapFlip = {
  id: "gap-flip",
  title: "Gap Flip",
  noun: "Room",
  rules: [
    "Get every token onto the square that has its letter, all at the same time.",
    "A token's corridor is the open floor along its row or column, up to a wall or another token.",
    "A flip mirrors the token in its corridor, so the gaps on its two sides change places.",
    "Choose a token, press Horizontal Flip or Vertical Flip, and select the outline to land there.",
    "Undo takes back a flip, and Restart resets the room. Next room leaves one that is solved.",
  ],
  Board: Room,
  hasEditor: true,
  waysOut: ["next-room", "finish"],
  canLoseByRestart: ({ moves }) => moves > 0,
  spell: ({ type, token, axis }) => (type === "flip" ? `${token} ${axis[0]}` : type),
  showing: ({ tokens }, { token, axis }) => ({
    chosen: tokens.find(({ id }) => id === token),
    axis,
  }),
  controls,
};

const isLastRoom = (state) => state.level === state.level_count;

function aboutFlip(token, axis) {
  if (!token.flips[axis]) return `No ${axis} flip: those gaps are equal.`;
  return `The ${axis} flip swaps gaps of ${gapsOf(token, axis).join(" and ")}.`;
}
const aboutFlips = (token) => AXES.map((axis) => aboutFlip(token, axis)).join(" ");

function promptFor(state, chosen) {
  if (state.status === "completed") return "That was the last room. Well played!";
  if (state.status === "solved") {
    return `Every token is on its goal. Press ${isLastRoom(state) ? "Finish" : "Next room"}.`;
  }
  if (chosen && state.level === 1 && !state.moves) {
    const first = chosen.flips.horizontal ? "Horizontal" : "Vertical";
    return `Get ${chosen.id} onto its square. Press ${first} Flip to see where it would land.`;
  }
  if (chosen) return `Get ${chosen.id} onto its square. ${aboutFlips(chosen)}`;
  return "Get each token onto its own square. Choose one: a flip swaps the gaps on its two sides.";
}

function controls({ screen, table, day }) {
  const { inTurn, atOnce } = table;
  let choice = {};
  let level;
  let hasJustLeft = false;
  /** The hint that is on its way, if any. */
  let hinting;

  const state = () => table.session.state;
  const isPlaying = () => state().status === "playing" || table.isBehind;
  const chosen = () => state().tokens.find(({ id }) => id === choice.token && isPlaying());
  const isLegal = (wanted) =>
    table.session.legal_actions.some((action) =>
      Object.entries(wanted).every(([field, value]) => action[field] === value),
    );
  const canFlip = (axis) => isLegal({ type: "flip", token: choice.token, axis });
  const wayOut = () => ({ type: isLastRoom(state()) ? "finish" : "next-room" });

  function whyNoFlip(axis) {
    if (state().status !== "playing") return "This room is solved.";
    return chosen() ? aboutFlip(chosen(), axis) : "Choose a token first.";
  }

  function draw() {
    // A chosen token is for one room. An outline is for one position, which may be yet to come.
    const { tokens } = state();
    const kept = state().level === level ? choice : {};
    const axis = table.isBehind ? kept.axis : undefined;
    choice = { token: tokens.length === 1 ? tokens[0].id : kept.token, axis };
    level = state().level;
    redraw();
    screen.prompt(promptFor(state(), chosen()));
  }

  function redraw() {
    const shown = state().status === "playing" ? { chosen: chosen(), axis: choice.axis } : {};
    screen.show(state(), table.session.status_text, shown);
    for (const axis of AXES) {
      screen.enable(axis, canFlip(axis), whyNoFlip(axis));
      screen.button(axis).ariaPressed = String(choice.axis === axis);
    }
    const whyNoUndo = day.isFinished ? STAYS : "There is no flip to undo in this room.";
    screen.enable("undo", isLegal({ type: "undo" }) && !day.isFinished, whyNoUndo);
    const isCompleted = state().status === "completed";
    screen.enable(
      "leave",
      isLegal(wayOut()),
      isCompleted ? "The game is finished." : "Solve this room first.",
    );
    setText(screen.button("leave"), isLastRoom(state()) ? "Finish" : "Next room");
  }

  async function act(turn, action) {
    [choice.axis, hasJustLeft] = [undefined, false];
    const { outcome, message, effect } = await turn.act(action);
    sound(outcome);
    hasJustLeft = outcome === "next_room" || outcome === "completed";
    if (choice.axis && !table.isBehind && chosen()) return aim(choice.axis);
    if (!effect) return screen.say(message);
    if (!effect.token || state().status !== "playing") return;
    // The server's messages count cells from 0, and this page counts from 1.
    const next = chosen()?.id === effect.token ? aboutFlips(chosen()) : "";
    const what =
      outcome === "undone" ? `Undone: ${effect.token} is back at` : `${effect.token} moved to`;
    screen.say(`${what} ${placeOf(effect.to)}. ${next}`);
  }

  function choose(key) {
    const { tokens } = state();
    const token = tokens[key - 1] ?? tokens.find(({ id }) => id === key.toUpperCase());
    if (!isPlaying()) return screen.prompt(promptFor(state()));
    if (token && token.id === choice.token && choice.axis) return aim(choice.axis);
    choice = { token: token?.id };
    redraw();
    const lacking = `This room has no token ${key.toUpperCase()}.`;
    screen.say(token ? `${token.id} is chosen. ${promptFor(state(), token)}` : lacking);
  }

  function aim(axis) {
    if (!chosen()) return screen.say("Choose a token first.");
    choice.axis = axis;
    if (table.isBehind) return; // The outline is drawn when the moves before it are answered.
    const fromButton = document.activeElement === screen.button(axis);
    if (!canFlip(axis)) choice.axis = undefined;
    redraw();
    screen.say(
      `${aboutFlip(chosen(), axis)} ${choice.axis ? "Select the outline to land there." : ""}`,
    );
    if (fromButton && choice.axis) screen.button("commit").focus({ preventScroll: true });
  }

  async function hint() {
    const asked = table.session;
    choice.axis = undefined;
    const { status, distance, actions } = await table.api.hint(asked);
    if (asked !== table.session || table.isBehind || choice.axis) return; // The player has gone on.
    if (!actions.length) return screen.say(NO_HINT[status]);
    choice = { token: actions[0].token, axis: actions[0].axis };
    redraw();
    screen.say(
      `Hint: the ${choice.axis} flip of ${choice.token}; ${distance} to go. Select the outline.`,
    );
  }

  return {
    draw,
    keys: KEYS,
    commands: {
      choose: atOnce((_, key) => choose(key)),
      horizontal: atOnce(() => aim("horizontal")),
      vertical: atOnce(() => aim("vertical")),
      commit() {
        const flip = (turn) => choice.axis && act(turn, { type: "flip", ...choice });
        // With no outline yet, Enter is meant for the hint's. No other input waits for a hint.
        async function flipOnceAimed(turn) {
          if (!choice.axis) await hinting;
          await flip(turn);
        }
        (choice.axis ? atOnce(flip) : inTurn(flipOnceAimed))();
      },
      undo: atOnce((turn) => (day.isFinished ? screen.say(STAYS) : act(turn, { type: "undo" }))),
      leave() {
        // A second tap, which a phone may not report as a double one, must not skip a room.
        atOnce((turn) => (hasJustLeft && !isLegal(wayOut())) || act(turn, wayOut()))();
        inTurn(() => {})(); // Later input must wait to learn which tokens the next room has.
      },
      hint() {
        screen.focus(); // The next Enter is meant for the outline.
        inTurn(() => {
          hinting = table.aside(hint());
        })();
      },
      ...comforts(screen),
    },
  };
}
