// Who this browser is to a contest. The server gives the same player the same entry.
//
// Two tabs that open at the same moment may each make a player, and the storage keeps one of them.
// So it is made as the page opens, long before anyone can enter, and is read anew for each use.

import { account, hasSignIn } from "./account.js";
import { keep, recall, uuidOf } from "./storage.js";

const isPlayer = (id) =>
  typeof id === "string" && /^[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8}$/.test(id);

export function player() {
  if (!isPlayer(recall("player"))) {
    // A page on plain HTTP has no `randomUUID`.
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    [bytes[6], bytes[8]] = [0x40 | (bytes[6] & 0x0f), 0x80 | (bytes[8] & 0x3f)];
    keep("player", uuidOf(bytes));
  }
  return recall("player");
}

/** The latest day that this browser has tried to enter. */
export function noteEntry(gameId, day) {
  if (!(recall(`entered.${gameId}`) > day)) keep(`entered.${gameId}`, day);
}

/** Who may have an entry on that day. Looking costs a request that counts for the rate limit. */
export const playerOn = (gameId, day) =>
  hasSignIn ? account && "me" : recall(`entered.${gameId}`) === day && player();

/**
 * From now on the player stays, even if the answer to this entry never comes. A site with a sign-in
 * knows who plays, and takes none.
 */
export function playerToEnter() {
  if (hasSignIn) return undefined;
  keep("has-entered", true);
  return player();
}

/** A backup's player takes over, unless that would give this browser a second entry. */
export function adoptPlayer(id) {
  if (isPlayer(id) && !recall("has-entered")) keep("player", id);
}
