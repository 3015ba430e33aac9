// The draft that is being edited: its changes, their undos, and other tabs' changes to it.

import { same } from "./dom.js";
import { designOf, draftOf, drafts, emptyRoom } from "./drafts.js";
import { warn } from "./notice.js";

const MAX_UNDOS = 200;

export class Draft {
  file = { format_version: 1, levels: [emptyRoom()] };
  /** The room on show. */
  index = 0;
  /** Each is the splice that takes a change back, and the room that was then on show. */
  undos = [];
  #game;
  #key;
  /** The file as this tab last read or wrote it. */
  #known;

  /** Without an `index`, it opens at the room that was last on show in any tab. */
  constructor(game, key, index = drafts.get(key)?.index ?? 0) {
    [this.#game, this.#key] = [game, key];
    this.catchUp();
    this.index = Math.min(index, this.file.levels.length - 1);
  }

  get room() {
    return this.file.levels[this.index];
  }

  show(index) {
    this.index = index;
    drafts.amend({ key: this.#key }, { index });
  }

  /** True if another tab had changed it. */
  catchUp() {
    const stored = drafts.get(this.#key);
    if (!stored || same(stored.file, this.#known)) return false;
    [this.file, this.#known, this.undos] = [stored.file, stored.file, stored.undos ?? []];
    this.index = Math.min(this.index, this.file.levels.length - 1);
    return true;
  }

  /** As an array's `splice` does. A change that is part of the last one shares its undo. */
  splice(at, count, rooms, isPartOfLast = false) {
    const { file, index } = this;
    const undo = { at, count: rooms.length, rooms: file.levels.slice(at, at + count), index };
    if (!isPartOfLast) this.undos = [...this.undos, undo].slice(-MAX_UNDOS);
    this.index = rooms.length ? at : Math.max(0, at - 1);
    this.#write(file.levels.toSpliced(at, count, ...rooms));
  }

  undo() {
    if (!this.undos.length) return;
    const { at, count, rooms, index } = this.undos.at(-1);
    [this.undos, this.index] = [this.undos.slice(0, -1), index];
    this.#write(this.file.levels.toSpliced(at, count, ...rooms));
  }

  /** It is the server's finding and not the designer's change, so it has no undo. */
  notePar(par) {
    if (par === (this.room.par ?? null) || this.#differsFrom(this.#known)) return;
    const levels = this.file.levels.with(this.index, { ...this.room, par: par ?? undefined });
    this.file = this.#known = { ...this.file, levels };
    drafts.amend({ key: this.#key }, { file: this.file });
  }

  /** Whether the stored draft has other rooms than this file. */
  #differsFrom(file) {
    const stored = drafts.get(this.#key);
    return stored && !same(designOf(stored.file), file && designOf(file));
  }

  /** A draft that was removed is back in the list afterwards. */
  #write(levels) {
    // A tab that was asleep can miss the news of a change.
    if (this.#differsFrom(this.#known) && this.#differsFrom({ ...this.file, levels })) {
      draftOf(this.#game, drafts.get(this.#key).file, this.#key);
      warn(
        "Another tab has changed this draft too. Its version is kept under Your rooms.",
        {},
        "lasting",
      );
    }
    this.file = this.#known = { ...this.file, levels };
    const { file, index, undos } = this;
    if (drafts.put({ key: this.#key, game: this.#game.id, file, index, undos })) return;
    warn(
      "This browser cannot keep the draft once the page is closed. Use Download.",
      {},
      "lasting",
    );
  }
}
