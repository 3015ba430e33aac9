// The address says what to show. docs/front-ends/web-client.md lists its forms.

import { checkAccount } from "./account.js";
import { edit, openAsDraft } from "./editor.js";
import { GAMES } from "./games.js";
import { showHome } from "./home.js";
import { explainDisabled, ignoreStrayTap } from "./input.js";
import { fileIn } from "./level-links.js";
import { entryOf } from "./library.js";
import { clearNotice, inform, warn } from "./notice.js";
import { play } from "./play.js";
import { player } from "./player.js";
import { replay } from "./replay.js";
import { start } from "./start.js";
import { upgrade } from "./upgrade.js";
import { explainingLevels } from "./verdict.js";
import { watch } from "./watch.js";

const ADDRESS = /^#([\w-]+)\/(?:(watch|replay|edit|levels)(?:\/|$))?([\w-]*)\/?(\d*)$/;

/** Each screen may give back a function that is called when it is left. */
function open() {
  if (location.hash.length < 2 || GAMES.has(location.hash.slice(1))) return showHome();
  const [, gameId, kind, id, step] = ADDRESS.exec(location.hash) ?? [];
  const game = GAMES.get(gameId);
  const save = history.state?.save;
  if (game && kind === "replay" && (id || save)) return replay(game, { id, save, step: +step });
  const file = kind === "levels" && fileIn(id);
  if (!game || !id || file === undefined || (kind === "edit" && !game.hasEditor)) {
    const isOfAFile = game && kind === "replay";
    warn(
      isOfAFile
        ? "That address is of a save file's replay. Choose the file to see it here."
        : "That address leads to no game. It may be cut short.",
    );
    history.replaceState(null, "", "#");
    return showHome();
  }
  if (file) {
    // Rooms that are unfinished cannot be played, but can be drawn on.
    const explain = (error) => {
      const reason = explainingLevels(error, "That link");
      const isDrawn =
        error.status === 422 && game.hasEditor && openAsDraft(game, file, { replace: true });
      return isDrawn ? inform(`${reason} So it has opened in the editor.`) : reason;
    };
    start(game, file, { explain, replace: true });
    return showHome();
  }
  if (kind === "edit") return edit(game, id);
  if (kind === "watch") return watch(game, id);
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
addEventListener("click", ignoreStrayTap, { capture: true });
addEventListener("pointerup", explainDisabled, { capture: true });
document.addEventListener("visibilitychange", () => document.hidden || checkAccount());
history.scrollRestoration = "manual";
addEventListener("popstate", show);
upgrade(GAMES.values());
player();
show();
