// Replaying a run. The server gives each step's state, a page of them at a time.

import { setText } from "./dom.js";
import { explainingSave } from "./files.js";
import { listen } from "./input.js";
import { entryOf } from "./library.js";
import { clearTrouble } from "./notice.js";
import { chart, pointsOf, sourceOf, stepsOf, withLegend } from "./review.js";
import { Screen } from "./screen.js";
import { isLost, report } from "./server.js";
import { go, resume } from "./start.js";

const STEP_MS = 700;

const inWords = (action) =>
  action.replace(/ h$/, " horizontal").replace(/ v$/, " vertical").replace("-", " ");

function wayOut(game, id) {
  const entry = id && entryOf(id);
  if (entry) return ["Back to the game", () => resume(game, entry)];
  const isLink = id?.length === 40;
  return isLink
    ? ["Back to watching", () => go(`${game.id}/watch/${id}`)]
    : ["Your games", () => go("")];
}

/** Of the session or link with this `id`, or else of a `save`. */
export function replay(game, { id, save, step: firstStep = 0 }) {
  const screen = new Screen(game, "replay");
  const slider = screen.find("input");
  let source;
  let actions = [];
  let page = { first: 0, steps: [] };
  let step = firstStep;
  let isFetching = false;
  let timer;

  async function fetchPage() {
    isFetching = true;
    try {
      source ??= await sourceOf(game, id, save);
      // A page starts a little early, so that a step back does not need another.
      const first = Math.max(0, Math.min(step, source.save.actions.length) - 100);
      const answer = await source.frames(first, false);
      page = { first, steps: stepsOf(game, answer, source.save.actions.slice(first)) };
      // A live run may have been restarted since its save was read.
      actions = source.save.actions.slice(
        0,
        answer.next_frame ? undefined : first + answer.frames.length,
      );
    } catch (error) {
      return fail(error);
    } finally {
      isFetching = false;
    }
    if (screen.root.isConnected) clearTrouble();
    show(step);
    screen.find(".review").hidden = screen.button("mistake").hidden = !source.hasReview;
    if (source.hasReview) withLegend(screen.find(".legend"), addReview);
  }

  /** Distances take a search, so the replay does not wait for them. */
  async function addReview() {
    const asked = page;
    const answer = await source.frames(asked.first, true);
    asked.steps = stepsOf(game, answer, source.save.actions.slice(asked.first));
    if (page === asked && !isFetching) show(step);
    return true;
  }

  function fail(error) {
    pause();
    if (!screen.root.isConnected) return;
    if (isLost(error)) {
      return screen.end("This game is no longer on the server.", { "Your games": () => go("") });
    }
    screen.say("The replay is not loaded.", "bad");
    screen.enable("play", true);
    report(error, fetchPage, explainingSave("That"));
  }

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, actions.length));
    const { state, better } = page.steps[step - page.first] ?? {};
    if (!state) return isFetching || fetchPage();
    screen.show(state, "", better && game.showing?.(state, better));
    const where = step
      ? `Step ${step} of ${actions.length}: ${inWords(actions[step - 1])}.`
      : `The start, with ${actions.length} to play.`;
    const advice =
      better &&
      ` Next comes ${inWords(actions[step])}, which loses ground. Better: ${inWords(game.spell(better))}.`;
    screen.prompt(where + (advice ?? ""));
    showReview(state.level);
    Object.assign(slider, { max: actions.length, value: step });
    screen.enable("back", step > 0);
    screen.enable("step", step < actions.length);
    screen.enable("play", actions.length > 0);
    if (step === actions.length) pause();
  }

  function showReview(level) {
    const isKnown = page.steps.some(({ distance }) => distance != null);
    const drawn = isKnown ? chart(pointsOf(page.steps, level), step - page.first) : "";
    screen.find(".review div").replaceChildren(drawn);
    screen.enable("mistake", nextMistake() !== undefined);
  }

  /** After the last one it goes round to the first. */
  function nextMistake() {
    const all = page.steps.flatMap(({ better }, index) => (better ? [page.first + index] : []));
    return all.find((one) => one > step) ?? all[0];
  }

  function pause() {
    timer = clearInterval(timer);
    setText(screen.button("play"), "Play");
  }

  function playOrPause() {
    if (timer) return pause();
    timer = setInterval(() => isFetching || show(step + 1), STEP_MS);
    setText(screen.button("play"), "Pause");
    show(step === actions.length ? 0 : step + 1);
  }

  function jump(to) {
    pause();
    show(to);
  }

  const [label, leave] = wayOut(game, id);
  setText(screen.button("leave"), label);
  slider.oninput = () => jump(slider.valueAsNumber);
  const commands = {
    back: () => jump(step - 1),
    step: () => jump(step + 1),
    play: playOrPause,
    leave,
    mistake: () => jump(nextMistake() ?? step),
  };
  listen(screen.root, commands, {
    arrowleft: "back",
    arrowright: "step",
    p: "play",
    escape: "leave",
  });
  fetchPage();
  return pause;
}
