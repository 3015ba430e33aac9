// Keeping a session's game in the browser's list, move by move.

import { same } from "./dom.js";
import { copyOf, entryOf, library, newEntry, store } from "./library.js";
import { describe } from "./server.js";
import { titleOf } from "./titles.js";

export class Keeper {
  #game;
  #key;
  #campaign;
  /** The session's save, and the version that it is of. */
  #save;
  #version;

  constructor(game, id) {
    this.#game = game;
    this.#key = entryOf(id)?.key;
  }

  get entry() {
    return library.get(this.#key);
  }

  isBehind(session) {
    return session.version !== this.#version;
  }

  /** A player's own move needs no request, so a server that stops cannot take it along. */
  addMove(action, { changed, session }) {
    if (!this.#save || !changed || session.version !== this.#version + 1) return;
    const actions = [...this.#save.actions, this.#game.spell(action)];
    this.#write(session, { ...this.#save, actions });
  }

  /** After any other change. If this fails, the next change tries again. */
  async catchUp(api, session) {
    if (!this.isBehind(session)) return;
    try {
      const [save, { levels }] = await Promise.all([api.save(session), describe(this.#game)]);
      this.#campaign = levels;
      this.#write(session, save);
    } catch (error) {
      if (!error.code) throw error;
      // A game with secrets has no save until it is over, so only its session is kept.
      if (error.code === "not_permitted") this.#write(session, undefined);
    }
  }

  /** False if these fields will not outlast the page. */
  note(fields) {
    return Boolean(this.entry) && store({ ...this.entry, ...fields });
  }

  /** The game goes on in a session that was made from its save. */
  moved() {
    this.#version = undefined;
  }

  #write({ id, version, state }, save) {
    [this.#save, this.#version] = [save, version];
    // If another tab has taken the game to a new session, this session is a game of its own.
    const old = this.entry?.sessions[0] === id ? this.entry : entryOf(id);
    const kept = old?.sessions[0] === id ? old : newEntry(this.#game, { sessions: [id] });
    this.#key = kept.key;
    if (save) this.#setAside(kept, save, state);
    store({
      ...kept,
      save,
      isPlayed: kept.isPlayed || (save?.actions.length ?? version) > 0,
      isCampaign: Boolean(save) && same(save.levels, this.#campaign),
      title: titleOf(this.#game, state.name, state.level, kept.contest),
      level: state.level,
      levelCount: state.level_count,
      status: state.status,
      moves: save?.actions.length ?? version,
    });
  }

  /** A restart or a load that gives up a cleared level leaves that run in the list. */
  #setAside(old, save, { level, status }) {
    const isUndone = old.status === "completed" && status !== "completed";
    const isLoss = old.level > level || isUndone || !same(old.save?.levels, save.levels);
    if (old.isPlayed && old.save && old.status !== "deadlocked" && isLoss) {
      store(copyOf(old));
    }
    // A take-back makes such a copy needless.
    if (old.level >= level && old.status === status) return;
    for (const copy of library.all()) {
      const isNeedless = copy.origin === old.key && !copy.sessions.length && same(copy.save, save);
      if (isNeedless) library.remove(copy);
    }
  }
}
