// The live session of a game, and the one that takes its place if it is lost or closed.

import { checkAccount } from "./account.js";
import { same } from "./dom.js";
import { addWaiting } from "./library.js";
import { showLoss, warn } from "./notice.js";
import { aboutRebuild, CLOSED, keepDropped, sessionAfter, sessionFor } from "./rebuild.js";
import { apiOf, isLost, keyedApiOf } from "./server.js";
import { isSettled } from "./standings.js";
import { moveStorage } from "./storage.js";

export const OVERTAKEN = "The game was changed elsewhere, so your last input was not played.";

export const hasEnded = (error) => isLost(error) || error.code === "contest_closed";

export class Connection {
  /** The client's live session. */
  live;
  /** The newest Session, once there is one. */
  session;
  /** How many moves are waiting for their answers. */
  moves = 0;
  #game;
  #keeper;
  #listener;
  /** For each live session that has ended, whether the game could go on in another. */
  #rebuilds = new WeakMap();
  /** The moves that the session's end has left unplayed, by their idempotency keys. */
  #unplayed = new Map();
  /** The Session that the first waiting move is meant for. The stream may be ahead of it. */
  #meantFor;

  /**
   * `listener` has `followed(session)`, `heard(session, isNews)`, `rebuilding(promise)`,
   * `moved(id)` and `lost(isGone)`.
   */
  constructor(game, keeper, listener) {
    [this.#game, this.#keeper, this.#listener] = [game, keeper, listener];
  }

  /** It takes a Session or its id. */
  follow(session) {
    const live = apiOf(this.#game).follow(session, { storage: moveStorage });
    this.live = live;
    live.onChange(() => {
      if (live !== this.live) return;
      this.showLoss();
      if (live.status === "gone") this.#rebuildOnce(live);
      else if (live.session && live.session !== this.session) this.#hear(live.session);
    });
    this.#listener.followed(session);
  }

  showLoss() {
    showLoss(this.live, "; your moves will be sent in order");
  }

  /** If the session has ended, the work is done in the one that takes its place. */
  async onLive(work) {
    const { live } = this;
    try {
      return await work(live);
    } catch (error) {
      const isOver = hasEnded(error) || this.#rebuilds.has(live);
      if (isOver && (await this.#rebuildOnce(live, error.code !== "contest_closed")))
        return this.onLive(work);
      throw error;
    }
  }

  async act(turn, action, idempotencyKey) {
    const isSentAgain = this.#unplayed.delete(idempotencyKey);
    if (!this.moves++) this.#meantFor = this.session;
    try {
      const result = await turn.act(action, { idempotencyKey });
      this.#meantFor = result.session;
      // If another tab has played it, the save has it already.
      if (!isSentAgain) this.#keeper.addMove(action, result);
      return result;
    } catch (error) {
      if (hasEnded(error)) this.#unplayed.set(idempotencyKey, { action, idempotencyKey });
      throw error;
    } finally {
      this.moves--;
    }
  }

  /** Another tab may have moved on and come back, so the state alone does not tell. */
  #hasLeft(session, next) {
    const { sessions = [], versionBefore } = this.#keeper.entry ?? {};
    const hasMoved = sessions[1] === session?.id && versionBefore > session?.version;
    return hasMoved || !same(next.state, session?.state);
  }

  #hear(session) {
    const before = this.session;
    this.session = session;
    // A rebuilt session is in the same position, so what the player has chosen still holds.
    this.#listener.heard(session, before?.id === session.id || !same(before?.state, session.state));
  }

  #rebuildOnce(live, isGone = true) {
    if (!this.#rebuilds.has(live)) {
      // It starts a moment later, because what it does is announced, and that leads back here.
      const rebuild = Promise.resolve().then(() => this.#rebuild(live, isGone));
      this.#rebuilds.set(live, rebuild);
      this.#listener.rebuilding(rebuild);
    }
    return this.#rebuilds.get(live);
  }

  async #rebuild(live, isGone) {
    await checkAccount();
    await keepDropped(live, this.#keeper.entry?.key);
    const [{ entry }, api] = [this.#keeper, keyedApiOf(this.#game)];
    const finding =
      entry?.save && (isGone ? sessionFor(entry, api) : sessionAfter(live.session.id, entry, api));
    const next = await finding?.then((id) => api.get(id)).catch(() => undefined);
    const unplayed = [...this.#unplayed.values()];
    live.close();
    if (!next) {
      addWaiting(this.#keeper.entry, unplayed);
      this.#unplayed.clear();
      this.#listener.lost(isGone);
      return false;
    }
    // The save may have a move of another tab's that this one never saw.
    const isOvertaken = unplayed.length && !next.version && this.#hasLeft(this.#meantFor, next);
    if (isOvertaken) this.#unplayed.clear();
    this.#keeper.moved();
    // Another tab may have moved in the new session. Sent for its first version, the unplayed moves
    // get their answers if that tab has played them, and are refused if it has played others.
    this.follow(unplayed.length ? { ...next, version: 0 } : next);
    this.#listener.moved(next.id);
    const rest = isSettled(this.#game, next.state)
      ? "Your result stands."
      : "You can play on, but for no score.";
    const news = isGone ? aboutRebuild(entry) : `${CLOSED} ${rest}`;
    warn(isOvertaken ? `${news} ${OVERTAKEN}` : news, {}, "lasting");
    return !isOvertaken;
  }
}
