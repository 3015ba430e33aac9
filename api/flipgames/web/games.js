// The games that the server offers, each with its own screen or else the plain one.

import { gapFlip } from "./gap-flip.js";
import { gravityFlip } from "./gravity-flip.js";
import { plainGame } from "./plain.js";
import { client } from "./server.js";

const OWN_SCREENS = [gravityFlip, gapFlip];

// If the server cannot be asked, the page still opens, and the next request says what is wrong.
const games = await client({ retries: 1 })
  .games()
  .catch(() => OWN_SCREENS);

export const GAMES = new Map(
  games.map((game) => [game.id, OWN_SCREENS.find(({ id }) => id === game.id) ?? plainGame(game)]),
);
