// Today's puzzle: an entry in the server's daily contest, and its standings.

import { openDialog } from "./dialogs.js";
import { count, element } from "./dom.js";
import { entryOf, library, newEntry, store } from "./library.js";
import { playerToEnter } from "./player.js";
import { attempt } from "./server.js";
import { go, resume } from "./start.js";
import { keep, recall } from "./storage.js";

const SHOWN = 10;

const explain = ({ code, message }) =>
  code === "already_entered"
    ? "You have had your attempt at today's puzzle, and the server no longer has that game."
    : message;

export function playToday(game) {
  async function task(api, options) {
    const { id: day } = await api.contest("today", { ...options, limit: 1 });
    const known = library.all().find((one) => one.game === game.id && one.contest?.day === day);
    if (known) {
      library.restore(known);
      return resume(game, known);
    }
    const name = recall("name") ?? (await askForName());
    if (name === undefined) return;
    const { id } = await api
      .enter(day, { name, player: playerToEnter() }, options)
      .catch((error) => {
        if (error.status === 422) keep("name", null); // So that the player is asked again.
        throw error;
      });
    // Another tab may have entered meanwhile, and got the same session.
    const entry = entryOf(id) ?? newEntry(game, { sessions: [id] });
    // The session is named twice, since the game may go on in another that is no entry.
    store({ ...entry, contest: { day, session: id }, removedAt: undefined });
    go(`${game.id}/${id}`);
  }
  return attempt(game, task, explain);
}

/** It is empty if the player skips it, and undefined if they change their mind. */
function askForName() {
  const dialog = openDialog("name");
  const form = dialog.querySelector("form");
  return new Promise((resolve) => {
    form.onsubmit = ({ submitter }) => {
      const name = submitter.name === "skip" ? "" : form.elements.name.value.trim();
      keep("name", name);
      resolve(name);
    };
    dialog.addEventListener("close", () => resolve(undefined));
  });
}

/** The day's standings as rows, and the player's place in words. */
export async function standingsOf(api, { day, session }) {
  const [page, own] = await Promise.all([
    api.contest(day, { limit: SHOWN }).catch(ifGone),
    api.standing(session).catch(ifGone),
  ]);
  const standings = [...(page?.standings ?? []), ...(own?.rank > SHOWN ? [own] : [])];
  const place = own?.score
    ? `Place ${own.rank} of ${own.total}, with ${count(own.actions, "move")} counted.`
    : "This game has no score in the standings.";
  return { place, rows: standings.map((one) => rowOf(one, one.entry_id === own?.entry_id)) };
}

function ifGone(error) {
  if (error.status !== 404) throw error;
}

function rowOf({ rank, name, actions, seconds }, isOwn) {
  const whole = Math.round(seconds);
  const time = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  const who = element("bdi", {}, name ?? "No name");
  const figures = seconds === null ? ["–", "–"] : [actions, time];
  return element(
    "tr",
    { className: isOwn ? "own" : "" },
    element("th", { scope: "row" }, `${rank}. `, who, isOwn ? " (you)" : ""),
    ...figures.map((figure) => element("td", {}, figure)),
  );
}
