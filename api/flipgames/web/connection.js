// One session or link: requests that outlast a bad network, and a socket that follows changes.

import { newKey, request, urlOf } from "./api.js";

// A player who is told to wait longer than this should hear of it, not sit behind it.
const MAX_RETRY_AFTER_SECONDS = 15;

const backoff = (failures) => Math.min(250 * 2 ** failures, 4000);

export class Connection {
  /** The latest Session, once there is one. */
  session = null;
  isGone = false;
  #listener;
  #socket;
  #isClosed = false;
  #paused = [];

  /** `listener` has `changed(session)`, `lost(problem)`, `back()` and `gone()`. */
  constructor(path, listener) {
    this.path = path;
    this.#listener = listener;
  }

  async open() {
    await this.#read();
    this.#follow(0);
  }

  close() {
    this.#isClosed = true;
    this.#socket?.close();
    this.retry();
  }

  get(route) {
    return this.#persist(() => request(this.path + route));
  }

  /** Post to `/actions`, `/restart` or `/load`, and give back the Result. */
  async change(route, body) {
    const options = { body, key: newKey() };
    try {
      const result = await this.#persist(() => request(this.path + route, options));
      this.#acceptIfNewer(result.session);
      return result;
    } catch (problem) {
      if (problem.code === "version_conflict") await this.#read();
      throw problem;
    }
  }

  retry() {
    for (const resume of this.#paused.splice(0)) resume();
  }

  async #persist(attempt) {
    for (let failures = 0; ; failures++) {
      try {
        const answer = await attempt();
        if (failures) this.#listener.back();
        return answer;
      } catch (problem) {
        if (problem.status === 404) this.#gone();
        const isWorthWaiting = problem.passing && !(problem.retryAfter > MAX_RETRY_AFTER_SECONDS);
        if (!isWorthWaiting || this.#isClosed) throw problem;
        this.#listener.lost(problem);
        await this.#pause(Math.max(backoff(failures), 1000 * (problem.retryAfter ?? 0)));
      }
    }
  }

  #pause(milliseconds) {
    return new Promise((resolve) => {
      this.#paused.push(resolve);
      setTimeout(resolve, milliseconds);
    });
  }

  // A read that no news overtook is the truth, even at a lower version: a backup was restored.
  #read() {
    return this.#persist(async () => {
      const known = this.session;
      const session = await request(this.path);
      if (known !== this.session) this.#acceptIfNewer(session);
      else if (JSON.stringify(session) !== JSON.stringify(known)) this.#accept(session);
    });
  }

  // An answer and the socket race each other, and the version says which is newer.
  #acceptIfNewer(session) {
    if (!this.session || session.version > this.session.version) this.#accept(session);
  }

  #accept(session) {
    this.session = session;
    this.#listener.changed(session);
  }

  // A WebSocket rather than server-sent events, of which a browser allows only six at a time.
  #follow(failures) {
    if (this.#isClosed) return;
    const url = urlOf(`${this.path}/ws`);
    url.protocol = url.protocol.replace("http", "ws");
    let failed = failures;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type !== "session") return;
      failed = 0;
      this.#acceptIfNewer(frame.session);
    };
    // However the socket ended, a plain read finds out why and tells the listener.
    this.#socket.onclose = async () => {
      await new Promise((resolve) => setTimeout(resolve, backoff(failed)));
      if (this.#isClosed) return;
      await this.#read().catch(() => {});
      this.#follow(failed + 1);
    };
  }

  #gone() {
    this.isGone = true;
    this.close();
    this.#listener.gone();
  }
}
