// Following a watch-only link.

import { Connection } from "./connection.js";
import { listen } from "./input.js";
import { clearNotice, warn, warnOfLoss } from "./notice.js";
import { Screen } from "./screen.js";
import { go, startReplay } from "./start.js";
import { showSummary } from "./summary.js";

export function watch(game, shareId) {
  const screen = new Screen(game, "watch");
  const connection = new Connection(`${game.id}/shared/${encodeURIComponent(shareId)}`, {
    changed({ state, status_text: where }) {
      screen.show(state, where);
      const isOver = state.status === "completed";
      screen.prompt(isOver ? "This run is completed." : "You are watching someone else play.");
    },
    lost: (problem) => warnOfLoss(problem, () => connection.retry()),
    back: clearNotice,
    gone() {
      screen.say("This game is no longer shared.");
      for (const name of ["summary", "replay"]) screen.enable(name, false);
      warn("This link has ended, or its game has expired.", { "Play yourself": () => go("") });
    },
  });

  const attempt = (task) => () =>
    task().catch((problem) => {
      if (!connection.isGone && screen.root.isConnected)
        warn(problem.message, { "Try again": attempt(task) });
    });
  listen(screen.root, {
    summary: () => showSummary(game, screen, connection),
    replay: attempt(async () => startReplay(game, await connection.get("/save"))),
  });
  attempt(() => connection.open())();
  return () => connection.close();
}
