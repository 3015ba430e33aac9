// What is different while the game on the screen is a day's puzzle.

import { reportGone } from "./daily.js";
import { library } from "./library.js";
import { isSettled, ownStanding, placeOf } from "./standings.js";

export class Day {
  #game;
  #screen;
  #table;
  #isAsking = false;
  #isStale = false;
  /** The session and status for which the standing was last read. */
  #readFor;

  constructor(game, screen, table) {
    [this.#game, this.#screen, this.#table] = [game, screen, table];
    screen.contest = this.#contest;
    if (!screen.contest) return;
    screen.button("summary").textContent = "Standings";
    if (screen.contest.isGone) screen.label = "No score";
  }

  get #contest() {
    return this.#table.keeper.entry?.contest;
  }

  /** Whether the session is the entry's own, and not one that has taken its place. */
  get #counts() {
    return (
      Boolean(this.#contest) &&
      !this.#contest.isGone &&
      this.#contest.session === this.#table.session?.id
    );
  }

  /** To go back now would hide the result, and look like a second attempt. */
  get isFinished() {
    return this.#counts && isSettled(this.#game, this.#table.session.state);
  }

  /** To leave now would give up a place. */
  get isUnderWay() {
    return this.#counts && !this.isFinished;
  }

  /** After any move, since even one that changes nothing is counted. A failure waits for the next. */
  async refresh() {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale && this.#contest && !this.#contest.isGone) {
      this.#isStale = false;
      await this.#ask().catch((error) => error.code || Promise.reject(error));
    }
    this.#isAsking = false;
  }

  async #ask() {
    const [game, screen, contest] = [this.#game, this.#screen, this.#contest];
    const { api, session, keeper } = this.#table;
    const now = `${session?.id} ${session?.state.status} ${this.#table.isConnected}`;
    if (now !== this.#readFor) {
      const own = await ownStanding(api, contest);
      this.#readFor = now;
      if (!screen.root.isConnected) return;
      if (!own) {
        screen.label = "No score";
        screen.overrule({});
        return reportGone(game, keeper.entry);
      }
      const hasResult = own.seconds !== null && session && isSettled(game, session.state);
      screen.overrule({
        where: hasResult ? placeOf(game, own, false) : undefined,
        moves: hasResult && !game.hasScore ? own.actions : undefined,
      });
    }
    if (game.hasScore || !this.#counts) return;
    // The board's own figure leaves out what an undo or a restart has taken back.
    const { levels } = await api.record(session);
    const counted = levels.reduce((sum, { actions }) => sum + actions, 0);
    screen.overrule({ ...screen.overruled, moves: counted });
    const hasResult = levels.every(({ cleared }) => cleared);
    if (this.#contest)
      library.amend(keeper.entry, { contest: { ...this.#contest, counted, hasResult } });
  }
}
