// The games that the server offers, each with its own screen or else the plain one.

import { learnAccount } from "./account.js";
import { gapFlip } from "./gap-flip.js";
import { gravityFlip } from "./gravity-flip.js";
import { plainGame } from "./plain.js";
import { client, describe } from "./server.js";

const OWN_SCREENS = [gravityFlip, gapFlip];

// If the server cannot be asked, the page still opens, and the next request says what is wrong.
const games = await client({ retries: 1 })
  .games()
  .catch(() => OWN_SCREENS);

async function screenOf(game) {
  const own = OWN_SCREENS.find(({ id }) => id === game.id);
  return own ?? plainGame(await describe(game).catch(() => game));
}

const learning = games !== OWN_SCREENS && describe(games[0]).then(learnAccount, () => {});
export const GAMES = new Map((await Promise.all(games.map(screenOf))).map((one) => [one.id, one]));
await learning;
