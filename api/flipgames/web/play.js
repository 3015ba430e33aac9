// Playing a session: all that is the same for every game.

import { hasSignIn, isSignedOut } from "./account.js";
import { Day } from "./day.js";
import { offerToCopy } from "./dialogs.js";
import { count } from "./dom.js";
import { pickSave } from "./files.js";
import { listen } from "./input.js";
import { isOver, NOT_YET } from "./keeper.js";
import { library } from "./library.js";
import { CLOSED } from "./rebuild.js";
import { Saves } from "./saves.js";
import { Screen } from "./screen.js";
import { TO_THE_SITE } from "./server.js";
import { STAYS } from "./standings.js";
import { go, playOnUnranked, resume, start, startAnother, startSave } from "./start.js";
import { Summary } from "./summary.js";
import { Table } from "./table.js";

const KEYS = { r: "restart", k: "save", l: "load", t: "takeBack" };

export function play(game, id) {
  const screen = new Screen(game, "play");
  const table = new Table(game, id, screen, { changed, kept, allowed, lost });
  const { api, inTurn } = table;
  const saves = new Saves(game, screen, table);
  const summary = new Summary(game, screen, api, () => table.keeper.entry);
  const day = new Day(game, screen, table);
  const controls = game.controls({
    screen,
    day,
    table,
    startAnother: () => startAnother(game, table.keeper.entry),
  });
  const parent = () => library.get(table.keeper.entry?.practises);
  if (table.keeper.entry?.practises) screen.label = "Practice";
  const draft = table.keeper.entry?.draft;
  screen.button("parent").hidden = !parent();
  screen.button("edit").hidden = !draft;
  if (!parent()?.isCampaign) screen.button("parent").textContent = "Back to your game";

  const forSecrets = game.hasSecrets ? ["restart", "save", "load", "takeBack", "hint"] : [];
  for (const name of forSecrets) screen.button(name).hidden = true;

  function changed(session) {
    if (game.hasSecrets) {
      for (const name of screen.contest ? ["download"] : ["download", "summary"])
        screen.enable(name, isOver(session.state.status), NOT_YET);
    }
    controls.draw(session);
    screen.enable("restart", !day.isFinished, STAYS);
    saves.notePlace(session.state);
    summary.follow(session, { opensAtTheEnd: true });
  }

  function kept() {
    controls.kept?.(table.keeper.entry);
    day.refresh();
  }

  function allowed(words) {
    const why = screen.contest
      ? "An entry in a contest does not allow that."
      : "This game's session does not allow that.";
    for (const name of ["hint", "share", "load"]) {
      if (screen.button(name)) screen.enable(name, words.includes(name), why);
    }
    saves.canLoad = words.includes("load");
    screen.enable("save", saves.canLoad, why);
  }

  function lost(isGone) {
    const { entry } = table.keeper;
    day.refresh();
    if (!isGone) {
      const playOn = entry?.save && { "Play on for no score": () => playOnUnranked(game, entry) };
      return screen.end(CLOSED, { ...playOn, "Your games": () => go("") });
    }
    if (entry?.save) {
      const ways = { Continue: () => resume(game, entry), Download: () => saves.download() };
      const waiting = entry.waiting?.length;
      const rest = waiting
        ? ` Continue also plays the ${count(waiting, "move")} that it never got.`
        : "";
      return screen.end(
        `The server has lost this game, but this browser has every move.${rest}`,
        ways,
      );
    }
    if (isSignedOut()) return screen.end("Sign in on this site to open this game.", TO_THE_SITE);
    const other = hasSignIn && !entry ? ", or belong to another account" : "";
    screen.end(`This game is no longer on the server. It may have expired${other}.`, {
      "Start a new game": () => start(game, game.hasSecrets ? game.another() : {}),
      "Your games": () => go(""),
    });
  }

  async function share() {
    const link = new URL(`#${game.id}/watch/${await api.share(table.session)}`, location).href;
    table.keeper.note({ isShared: true });
    const stop = inTurn(async () => {
      await api.revokeShare(table.session);
      table.keeper.note({ isShared: false });
      screen.say("The link no longer works.");
    });
    offerToCopy("Watch-only link", link, "It can watch, but not play.", { "Stop sharing": stop });
  }

  const commands = {
    restart: inTurn((turn) => (day.isFinished ? screen.say(STAYS) : saves.restart(turn))),
    save: table.evenOffline(() => saves.save()),
    load: inTurn((turn) => saves.load(turn)),
    takeBack: inTurn((turn) => saves.takeBack(turn)),
    open: () => pickSave(startSave),
    download: table.evenOffline(() => saves.download()),
    summary: inTurn(() => summary.open(table.session)),
    share: inTurn(share),
    edit: () => go(`${game.id}/edit/${draft}`),
    parent: () => parent() && resume(game, parent()),
  };
  const keys = Object.entries({ ...KEYS, ...controls.keys });
  const usable = Object.fromEntries(keys.filter(([, name]) => !forSecrets.includes(name)));
  listen(screen.root, { ...commands, ...controls.commands }, usable, controls.heldKeys);
  return () => table.leave();
}
