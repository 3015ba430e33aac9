// Keeping a session's game in the browser's list, move by move.

import { same } from "./dom.js";
import { copyOf, entryOf, keyOf, library, newEntry, store } from "./library.js";
import { inform } from "./notice.js";
import { goesThrough, isSameRun, standing } from "./runs.js";
import { describe } from "./server.js";
import { titleOf } from "./titles.js";

export const isOver = (status) => ["completed", "deadlocked"].includes(status);

export const NOT_YET = "That would give secrets away, so it waits until the game is over.";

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
  addMove(action, { changed, effect, session }) {
    if (!this.#save || !changed || session.version !== this.#version + 1) return;
    // The server has filled in a typed action's defaults.
    const played = this.#game.spell(effect?.action ?? action);
    const actions = standing([...this.#save.actions, played]);
    const { sessions, version } = this.entry ?? {};
    // An answer that comes late must not replace what another tab has played since.
    if (sessions?.[0] === session.id && version > session.version) return;
    this.#write(session, { ...this.#save, actions });
  }

  /** After any other change. If this fails, the next change tries again. */
  async catchUp(api, session) {
    if (!this.isBehind(session)) return;
    // A game with secrets has no save until it is over, so only its session is kept.
    if (this.#game.hasSecrets && !isOver(session.state.status)) return this.#write(session);
    try {
      const [save, { levels }] = await Promise.all([api.save(session), describe(this.#game)]);
      this.#campaign = levels;
      // A save does not name its version. Taken for an older one's, it would get a move twice.
      if ((await api.get(session)).version === session.version) this.#write(session, save);
    } catch (error) {
      if (!error.code) throw error;
      // In a contest, it has none until the close either.
      if (error.code === "not_permitted") this.#write(session);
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
    const isFirst = this.#version === undefined;
    [this.#save, this.#version] = [save, version];
    const kept = this.#entryFor(id, save);
    if (!kept) return;
    this.#key = kept.key;
    const isPlayedOn = save ? !isSameRun(kept.save, save) : kept.moves !== version;
    const isShared = kept.restored && (!kept.save || kept.contest?.session === id);
    if (isFirst && isShared && isPlayedOn) this.#meetOtherBrowser(kept, save);
    else if (save) this.#setAside(kept, save, state);
    store({
      ...kept,
      save,
      version,
      // A move brings a game back from Removed, and a look does not.
      removedAt: isPlayedOn ? undefined : kept.removedAt,
      isPlayed: kept.isPlayed || (save?.actions.length ?? version) > 0,
      isCampaign: Boolean(save) && same(save.levels, this.#campaign),
      title: titleOf(this.#game, state.name, state.level, kept.contest),
      level: state.level,
      levelCount: state.level_count,
      status: state.status,
      score: this.#game.hasScore ? state.score : undefined,
      moves: save?.actions.length ?? version,
    });
  }

  /** Undefined if the game has left this session, which has nothing to add. */
  #entryFor(id, save) {
    const old = this.entry?.sessions[0] === id ? this.entry : entryOf(id);
    if (old?.sessions[0] === id) return old;
    if (old && goesThrough(old.save, save)) return undefined;
    // Another tab has taken the game to a new session, so this session is a game of its own.
    if (old) library.amend(old, { sessions: old.sessions.filter((one) => one !== id) });
    // A backup has given this very game, and now its first address has been opened.
    const given = library.get(keyOf(id));
    if (given && !given.sessions.length && isSameRun(given.save, save))
      return { ...given, sessions: [id], waiting: [] };
    return newEntry(this.#game, { sessions: [id] });
  }

  /** The game came from a backup with its session, in which another browser has played since. */
  #meetOtherBrowser(old, save) {
    const isLoss = !goesThrough(save, old.save);
    if (isLoss) keepCopy(old);
    const rest = isLoss ? " The backup's position stays in your list." : "";
    inform(`This game has gone on in another browser.${rest}`);
  }

  /** A restart or a load that gives up a cleared level leaves that run in the list. */
  #setAside(old, save, { level, status }) {
    const isUndone = old.status === "completed" && status !== "completed";
    const isLoss = old.level > level || isUndone || !same(old.save?.levels, save.levels);
    if (old.isPlayed && old.save && old.status !== "deadlocked" && isLoss) keepCopy(old);
    // A take-back makes such a copy needless.
    if (old.level >= level && old.status === status) return;
    for (const copy of library.all()) {
      const isUntouched = copy.origin === old.key && !copy.sessions.length && !copy.restored;
      if (isUntouched && isSameRun(copy.save, save)) library.delete(copy);
    }
  }
}

function keepCopy(entry) {
  const isCopy = (one) => one.key !== entry.key && isSameRun(one.save, entry.save);
  const copy = library.all().find(isCopy);
  if (copy) library.restore(copy);
  else store(copyOf(entry));
}
