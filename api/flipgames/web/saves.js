// A game's own save, and a way back from a restart or a load.

import { same } from "./dom.js";
import { download, explainingSave } from "./files.js";
import { warn } from "./notice.js";

const WAY_BACK = "Take back returns to where you were.";

export class Saves {
  #game;
  #screen;
  #table;
  /** A take-back is a load, which a ranked session refuses. */
  canLoad = true;

  constructor(game, screen, table) {
    [this.#game, this.#screen, this.#table] = [game, screen, table];
  }

  /** A take-back ends when its level is left, or else one key could undo all that came after. */
  notePlace({ level, status }) {
    const replaced = this.#replaced;
    if (replaced && (level !== replaced.level || status === "completed"))
      this.#table.keeper.note({ replaced: undefined });
    this.#screen.enable("takeBack", this.#replaced);
  }

  async save() {
    if (this.#table.keeper.note({ checkpoint: await this.#current() }))
      this.#screen.say("Saved in this browser.");
    else warn("This browser cannot keep a save. Use Download.", {}, "lasting");
  }

  async download() {
    const save = await this.#current().catch((error) => {
      const older = this.#table.keeper.entry?.save;
      if (!older) throw error;
      warn(
        `${error.message} The file has this browser's copy, which may lack the latest moves.`,
        {},
        "lasting",
      );
      return older;
    });
    download(`${this.#game.id}-save.json`, save);
  }

  async load(turn) {
    const checkpoint = this.#table.keeper.entry?.checkpoint;
    if (checkpoint) await this.#load(turn, checkpoint, "The save is loaded.");
    else this.#screen.say("This game has no save of yours yet. Save makes one.");
  }

  async restart(turn) {
    const canLose = this.canLoad && this.#game.canLoseByRestart(this.#table.session.state);
    const before = canLose && (await this.#current());
    await turn.restart();
    this.#tell("Restarted.", before);
  }

  async takeBack(turn) {
    if (this.#replaced) await this.#load(turn, this.#replaced.save, "Taken back.");
    else this.#screen.say("There is no restart or load to take back.");
  }

  /** The `save` of the run that the last restart or load replaced, and the `level` that it led to. */
  get #replaced() {
    return this.#table.keeper.entry?.replaced;
  }

  /** The server's save of the run, or else the browser's own if that is of the same position. */
  async #current() {
    const { api, session, keeper, isConnected } = this.#table;
    const held = () => (session && keeper.isBehind(session) ? undefined : keeper.entry?.save);
    if (!isConnected && held()) return held();
    return api.save(session).catch((error) => held() ?? Promise.reject(error));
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

  #tell(message, save) {
    if (save)
      this.#table.keeper.note({ replaced: { save, level: this.#table.session.state.level } });
    this.#screen.enable("takeBack", this.#replaced);
    this.#screen.say(save ? `${message} ${WAY_BACK}` : message);
  }
}
