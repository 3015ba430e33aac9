// A player's input, carried out in order and only on the position that it was meant for.

import { Problem } from "./api.js";

export class Queue {
  /** Settles when nothing is left to do. */
  drained = Promise.resolve();
  #connection;
  #stopped;
  #commands = [];
  /** The version that the player saw, or that their own input has led to since. */
  #version;

  /** After a failure, `stopped` gets the error and the number of later commands that are dropped. */
  constructor(connection, stopped) {
    this.#connection = connection;
    this.#stopped = stopped;
  }

  get length() {
    return this.#commands.length;
  }

  add(command) {
    if (this.#commands.push(command) === 1) this.drained = this.#run();
  }

  /** For a command to call: one change, which is refused if anyone else has made one first. */
  async change(route, body = {}) {
    const guarded = { ...body, expected_version: this.#version };
    const result = await this.#connection.change(route, guarded);
    this.#version = result.session.version;
    return result;
  }

  async #run() {
    this.#version = undefined;
    try {
      for (; this.#commands.length; this.#commands.shift()) {
        const now = this.#connection.session?.version;
        this.#version ??= now;
        if (now !== this.#version) throw new Problem({ code: "version_conflict", status: 409 });
        await this.#commands[0]();
      }
    } catch (error) {
      this.#stopped(error, this.#commands.splice(0).length - 1);
    }
  }
}
