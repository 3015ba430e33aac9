// One session: requests that outlast a bad network, and a socket that follows other tabs.

import { newKey, request, urlOf } from "./api.js";

const backoff = (failures) => Math.min(250 * 2 ** failures, 4000);

export class Connection {
  /** The latest Session, once there is one. */
  session = null;
  #path;
  #listener;
  #socket;
  #closed = false;
  #paused = [];

  /** `listener` has `changed(session)`, `lost(problem)`, `back()` and `gone()`. */
  constructor(game, id, listener) {
    this.#path = `${game}/sessions/${encodeURIComponent(id)}`;
    this.#listener = listener;
  }

  async open() {
    this.#accept(await this.get(""));
    this.#follow(0);
  }

  close() {
    this.#closed = true;
    this.#socket?.close();
    this.retry();
  }

  get(route) {
    return this.#persist(route, {});
  }

  /** Post to `/actions`, `/restart` or `/load`, and give back the Result. */
  async change(route, body = {}) {
    const result = await this.#persist(route, { body, key: newKey() });
    this.#accept(result.session);
    return result;
  }

  retry() {
    for (const resume of this.#paused.splice(0)) resume();
  }

  async #persist(route, options) {
    for (let failures = 0; ; failures++) {
      try {
        const answer = await request(this.#path + route, options);
        if (failures) this.#listener.back();
        return answer;
      } catch (problem) {
        if (problem.code === "session_not_found") this.#gone();
        else if (failures && !problem.passing) this.#listener.back();
        if (!problem.passing || this.#closed) throw problem;
        this.#listener.lost(problem);
        await this.#pause(failures);
      }
    }
  }

  #pause(failures) {
    return new Promise((resolve) => {
      this.#paused.push(resolve);
      setTimeout(() => this.retry(), backoff(failures));
    });
  }

  // An answer and the socket race each other, and the version says which is newer.
  #accept(session) {
    if (this.session && session.version <= this.session.version) return;
    this.session = session;
    this.#listener.changed(session);
  }

  // A WebSocket rather than server-sent events, of which a browser allows only six at a time.
  #follow(failures) {
    if (this.#closed) return;
    const url = urlOf(`${this.#path}/ws`);
    url.protocol = url.protocol.replace("http", "ws");
    let failed = failures;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type !== "session") return;
      failed = 0;
      this.#accept(frame.session);
    };
    // However the socket ended, a plain read finds out why and tells the listener.
    this.#socket.onclose = async () => {
      await new Promise((resolve) => setTimeout(resolve, backoff(failed)));
      if (this.#closed) return;
      await this.get("").then(
        (session) => this.#accept(session),
        () => {},
      );
      this.#follow(failed + 1);
    };
  }

  #gone() {
    this.close();
    this.#listener.gone();
  }
}
