// Today's puzzle: finding or making the player's entry in the server's daily contest.

import { account, isSignedOut } from "./account.js";
import { openDialog } from "./dialogs.js";
import { setText } from "./dom.js";
import { entryOf, entryOnDay, library, newEntry, store } from "./library.js";
import { warn } from "./notice.js";
import { noteEntry, playerOn, playerToEnter } from "./player.js";
import { askToSignIn, attempt } from "./server.js";
import { aboutEnd, GONE, ifGone, ownStanding, placeOf } from "./standings.js";
import { go, resume } from "./start.js";
import { keep, recall } from "./storage.js";

const REFUSALS = {
  already_entered:
    "You have had your attempt at today's puzzle, and the server no longer has that game.",
  entry_not_found: "Your entry has been removed from today's puzzle.",
  contest_not_found: "There is no puzzle today.",
};

const nameKey = () => (account ? `name.${account}` : "name");

/** Today's `contest`, the game that is `known` here as its entry, and the player's `own` standing. */
export async function todayIn(game, api, options) {
  const contest = await api.contest("today", { ...options, limit: 1 });
  const known = entryOnDay(game.id, contest.id);
  if (known) return { contest, known, own: await ownStanding(api, known.contest, options) };
  // The entry may have been made on another device, or deleted from this one, or its answer lost.
  const player = playerOn(game.id, contest.id);
  if (!player) return { contest };
  const page = await api.entries(player, { ...options, limit: 10 }).catch(ifGone);
  return { contest, own: page?.entries.find(({ contest_id: day }) => day === contest.id) };
}

/** For the start page. It takes what `todayIn` gives. */
export function aboutToday(game, { contest, known, own }) {
  const isOpen = !contest.closed && (!known || known.sessions[0] === known.contest.session);
  const place = own ? placeOf(game, own, isOpen) : known && GONE;
  return place ? `Today: ${place} ${aboutEnd(contest)}` : aboutEnd(contest);
}

/** From now on it is a game like any other, and the day can be entered again. */
export function reportGone(game, entry) {
  library.amend(entry, { contest: { ...entry.contest, isGone: true } });
  dispatchEvent(new Event("storage"));
  warn(
    `${GONE} It may have been removed, the puzzle replaced, or the server restarted. That game stays in your list, for no score.`,
    { "Enter again": () => playToday(game) },
    "lasting",
  );
}

export function playToday(game) {
  async function task(api, options) {
    if (isSignedOut()) return askToSignIn();
    const { contest, known, own } = await todayIn(game, api, options);
    if (known && !own) return reportGone(game, known);
    if (known) {
      library.restore(known);
      return resume(game, known);
    }
    const name = own ? own.name : (recall(nameKey()) ?? (await askForName(game)));
    if (name === undefined) return;
    noteEntry(game.id, contest.id);
    // Midnight may pass while the player thinks of a name, so the server says which day it is.
    const { id } = await api
      .enter("today", { name: name ?? "", player: playerToEnter() }, options)
      .catch((error) => {
        if (error.status === 422) keep(nameKey(), null); // So that the player is asked again.
        throw error;
      });
    const { contest_id: day } = await api.standing(id, options);
    noteEntry(game.id, day);
    // Another tab may have entered meanwhile, and got the same session.
    const entry = entryOf(id) ?? newEntry(game, { sessions: [id] });
    // The session is named twice, since the game may go on in another that is no entry.
    store({ ...entry, contest: { day, session: id }, removedAt: undefined });
    go(`${game.id}/${id}`);
  }
  return attempt(game, task, ({ code, message }) => REFUSALS[code] ?? message);
}

/** The name is also that of later entries. False if the player changes their mind. */
export async function rename(game, api, { contest_id: day, entry_id: id, name: old }) {
  const name = await askForName(game, old ?? "");
  if (name !== undefined) await api.renameEntry(day, id, { name, player: playerToEnter() });
  return name !== undefined;
}

/** It is empty if the player skips it, and undefined if they change their mind. */
function askForName(game, old) {
  const dialog = openDialog("name");
  const form = dialog.querySelector("form");
  for (const part of dialog.querySelectorAll("p"))
    part.hidden = old !== undefined || part.className !== (game.hasScore ? "by-score" : "by-moves");
  if (old !== undefined) {
    form.elements.name.value = old;
    setText(form.querySelector(".primary"), "Change");
    setText(form.elements.skip, "Use no name");
  }
  return new Promise((resolve) => {
    form.onsubmit = ({ submitter }) => {
      const name = submitter.name === "skip" ? "" : form.elements.name.value.trim();
      keep(nameKey(), name);
      resolve(name);
    };
    dialog.addEventListener("close", () => resolve(undefined));
  });
}
