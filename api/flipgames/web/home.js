// The start page.

import { element, fromTemplate } from "./dom.js";
import { explainingSave, pickSave } from "./files.js";
import { GAMES } from "./games.js";
import { listen } from "./input.js";
import { go, start, startReplay } from "./start.js";
import { currentName, KINDS, recall, saveName, sortSaves } from "./storage.js";
import { DAILY_DIFFICULTY, dailySeed } from "./titles.js";

export function showHome() {
  const home = fromTemplate("home").firstElementChild;
  const cards = [...GAMES.values()].map((game) => {
    const plain = element("article", { className: "card" }, element("h2", {}, game.title));
    const card = home.querySelector(`[data-game="${game.id}"]`) ?? plain;
    fillCard(card, game);
    return card;
  });
  home.querySelector(".cards").replaceChildren(...cards);
  listen(home, {
    open: () => pickSave((game, save, name) => start(game, { save }, explainingSave(name))),
    replay: () => pickSave(startReplay),
  });
  document.title = "flipgames";
  document.querySelector("main").replaceChildren(home);
}

function fillCard(card, game) {
  const generate = (seed, difficulty) => start(game, { generate: { seed, difficulty } });
  card.append(fromTemplate("starters"));
  listen(card, {
    campaign: () => start(game, {}),
    today: () => generate(dailySeed(new Date()), DAILY_DIFFICULTY),
  });

  const form = card.querySelector("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    generate(form.elements.seed.valueAsNumber, form.elements.difficulty.value);
  };

  const showKept = () => card.querySelector(".kept").replaceChildren(...keptButtons(game));
  showKept();
  sortSaves(game).then(showKept, () => {});
}

function* keptButtons(game) {
  const button = (label, detail, onclick) =>
    element("button", { type: "button", onclick }, `${label} `, element("span", {}, detail));
  for (const kind of KINDS) {
    const current = recall(currentName(game, kind));
    if (current) yield button("Continue", current.title, () => go(`${game.id}/${current.id}`));
  }
  for (const kind of KINDS) {
    const save = recall(saveName(game, kind));
    if (save)
      yield button("Load your save", kind, () => start(game, { save }, explainingSave("That")));
  }
}
