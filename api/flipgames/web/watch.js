// Following a watch-only link.

import { listen } from "./input.js";
import { isOver, NOT_YET } from "./keeper.js";
import { showLoss } from "./notice.js";
import { Screen } from "./screen.js";
import { apiOf, attempt } from "./server.js";
import { go } from "./start.js";
import { Summary } from "./summary.js";

function promptFor(game, state) {
  const ending = {
    solved: "This level is solved.",
    completed: "This run is completed.",
    deadlocked: game.hasSecrets
      ? "This game is over."
      : "This run is deadlocked. Only a restart goes on from here.",
  }[state.status];
  if (!ending) return "You are watching someone else play.";
  return game.hasScore ? `${ending} ${game.scoreOf(state)}` : ending;
}

export function watch(game, shareId) {
  const screen = new Screen(game, "watch");
  const api = apiOf(game);
  const summary = new Summary(game, screen, api);
  const live = api.follow(shareId);
  let shown;
  live.onChange(() => {
    showLoss(live);
    if (live.status === "gone") {
      screen.end("This link has ended, or its game has expired.", {
        "Play yourself": () => go(""),
      });
    } else if (live.session && live.session !== shown) {
      shown = live.session;
      screen.show(shown.state, shown.status_text);
      screen.prompt(promptFor(game, shown.state));
      screen.enable("replay", !game.hasSecrets || isOver(shown.state.status), NOT_YET);
      summary.follow(shown);
    }
  });
  listen(screen.root, {
    summary: () => shown && attempt(game, () => summary.open(shown)),
    replay: () => go(`${game.id}/replay/${shareId}`),
  });
  return live.close;
}
