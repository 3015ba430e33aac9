// The start page.

import { playToday } from "./daily.js";
import { button, count, element, fromTemplate } from "./dom.js";
import { drafts } from "./drafts.js";
import { startDraft } from "./editor.js";
import { pickSave } from "./files.js";
import { GAMES } from "./games.js";
import { listen } from "./input.js";
import { library, store } from "./library.js";
import { apiOf } from "./server.js";
import { go, resume, start, startReplay, startSave } from "./start.js";

// The rest of a longer list is folded away, so that the games themselves stay in view.
const SHOWN = 4;

const played = () => library.all().filter(({ game, isPlayed }) => isPlayed && GAMES.has(game));
const isGoing = ({ status }) => status !== "completed";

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
  listen(home, { open: () => pickSave(startSave), replay: () => pickSave(startReplay) });

  function showLists() {
    const entries = played();
    fillList(home.querySelector(".going"), entries.filter(isGoing).map(goingRow));
    fillList(
      home.querySelector(".finished"),
      entries.filter((one) => !isGoing(one)).map(finishedRow),
    );
    const known = drafts.all().filter(({ game }) => GAMES.has(game));
    fillList(
      home.querySelector(".drafts"),
      known.map((draft) => draftRow(draft, showLists)),
    );
  }
  showLists();
  for (const entry of played())
    if (!entry.save && !GAMES.get(entry.game).hasSecrets) fetchSave(entry);
  addEventListener("storage", showLists);
  document.title = "flipgames";
  document.querySelector("main").replaceChildren(home);
  return () => removeEventListener("storage", showLists);
}

/** Release 1.1 kept only a session's id, which is no use once the server has lost it. */
async function fetchSave({ key, game, sessions }) {
  const save = await apiOf(GAMES.get(game))
    .save(sessions[0])
    .catch(() => undefined);
  const entry = library.get(key);
  if (save && entry && !entry.save) store({ ...entry, save });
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
  for (const part of [form, card.querySelector("[data-do=today]")])
    part.hidden = game.lacksGenerator;
  form.onsubmit = (event) => {
    event.preventDefault();
    generate(form.elements.seed.valueAsNumber, form.elements.difficulty.value);
  };
}

function fillList(section, rows) {
  const [first, rest] = section.querySelectorAll("ul");
  section.hidden = !rows.length;
  first.replaceChildren(...rows.slice(0, SHOWN));
  rest.replaceChildren(...rows.slice(SHOWN));
  rest.parentNode.hidden = rows.length <= SHOWN;
}

function goingRow(entry, place) {
  const ways = { Continue: () => resume(GAMES.get(entry.game), entry) };
  const row = gameRow(entry, ways);
  row.querySelector("button").classList.toggle("primary", place === 0);
  return row;
}

function finishedRow(entry) {
  const game = GAMES.get(entry.game);
  return gameRow(entry, {
    Open: () => resume(game, entry),
    Replay: () =>
      entry.sessions.length
        ? go(`${game.id}/replay/${entry.sessions[0]}`)
        : startReplay(game, entry.save),
  });
}

function draftRow(draft, showLists) {
  const { title, levels } = draft.file;
  const name = title || levels[0].name || "Untitled";
  function remove() {
    if (!confirm(`Delete the draft "${name}"? It cannot be brought back.`)) return;
    drafts.remove(draft);
    showLists();
  }
  const ways = { Edit: () => go(`${draft.game}/edit/${draft.key}`), Delete: remove };
  return rowOf(name, [count(levels.length, "room")], draft.at, ways);
}

function gameRow(entry, ways) {
  const { title: gameTitle, noun } = GAMES.get(entry.game);
  const { level, levelCount, moves, practises, isCampaign, at } = entry;
  const title = isCampaign && !isGoing(entry) ? "The campaign" : entry.title;
  const details = [
    gameTitle,
    practises && "Practice",
    levelCount > 1 && isGoing(entry) && `${noun} ${level} of ${levelCount}`,
    moves > 0 && count(moves, "move"),
  ];
  return rowOf(title, details, at, ways);
}

function rowOf(title, facts, at, ways) {
  const details = [
    ...facts,
    new Date(at).toLocaleDateString("en-GB", { day: "numeric", month: "short" }),
  ];
  const words = [element("b", {}, title), element("span", {}, details.filter(Boolean).join(" · "))];
  const buttons = Object.entries(ways).map(([label, way]) =>
    button(label, way, { ariaLabel: `${label} ${title}` }),
  );
  return element("li", {}, element("p", {}, ...words), ...buttons);
}
