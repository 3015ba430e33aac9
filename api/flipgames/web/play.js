// Playing a session: all that is the same for both games.

import { element } from "./dom.js";
import { download } from "./files.js";
import { listen } from "./input.js";
import { inform } from "./notice.js";
import { Saves } from "./saves.js";
import { Screen } from "./screen.js";
import { showSummary } from "./summary.js";
import { Table } from "./table.js";

const KEYS = { r: "restart", k: "save", l: "load", b: "takeBack" };

export function play(game, id) {
  const screen = new Screen(game, "play");
  const table = new Table(game, id, screen, { changed, gone: () => saves.offerWaysOn() });
  const { inTurn } = table;
  const saves = new Saves(game, id, screen, table);
  const controls = game.controls({ screen, table, saves });
  let status;

  function changed(session) {
    controls.draw(session);
    saves.notePlace(session.state);
    const hasJustEnded = session.state.status === "completed" && status !== "completed";
    status = session.state.status;
    if (hasJustEnded) showSummary(game, screen, table);
  }

  async function share() {
    const shareId = await table.api.share(id);
    const link = new URL(`#${game.id}/watch/${shareId}`, location).href;
    const field = element("input", { readOnly: true, value: link, ariaLabel: "Watch-only link" });
    field.onfocus = () => field.select();
    const stop = inTurn(async () => {
      await table.api.revokeShare(id);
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
    restart: inTurn((turn) => saves.restart(turn)),
    save: inTurn(() => saves.save()),
    load: inTurn((turn) => saves.loadKept(turn)),
    open: () => saves.openFile(),
    takeBack: inTurn((turn) => saves.takeBack(turn)),
    download: inTurn(async () => download(await table.api.save(id))),
    summary: inTurn(() => showSummary(game, screen, table)),
    share: inTurn(share),
  };
  listen(screen.root, { ...commands, ...controls.commands }, { ...KEYS, ...controls.keys });
  return () => table.leave();
}
