// A game's own save, and a way back from a restart or a load.

import { same } from "./dom.js";
import { explainingSave } from "./files.js";
import { store } from "./library.js";
import { warn } from "./notice.js";

const WAY_BACK = "Take back returns to where you were.";

export class Saves {
  #game;
  #screen;
  #table;
  /** The run that the last restart or load replaced, and the level that it led to. */
  #replaced;
  #level;
  /** A take-back is a load, which a ranked session refuses. */
  canLoad = true;

  constructor(game, screen, table) {
    [this.#game, this.#screen, this.#table] = [game, screen, table];
  }

  /** A take-back ends when its level is left, or else one key could undo all that came after. */
  notePlace({ level, status }) {
    if (level === this.#level && status !== "completed") return;
    this.#replaced = undefined;
    this.#screen.enable("takeBack", false);
  }

  async save() {
    const checkpoint = await this.#current();
    const { entry } = this.#table.keeper;
    if (entry && store({ ...entry, checkpoint })) this.#screen.say("Saved in this browser.");
    else warn("This browser cannot keep a save. Use Download.", {}, "lasting");
  }

  async load(turn) {
    const checkpoint = this.#table.keeper.entry?.checkpoint;
    if (checkpoint) await this.#load(turn, checkpoint, "The save is loaded.");
    else this.#screen.say("This game has no save of yours yet. Save makes one.");
  }

  async restart(turn) {
    const before =
      this.canLoad &&
      this.#game.canLoseByRestart(this.#table.session.state) &&
      (await this.#current());
    await turn.restart();
    this.#tell("Restarted.", before);
  }

  async takeBack(turn) {
    if (this.#replaced) await this.#load(turn, this.#replaced, "Taken back.");
    else this.#screen.say("There is no restart or load to take back.");
  }

  #current() {
    return this.#table.api.save(this.#table.session);
  }

  async #load(turn, save, message) {
    const before = await this.#current();
    await turn.load(save).catch((error) => {
      if (error.status === 422) error.message = explainingSave("That")(error);
      throw error;
    });
    // Loading the same save twice must not lose the way back from the first time.
    this.#tell(message, !same(before, save) && before);
  }

  #tell(message, replaced) {
    this.#replaced = replaced || this.#replaced;
    this.#level = this.#table.session.state.level;
    this.#screen.enable("takeBack", this.#replaced);
    this.#screen.say(replaced ? `${message} ${WAY_BACK}` : message);
  }
}
