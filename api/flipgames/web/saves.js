// Keeping a player's progress: saves, the game to continue, and a way back from a restart or a load.

import { explainingSave, pickSave } from "./files.js";
import { warn } from "./notice.js";
import { start } from "./start.js";
import { currentName, KINDS, keep, kindOf, recall, saveName, sortSaves } from "./storage.js";
import { titleOf } from "./titles.js";

const WAY_BACK = "Take back returns to where you were.";

export class Saves {
  #game;
  #id;
  #screen;
  #table;
  /** The run that the last restart or load replaced. */
  #replaced;
  #place;

  constructor(game, id, screen, table) {
    this.#game = game;
    this.#id = id;
    this.#screen = screen;
    this.#table = table;
  }

  /** Whether the session plays the campaign or a puzzle. A load can change that. */
  async kind() {
    return kindOf(this.#game, await this.#current());
  }

  /** Keep the start page's Continue up to date. */
  async notePlace({ name, level, level_count: count, status }) {
    const place = JSON.stringify([name, level, count, status === "completed"]);
    if (place === this.#place) return;
    this.#place = place;
    const kind = await this.kind().catch(() => undefined);
    if (place !== this.#place) return;
    if (!kind) this.#place = undefined; // The next change tries again.
    if (!kind) return;
    this.#forgetPlace();
    const title = `${titleOf(this.#game, name, level)}${count > 1 ? `, ${level} of ${count}` : ""}`;
    if (status !== "completed") keep(currentName(this.#game, kind), { id: this.#id, title });
  }

  async save() {
    const save = await this.#current();
    await sortSaves(this.#game);
    const kind = await kindOf(this.#game, save);
    if (keep(saveName(this.#game, kind), save)) this.#screen.say("Saved in this browser.");
    else warn("This browser cannot keep a save. Use Download.");
  }

  async loadKept(turn) {
    const save = this.#kept(await this.kind());
    if (save) await this.#load(turn, save, "That", "The save is loaded.");
    else this.#screen.say("This browser has no save yet.");
  }

  openFile() {
    pickSave((game, save, name) => {
      if (game === this.#game)
        return this.#table.run((turn) => this.#load(turn, save, name, "The save is loaded."));
      warn(`${name} is a save of ${game.title}, and this is ${this.#game.title}.`, {
        [`Open it in ${game.title}`]: () => start(game, { save }, explainingSave(name)),
      });
    });
  }

  async restart(turn) {
    const before =
      this.#game.canLoseByRestart(this.#table.session.state) && (await this.#current());
    await turn.restart();
    this.#tell("Restarted.", before);
  }

  async takeBack(turn) {
    if (this.#replaced) await this.#load(turn, this.#replaced, "That", "Taken back.");
    else this.#screen.say("There is no restart or load to take back.");
  }

  offerWaysOn() {
    const save = this.#kept();
    this.#forgetPlace();
    warn("This game is no longer on the server. It may have expired.", {
      ...(save && { "Load your save": () => start(this.#game, { save }, explainingSave("That")) }),
      "Start a new game": () => start(this.#game, {}),
    });
  }

  #current() {
    return this.#table.api.save(this.#id);
  }

  #kept(preferredKind) {
    const kinds = preferredKind ? [preferredKind, ...KINDS] : KINDS;
    return kinds.map((kind) => recall(saveName(this.#game, kind))).find(Boolean);
  }

  async #load(turn, save, name, message) {
    try {
      const before = await this.#current();
      await turn.load(save);
      // Loading the same save twice must not lose the way back from the first time.
      this.#tell(message, JSON.stringify(before) !== JSON.stringify(save) && before);
    } catch (problem) {
      if (problem.status === 404) return start(this.#game, { save }, explainingSave(name));
      problem.message = explainingSave(name)(problem);
      throw problem;
    }
  }

  #tell(message, replaced) {
    this.#replaced = replaced || this.#replaced;
    this.#screen.enable("takeBack", this.#replaced);
    this.#screen.say(replaced ? `${message} ${WAY_BACK}` : message);
  }

  #forgetPlace() {
    for (const name of KINDS.map((kind) => currentName(this.#game, kind))) {
      if (recall(name)?.id === this.#id) keep(name, null);
    }
  }
}
