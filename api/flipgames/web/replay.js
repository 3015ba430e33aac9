// Replaying a save. The server gives each step's state, a page of them at a time.

import { setText } from "./dom.js";
import { explainingSave } from "./files.js";
import { listen } from "./input.js";
import { Screen } from "./screen.js";
import { keyedApiOf, report } from "./server.js";

const STEP_MS = 700;

const inWords = (action) =>
  action.replace(/ h$/, " horizontal").replace(/ v$/, " vertical").replace("-", " ");

export function replay(game, save) {
  const screen = new Screen(game, "replay");
  const slider = screen.find("input");
  const length = save.actions?.length ?? 0;
  let page = { first: 0, states: [] };
  let step = 0;
  let isFetching = false;
  let timer;

  async function fetchPage(first) {
    isFetching = true;
    const body = { save, frames: true, first_frame: first };
    const answer = await keyedApiOf(game)
      .replay(body)
      .catch((error) => report(error, () => show(step), explainingSave("That")));
    isFetching = false;
    if (!answer) return pause();
    page = { first, states: [answer.start, ...answer.frames.map(({ state }) => state)] };
    show(step);
  }

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, length));
    const state = page.states[step - page.first];
    // A page starts a little early, so that a step back does not need another.
    if (!state) return isFetching || fetchPage(Math.max(0, step - 100));
    screen.show(state, "");
    screen.prompt(
      step
        ? `Step ${step} of ${length}: ${inWords(save.actions[step - 1])}.`
        : `The start, with ${length} to play.`,
    );
    Object.assign(slider, { max: length, value: step });
    screen.enable("back", step > 0);
    screen.enable("step", step < length);
    screen.enable("play", length > 0);
    if (step === length) pause();
  }

  function pause() {
    timer = clearInterval(timer);
    setText(screen.button("play"), "Play");
  }

  function playOrPause() {
    if (timer) return pause();
    timer = setInterval(() => isFetching || show(step + 1), STEP_MS);
    setText(screen.button("play"), "Pause");
    show(step === length ? 0 : step + 1);
  }

  function jump(to) {
    pause();
    show(to);
  }

  slider.oninput = () => jump(slider.valueAsNumber);
  const commands = { back: () => jump(step - 1), step: () => jump(step + 1), play: playOrPause };
  listen(screen.root, commands, { arrowleft: "back", arrowright: "step", p: "play" });
  show(0);
  return pause;
}
