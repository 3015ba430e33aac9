// The start page.

import { fromTemplate, notify } from "./dom.js";
import { start } from "./start.js";
import { pickFile, readSave, recall } from "./storage.js";

export function showHome(main) {
  document.title = "flipgames";
  main.replaceChildren(fromTemplate("home"));
  const notice = main.querySelector(".notice");
  const cards = [...main.querySelectorAll(".card")];
  for (const card of cards) addStarters(card, card.dataset.game, notice);

  main.querySelector("[data-do=open]").onclick = () =>
    pickFile(async (file) => {
      try {
        const save = await readSave(file);
        if (!cards.some((card) => card.dataset.game === save.game)) {
          throw new Error(`${file.name} is a save of another game.`);
        }
        await start(save.game, { save }, notice);
      } catch (error) {
        notify(notice, error.message);
      }
    });
}

function addStarters(card, game, notice) {
  card.append(fromTemplate("starters"));
  card.querySelector("[data-do=campaign]").onclick = () => start(game, {}, notice);

  const save = recall(`${game}.save`);
  const resume = card.querySelector("[data-do=resume]");
  resume.hidden = !save;
  resume.onclick = () => start(game, { save }, notice);

  const form = card.querySelector("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    const { seed, difficulty } = form.elements;
    start(game, { generate: { seed: seed.valueAsNumber, difficulty: difficulty.value } }, notice);
  };
}
