// The start page.

import { isSignedOut } from "./account.js";
import { aboutAddresses, backup } from "./backup.js";
import { aboutToday, playToday, todayIn } from "./daily.js";
import { element, fromTemplate } from "./dom.js";
import { startDraft } from "./editor.js";
import { download, pickSave } from "./files.js";
import { GAMES } from "./games.js";
import { listen } from "./input.js";
import { library, store } from "./library.js";
import { isGoing, played, showLists } from "./lists.js";
import { inform } from "./notice.js";
import { apiOf, goToTheSite, quietApiOf } from "./server.js";
import { start, startReplay, startSave } from "./start.js";

export function showHome() {
  const home = fromTemplate("home").firstElementChild;
  const cards = [...GAMES.values()].map((game) => {
    const words = [element("h2", {}, game.title), element("p", {}, game.rules?.[0] ?? "")];
    const plain = element("article", { className: "card" }, ...words);
    const card = home.querySelector(`[data-game="${game.id}"]`) ?? plain;
    fillCard(card, game);
    return card;
  });
  home.querySelector(".cards").replaceChildren(...cards);
  if ([...GAMES.values()].some(({ hasScore }) => hasScore))
    home.querySelector(".lead").textContent = "Take as long as you like.";
  home.querySelector(".signed-out").hidden = !isSignedOut();
  listen(home, {
    site: goToTheSite,
    open: () => pickSave(startSave),
    replay: () => pickSave(startReplay),
    backup() {
      const content = backup();
      download("flipgames-backup.json", content, 0);
      if (aboutAddresses(content.games)) inform(aboutAddresses(content.games));
    },
  });
  const refresh = () => showLists(home);
  refresh();
  for (const entry of played())
    if (!entry.save && !GAMES.get(entry.game).hasSecrets) fetchSave(entry);
  addEventListener("storage", refresh);
  document.title = "flipgames";
  document.querySelector("main").replaceChildren(home);
  return () => removeEventListener("storage", refresh);
}

/** Release 1.1 kept only a session's id, which is no use once the server has lost it. */
async function fetchSave({ key, game, sessions }) {
  const save = await apiOf(GAMES.get(game))
    .save(sessions[0])
    .catch(() => undefined);
  const entry = library.get(key);
  if (save && entry && !entry.save) store({ ...entry, save });
}

/** If the server cannot say, the line stays empty, and the button tells what is wrong. */
async function showToday(line, game) {
  const today = await todayIn(game, quietApiOf(game)).catch(() => undefined);
  if (today) line.textContent = aboutToday(game, today);
}

function fillCard(card, game) {
  const generate = (seed, difficulty) => start(game, { generate: { seed, difficulty } });
  card.append(fromTemplate("starters"));
  listen(card, {
    campaign: () => start(game, {}),
    today: () => playToday(game),
    draw: () => startDraft(game),
  });
  card.querySelector("[data-do=draw]").hidden = !game.hasEditor;
  if (played().some((one) => one.game === game.id && one.isCampaign && isGoing(one))) {
    const again = card.querySelector("[data-do=campaign]");
    Object.assign(again, { className: "", textContent: "New campaign" });
  }

  const form = card.querySelector("form");
  for (const part of [form, ...card.querySelectorAll("[data-do=today], .today")])
    part.hidden = game.lacksGenerator;
  if (!game.lacksGenerator) showToday(card.querySelector(".today"), game);
  const { seed, difficulty } = form.elements;
  // Whoever knows a seed knows the secret, so the server picks one unless the player does.
  if (game.hasSecrets) Object.assign(seed, { value: "", required: false, placeholder: "Secret" });
  form.onsubmit = (event) => {
    event.preventDefault();
    generate(seed.value ? seed.valueAsNumber : undefined, difficulty.value);
  };
}
