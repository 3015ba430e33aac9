// Playing a session: all that is the same for both games.

import { request } from "./api.js";
import { Connection } from "./connection.js";
import { element } from "./dom.js";
import { download } from "./files.js";
import { listen } from "./input.js";
import { clearNotice, inform, warn, warnOfLoss } from "./notice.js";
import { Queue } from "./queue.js";
import { Saves } from "./saves.js";
import { Screen } from "./screen.js";
import { showSummary } from "./summary.js";

const KEYS = { r: "restart", k: "save", l: "load", b: "takeBack" };

export function play(game, id) {
  const screen = new Screen(game, "play");
  const connection = new Connection(`${game.id}/sessions/${encodeURIComponent(id)}`, {
    changed,
    lost: (problem) =>
      warnOfLoss(problem, () => connection.retry(), "; your moves will be sent in order"),
    back: clearNotice,
    gone: () => saves.offerWaysOn(),
  });
  const queue = new Queue(connection, stopped);
  const saves = new Saves(game, id, screen, connection, queue);

  /** A command that waits for all earlier ones, and so sees the state that they leave. */
  const inTurn = (command) => (value) => {
    if (screen.find("dialog[open]")) return;
    queue.add(() => (connection.session && !connection.isGone ? command(value) : undefined));
  };
  const controls = game.controls({ screen, connection, queue, saves, inTurn });
  let status;

  function changed(session) {
    controls.draw(session);
    saves.notePlace(session.state);
    const hasJustEnded = session.state.status === "completed" && status !== "completed";
    status = session.state.status;
    if (hasJustEnded) showSummary(game, screen, connection);
  }

  function stopped(error, dropped) {
    if (connection.isGone) return;
    if (!connection.session) return warn(error.message, { "Try again": open });
    if (error.code === "version_conflict") {
      return warn("The game was changed elsewhere, so your last input was not played.");
    }
    warn(`${error.message}${dropped ? " What you did after that was not played." : ""}`);
  }

  async function share() {
    const path = `${connection.path}/share`;
    const { share_id: shareId } = await request(path, { body: {} });
    const link = new URL(`#${game.id}/watch/${shareId}`, location).href;
    const field = element("input", { readOnly: true, value: link, ariaLabel: "Watch-only link" });
    field.onfocus = () => field.select();
    const stop = inTurn(async () => {
      await request(path, { method: "DELETE" });
      screen.say("The link no longer works.");
    });
    const tell = (lead) =>
      inform(`${lead} It can watch, but not play.`, { "Stop sharing": stop }, field);
    tell("Here is a link to this game.");
    // A page on plain HTTP has no clipboard, and a browser may refuse. The field is there for that.
    navigator.clipboard?.writeText(link).then(
      () => tell("A link to this game is copied."),
      () => {},
    );
  }

  const commands = {
    restart: inTurn(() => saves.restart()),
    save: inTurn(() => saves.save()),
    load: () => screen.find("dialog[open]") || queue.add(() => saves.loadKept()),
    open: () => saves.openFile(),
    takeBack: inTurn(() => saves.takeBack()),
    download: inTurn(async () => download(await connection.get("/save"))),
    summary: inTurn(() => showSummary(game, screen, connection)),
    share: inTurn(share),
  };
  listen(screen.root, { ...commands, ...controls.commands }, { ...KEYS, ...controls.keys });

  const open = () => queue.add(() => connection.open());
  const askFirst = (event) => connection.session && queue.length && event.preventDefault();
  addEventListener("beforeunload", askFirst);
  open();

  // Moves that are still queued when the player leaves the screen are sent all the same.
  return async () => {
    if (connection.session) await queue.drained;
    connection.close();
    removeEventListener("beforeunload", askFirst);
  };
}
