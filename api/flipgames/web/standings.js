// What the server says of a day's contest, in a player's words.

import { checkAccount } from "./account.js";
import { count, element, figureOf } from "./dom.js";

const SHOWN = 10;
const MAX_SQUARES = 60;
const NO_SCORE = "This game has no score in the standings.";
const AS_A_TIME = { hour: "2-digit", minute: "2-digit" };

export const STAYS = "A day's puzzle stays as you finished it. Standings shows your result.";
export const GONE = "The server no longer has your entry.";

export async function ifGone(error) {
  if (error.status !== 404 || !error.problem) throw error;
  await checkAccount();
}

/** Undefined if the server no longer has the entry. */
export const ownStanding = async (api, { session, isGone }, options) =>
  isGone ? undefined : api.standing(session, options).catch(ifGone);

/** The server ranks everyone, but a number beside someone who has solved nothing would mislead. */
export const hasPlace = ({ seconds, score, status }) =>
  seconds !== null && (score !== 0 || status === "won");

/** Whether nothing that is played from this state on can change an entry's result. */
export function isSettled({ hasSecrets, hasScore }, { status, level, level_count: levels }) {
  if (status === "deadlocked") return Boolean(hasSecrets || (hasScore && level === levels));
  return status === "completed" || (status === "solved" && level === levels);
}

/** `isOpen` says whether the player's moves still count. */
export function placeOf(game, own, isOpen) {
  if (!own) return `${GONE} ${NO_SCORE}`;
  if (hasPlace(own)) {
    const figure = game.hasScore
      ? `a score of ${figureOf(own.score)}`
      : `${count(own.actions, "move")} counted`;
    return `Place ${own.rank} of ${own.total}, with ${figure}.`;
  }
  if (own.seconds !== null) return "A score of 0 earns no place.";
  if (!isOpen) return NO_SCORE;
  if (own.status !== "lost") return "You have no place yet.";
  if (game.hasSecrets) return "This attempt is lost, so it has no place.";
  return "You have no place yet. Restart goes on with your entry, and can still earn one.";
}

/** In the player's own time zone. */
export function aboutEnd({ closed, day_ends_at: end, closes_at: close }) {
  if (closed) return "This day has closed.";
  const time = (moment, more) =>
    new Date(moment).toLocaleString("en-GB", { ...AS_A_TIME, ...more });
  // An operator may close a day early.
  const first = end && end < close ? end : close;
  const grace = first === close ? "" : ` If you have begun, you can finish until ${time(close)}.`;
  return `The day ends on ${time(first, { weekday: "long" }).replace(/,? (at )?/, " at ")}.${grace}`;
}

/** What the summary shows of the day, for a game in this browser's list. */
export async function standingsOf(game, api, { contest, sessions }) {
  const [found, own] = await Promise.all([
    api.contest(contest.day, { limit: SHOWN }).catch(ifGone),
    ownStanding(api, contest),
  ]);
  // Without the entry, the day may have another puzzle, whose standings say nothing of this one.
  const page = own && found;
  const isOpen = Boolean(page) && !page.closed && sessions[0] === contest.session;
  const standings = page ? [...page.standings, ...(own.rank > SHOWN ? [own] : [])] : [];
  const isCounted = !game.hasScore && (isOpen || (own && hasPlace(own)));
  return {
    record: isCounted ? await api.record(contest.session) : undefined,
    own,
    isOpen,
    place: placeOf(game, own, isOpen),
    end: page ? aboutEnd(page) : "",
    rows: standings.map((one) => rowOf(game, one, one.entry_id === own.entry_id)),
  };
}

function rowOf(game, standing, isOwn) {
  const { rank, name, score, actions, seconds, status } = standing;
  const whole = Math.round(seconds);
  const time = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  const who = element("bdi", {}, name ?? "No name");
  const figures = hasPlace(standing)
    ? [game.hasScore ? figureOf(score) : actions, time]
    : ["–", status === "lost" ? "Lost" : "Playing"];
  return element(
    "tr",
    { className: isOwn ? "own" : "" },
    element(
      "th",
      { scope: "row" },
      hasPlace(standing) ? `${rank}. ` : "",
      who,
      isOwn ? " (you)" : "",
    ),
    ...figures.map((figure) => element("td", {}, figure)),
  );
}

/** A square for each counted move, orange for those beyond par. It gives no move away. */
export function squaresOf(moves, par) {
  if (!par || moves > MAX_SQUARES) return "";
  return "🟦".repeat(Math.min(moves, par)) + "🟧".repeat(Math.max(0, moves - par));
}
