// Following a watch-only link.

import { listen } from "./input.js";
import { showLoss, warn } from "./notice.js";
import { Screen } from "./screen.js";
import { apiOf, attempt } from "./server.js";
import { go, startReplay } from "./start.js";
import { showSummary } from "./summary.js";

export function watch(game, shareId) {
  const screen = new Screen(game, "watch");
  const api = apiOf(game);
  const live = api.follow(shareId);
  live.onChange(() => {
    showLoss(live);
    if (live.status !== "gone") return;
    screen.say("This game is no longer shared.");
    for (const name of ["summary", "replay"]) screen.enable(name, false);
    warn("This link has ended, or its game has expired.", { "Play yourself": () => go("") });
  });
  live.subscribe(({ state, status_text: where }) => {
    if (live.status !== "connected") return;
    screen.show(state, where);
    const isOver = state.status === "completed";
    screen.prompt(isOver ? "This run is completed." : "You are watching someone else play.");
  });
  listen(screen.root, {
    summary: () => live.session && showSummary(game, screen, { api, session: live.session }),
    replay: () => attempt(game, async () => startReplay(game, await api.save(shareId))),
  });
  return live.close;
}
