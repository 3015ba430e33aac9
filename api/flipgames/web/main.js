// The address says what to show: #GAME/SESSION_ID, or else the start page.

import { Area } from "./area.js";
import { playGapFlip } from "./gap-flip.js";
import { playGravityFlip } from "./gravity-flip.js";
import { showHome } from "./home.js";

const GAMES = new Map([
  ["gravity-flip", playGravityFlip],
  ["gap-flip", playGapFlip],
]);

let area;

function show() {
  area?.connection.close();
  const main = document.querySelector("main");
  const [game, id] = location.hash.slice(1).split("/");
  area = GAMES.has(game) && id ? new Area(main, game, id) : null;
  if (area) GAMES.get(game)(area);
  else showHome(main);
}

addEventListener("hashchange", show);
show();
