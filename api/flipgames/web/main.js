// The address says what to show: #GAME/SESSION_ID, #GAME/watch/SHARE_ID, #GAME/replay, or else the
// start page.

import { GAMES } from "./games.js";
import { showHome } from "./home.js";
import { entryOf, takeOverOldGames } from "./library.js";
import { clearNotice } from "./notice.js";
import { play } from "./play.js";
import { replay } from "./replay.js";
import { watch } from "./watch.js";

/** Each screen may give back a function that is called when it is left. */
function open() {
  const [gameId, id, shareId] = location.hash.slice(1).split("/");
  const game = GAMES.get(gameId);
  if (!game || !id) return showHome();
  if (id === "watch") return watch(game, shareId);
  if (id === "replay") return history.state?.save ? replay(game, history.state.save) : showHome();
  // The game may have gone on in another session since this address was visited.
  const latest = entryOf(id)?.sessions[0] ?? id;
  history.replaceState(null, "", `#${game.id}/${latest}`);
  return play(game, latest);
}

let leave;

function show() {
  clearNotice();
  leave?.();
  leave = open();
  scrollTo(0, 0);
}

// A key that is held would otherwise press a button again and again, even on the next screen.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
history.scrollRestoration = "manual";
addEventListener("popstate", show);
GAMES.forEach(takeOverOldGames);
show();
