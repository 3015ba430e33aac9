// The games that this page can show.

import { gapFlip } from "./gap-flip.js";
import { gravityFlip } from "./gravity-flip.js";

export const GAMES = new Map([gravityFlip, gapFlip].map((game) => [game.id, game]));
