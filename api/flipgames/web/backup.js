// All of this browser's games and drafts as one file, and putting such a file back.
//
// A file replaces nothing, and adds only what this browser has neither got nor been given before.

import { account, hasSignIn } from "./account.js";
import { count, same } from "./dom.js";
import { designOf, drafts, drawable } from "./drafts.js";
import { GAMES } from "./games.js";
import { entryOf, entryOnDay, hasMoves, library, saveAfter, waitingIn } from "./library.js";
import { inform, warn } from "./notice.js";
import { adoptPlayer, noteEntry, player, playerToEnter } from "./player.js";
import { goesThrough, runOf } from "./runs.js";
import { digestOf, keep, newKey, recall } from "./storage.js";

export const BACKUP = "flipgames-browser";
const VERSION = 2;

export const backup = () => ({
  format: BACKUP,
  format_version: VERSION,
  player: player(),
  games: library
    .listed()
    .filter(hasMoves)
    .map((entry) => ({ ...entry, waiting: waitingIn(entry) })),
  drafts: drafts.listed().map((draft) => ({ ...draft, undos: [] })),
});

/** A game with secrets has no save until it is over. */
export function aboutAddresses(games) {
  const { length } = games.filter(({ save }) => !save);
  if (!length) return "";
  return `Of ${count(length, "unfinished game")} the file has only the address, which works for as long as the server keeps the game.`;
}

const isNamed = (one) => typeof one?.key === "string" && typeof one.game === "string";
const isGame = (one) =>
  isNamed(one) &&
  Array.isArray(one.sessions) &&
  [one.save?.actions, one.checkpoint?.actions, one.waiting].every((list) =>
    Array.isArray(list ?? []),
  ) &&
  (one.waiting ?? []).every((move) => move?.action);
const isDraft = (one) => isNamed(one) && drawable(one.file);

const shelfOf = ({ file }) => (file ? drafts : library);

/** A game counts as if its waiting moves were played. One that this server lacks stays as it is. */
function asPlayed(value, waiting = value.waiting) {
  const game = GAMES.get(value.game);
  return game && value.save ? { ...value, save: saveAfter(game, value.save, waiting) } : value;
}

/** What a game or a draft holds, whatever its key, its text or the server's findings. */
const contentOf = ({ game, file, save, checkpoint, sessions }) =>
  digestOf([game, file ? designOf(file) : [runOf(save) ?? sessions[0], runOf(checkpoint)]]);

/** The same game, as far on or further. A session that both name is the same game too. */
function hasGoneOn(here, { key, sessions = [], save, checkpoint }) {
  const isSameGame = here.key === key || here.sessions?.some((id) => sessions.includes(id));
  if (!isSameGame || here.file) return false;
  const hasCheckpoint = !checkpoint || same(runOf(here.checkpoint), runOf(checkpoint));
  return hasCheckpoint && goesThrough(here.save, save);
}

/** With `isAgain`, it also adds what was given before and has since been changed or deleted. */
export function restoreAll(content, name, isAgain = false) {
  if (content.format_version > VERSION) return warn(`${name} is from a newer flipgames.`);
  const isSound = (list, check) => Array.isArray(list) && list.every(check);
  if (!isSound(content.games, isGame) || !isSound(content.drafts, isDraft)) {
    return warn(`${name} is damaged, so nothing was taken from it.`);
  }
  adoptPlayer(content.player);
  // What is listed comes first, so that nobody is sent to Removed for something that is listed.
  const known = [
    ...library.all().map((entry) => asPlayed(entry, waitingIn(entry))),
    ...drafts.all(),
  ].sort((a, b) => Boolean(a.removedAt) - Boolean(b.removedAt));
  const contents = known.map(contentOf);
  const given = new Set(recall("given") ?? []);
  const found = { added: [], removed: [], changed: [], unkept: [] };
  for (const value of [...content.games, ...content.drafts]) {
    const played = asPlayed(value);
    const held = contentOf(played);
    const mark = digestOf([value.key, held]);
    const here = known.find((one, at) => contents[at] === held || hasGoneOn(one, played));
    if (here?.removedAt) found.removed.push(value);
    else if (!here && given.has(mark) && !isAgain) found.changed.push(value);
    else if (!here) {
      found.added.push(value);
      if (!add(value, content.player)) found.unkept.push(value);
    }
    if (!found.unkept.includes(value)) given.add(mark);
  }
  keep("given", [...given]);
  dispatchEvent(new Event("storage"));
  report(found, name, () => restoreAll(content, name, true));
}

/** False if it will not outlast the page. */
function add(value, itsPlayer) {
  const shelf = shelfOf(value);
  const isTaken = shelf.get(value.key);
  const named = isTaken ? { ...value, key: newKey(), origin: value.key } : value;
  const own = value.file ? named : asRestored(named, itsPlayer);
  return shelf.put({ ...own, removedAt: undefined }, Number(value.at) || Date.now());
}

/**
 * The browser that the file came from may play on in a game's session, so here the game gets a new
 * one from its save. Only a contest's entry, and a game that has no save, cannot do without theirs.
 */
function asRestored({ version, isShared, ...entry }, itsPlayer = player()) {
  const { save, contest, sessions } = entry;
  // Another player's entry would be this browser's second, so here it is a game like any other.
  const isOwn = hasSignIn ? entry.account === account : itsPlayer === player();
  const isFree = contest && !entryOnDay(entry.game, contest.day) && !entryOf(contest.session);
  const isEntry = isFree && isOwn && !contest.isGone;
  if (isEntry) {
    playerToEnter();
    noteEntry(entry.game, contest.day);
  }
  const needsSession = !save || (isEntry && contest.session === sessions[0]);
  return {
    ...entry,
    isPlayed: true,
    restored: newKey(),
    contest: isEntry || contest?.isGone ? contest : undefined,
    ...(needsSession ? { sessions: sessions.slice(0, 1), waiting: [] } : { sessions: [] }),
  };
}

function report({ added, removed, changed, unkept }, name, addAgain) {
  const games = added.filter(({ file }) => !file);
  const text = [
    `${name} has added ${count(games.length, "game")} and ${count(added.length - games.length, "draft")}.`,
    aboutAddresses(games),
    removed.length && `Look under Removed for ${removed.length} more.`,
    changed.length && `Since it was last opened, you have changed or deleted ${changed.length}.`,
    unkept.length && "This browser cannot keep them all, so keep the file.",
  ]
    .filter(Boolean)
    .join(" ");
  const ways = changed.length ? { "Add the file's version too": addAgain } : {};
  if (unkept.length) warn(text, ways, "lasting");
  else inform(text, ways);
}
