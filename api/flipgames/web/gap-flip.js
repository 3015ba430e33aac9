// Gap Flip: it draws the state and posts what is chosen. Landings and legality come from the server.

import { request } from "./api.js";
import { setText } from "./dom.js";
import { placeOf, Room } from "./gap-flip-room.js";
import { sound, soundIsOn, toggleSound } from "./sound.js";
import { start } from "./start.js";
import { download, keep, pickFile, readSave, recall } from "./storage.js";

const SAVE = "gap-flip.save";
const AXES = ["horizontal", "vertical"];
const KEYS = {
  ...Object.fromEntries([..."12345678"].map((digit) => [digit, "choose"])),
  h: "horizontal",
  v: "vertical",
  enter: "commit",
  u: "undo",
  r: "restart",
  n: "leave",
  i: "hint",
  k: "save",
  l: "load",
  m: "sound",
  f: "fullScreen",
  escape: "pause",
};
const PROMPTS = {
  playing: "Choose a token, then a flip, then its outline.",
  solved: "Every token is on its goal.",
  completed: "That was the last room. Well played!",
};
const NO_HINT = {
  found: "This room is already solved.",
  unsolvable: "This room cannot be solved.",
  unknown: "This room is too large for a hint.",
};

export function playGapFlip(area) {
  const room = new Room(area.find(".room"));
  const paused = area.find(".paused");
  let choice = {};
  let drawn;

  const tokens = () => area.session.state.tokens;
  const chosen = () => tokens().find(({ id }) => id === choice.token);
  const isLegal = (wanted) =>
    area.session.legal_actions.some((action) =>
      Object.entries(wanted).every(([field, value]) => action[field] === value),
    );
  const canFlip = (axis) => isLegal({ type: "flip", token: choice.token, axis });
  const wayOut = ({ level, level_count }) => (level === level_count ? "finish" : "next-room");

  function draw(session) {
    const { state } = session;
    if (session !== drawn) {
      // An outline is for one position only, and a chosen token for one room.
      const stays = state.level === drawn?.state.level && state.status === "playing";
      choice = stays ? { token: choice.token } : {};
      area.say(PROMPTS[state.status]);
      drawn = session;
    }
    area.heading(
      `Gap Flip · Room ${state.level} of ${state.level_count}`,
      state.name || `Room ${state.level}`,
    );
    setText(area.find(".moves"), state.moves);
    setText(area.find(".par"), state.par ?? "–");
    room.draw(state, chosen(), choice.axis);
    for (const axis of AXES) {
      area.button(axis).disabled = !canFlip(axis);
      area.button(axis).ariaPressed = String(choice.axis === axis);
    }
    area.button("undo").disabled = !isLegal({ type: "undo" });
    area.button("leave").disabled = !isLegal({ type: wayOut(state) });
    setText(area.button("leave"), wayOut(state) === "finish" ? "Finish" : "Next room");
  }

  async function post(route, body) {
    const { outcome, message, effect, session } = await area.connection.change(route, body);
    sound(outcome);
    // The server's messages count cells from 0, and this page counts from 1.
    const moved = effect?.token && `${effect.token} moved to ${placeOf(effect.to)}.`;
    const isWon = effect && session.state.status !== "playing";
    area.say(isWon ? PROMPTS[session.state.status] : moved || message);
  }
  const act = (action) => post("/actions", { action });

  function choose(number) {
    const token = tokens()[number - 1];
    choice = { token: token?.id };
    area.redraw();
    if (!token) return area.say(`This room has no token ${number}.`);
    area.say(
      `${token.id} is chosen. ${AXES.some(canFlip) ? "Pick a flip." : "It cannot flip now."}`,
    );
  }

  function aim(axis) {
    if (!chosen()) return area.say("Choose a token first.");
    const fromButton = document.activeElement === area.button(axis);
    choice.axis = canFlip(axis) ? axis : undefined;
    area.redraw();
    if (!choice.axis) return area.say(`${choice.token} has no ${axis} flip now.`);
    area.say(`Select the outline to land ${choice.token} on ${placeOf(chosen().flips[axis])}.`);
    if (fromButton) area.button("commit").focus({ preventScroll: true });
  }

  async function hint() {
    const asked = area.session;
    const { status, distance, actions } = await area.connection.get("/hint");
    if (asked !== area.session) return; // Another tab has moved since.
    if (!actions.length) return area.say(NO_HINT[status]);
    choice = { token: actions[0].token, axis: actions[0].axis };
    area.redraw();
    area.say(`Hint: the ${choice.axis} flip of ${choice.token}; ${distance} to go.`);
  }

  async function save() {
    const kept = keep(SAVE, await area.connection.get("/save"));
    area.say(kept ? "Saved in this browser." : "This browser cannot keep it. Use Download.");
  }

  async function load(saved) {
    if (!saved) return area.say("This browser has no save yet.");
    try {
      await post("/load", { save: saved });
    } catch (problem) {
      if (problem.code !== "session_not_found") throw problem;
      await start(area.game, { save: saved }, area.notice);
    }
  }

  function pause() {
    if (!paused.open) return paused.showModal();
    paused.close();
    area.root.focus({ preventScroll: true });
  }

  function fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else area.root.requestFullscreen?.().catch(() => area.say("Full screen is not available."));
  }

  const showSound = () => setText(area.button("sound"), soundIsOn() ? "Sound on" : "Sound off");
  const move = (command) => (value) => paused.open || area.inTurn(command)(value);

  showSound();
  area.button("fullScreen").hidden = !document.fullscreenEnabled;
  request(area.game).then(
    ({ hints }) => Object.assign(area.button("hint"), { hidden: !hints }),
    () => {}, // The button stays, and a hint that is refused says why.
  );
  area.open({
    draw,
    keys: KEYS,
    commands: {
      choose: move(choose),
      horizontal: move(() => aim("horizontal")),
      vertical: move(() => aim("vertical")),
      commit: move(() => choice.axis && act({ type: "flip", ...choice })),
      undo: move(() => act({ type: "undo" })),
      leave: move(() => act({ type: wayOut(area.session.state) })),
      restart: move(() => post("/restart")),
      hint: move(hint),
      save: move(save),
      load: move(() => load(recall(SAVE))),
      download: move(async () => download(await area.connection.get("/save"))),
      open: () => pickFile(move(async (file) => load(await readSave(file)))),
      sound() {
        toggleSound();
        showSound();
      },
      pause,
      fullScreen,
    },
  });
}
