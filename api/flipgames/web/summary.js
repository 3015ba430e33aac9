// A run level by level, with moves against par.

import { playToday, rename } from "./daily.js";
import { offerToCopy, openDialog } from "./dialogs.js";
import { button, count, element, setText } from "./dom.js";
import { listen } from "./input.js";
import { library } from "./library.js";
import { warn } from "./notice.js";
import { chart, pointsOf, stepsOf, withLegend } from "./review.js";
import { isLost, report } from "./server.js";
import { hasPlace, isSettled, squaresOf, standingsOf } from "./standings.js";
import { go, resume, start, startAnother } from "./start.js";
import { titleOf } from "./titles.js";

export class Summary {
  #game;
  #screen;
  #api;
  #entry;
  #dialog;
  /** The Session that it shows, or is about to. */
  #session;
  #save;
  #wasCompleted = false;

  /** `entry` gives the game's entry in this browser's list, if it has one. */
  constructor(game, screen, api, entry = () => undefined) {
    [this.#game, this.#screen, this.#api, this.#entry] = [game, screen, api, entry];
  }

  /** One that is open stays up to date, and "Completed!" goes when that is no longer so. */
  follow(session, { opensAtTheEnd = false } = {}) {
    const { status } = session.state;
    // A day's puzzle that has no way back ends with its standings, even if it is lost.
    const isLastLoss = status === "deadlocked" && isSettled(this.#game, session.state);
    const isCompleted = status === "completed" || Boolean(isLastLoss && this.#entry()?.contest);
    const hasJustEnded = isCompleted && !this.#wasCompleted;
    if (this.#wasCompleted && !isCompleted) this.#dialog?.close();
    this.#wasCompleted = isCompleted;
    this.#session = undefined;
    if (this.#dialog?.open || (hasJustEnded && opensAtTheEnd)) {
      this.open(session).catch((error) => isLost(error) || warn(error.message));
    }
  }

  async open(session) {
    this.#session = session;
    const api = this.#api;
    const contest = this.#entry()?.contest;
    // An entry's secrets are kept until the close, and the summary can do without its save.
    const saving = api.save(session).catch((error) => {
      if (error.code !== "not_permitted") throw error;
    });
    const standings = contest && standingsOf(this.#game, api, this.#entry());
    const [progress, save, day] = await Promise.all([api.progress(session), saving, standings]);
    if (this.#session !== session || !this.#screen.root.isConnected) return;
    this.#save = save;
    if (!this.#dialog?.open) this.#dialog = this.#newDialog();
    const find = (selector) => this.#dialog.querySelector(selector);
    const { state } = session;
    const levels = day?.record ? withCounts(progress.levels, day.record) : progress.levels;
    const isCompleted = state.status === "completed";
    const isOwnEnd = isCompleted && this.#screen.root.dataset.mode === "play";
    const isEnded = state.status === "deadlocked" && this.#game.hasSecrets;
    setText(find("h2"), isCompleted ? "Completed!" : isEnded ? "Game over" : "So far");
    // A game with a score of its own may have no way to clear a level.
    const cleared = this.#game.hasScore && levels.length === 1 ? "" : inWords(levels);
    setText(find("p"), `${cleared} ${this.#game.scoreOf?.(state) ?? ""}`.trim());
    find("table").classList.toggle("no-par", !levels.some(({ par }) => par));
    setText(find("[data-do=again]"), isOwnEnd && !this.#game.another ? "Play again" : "New game");
    find("tbody").replaceChildren(...levels.map((level, index) => this.#row(level, index)));
    find("[data-do=replay]").onclick = () => go(`${this.#game.id}/replay/${session.id}`);
    find("[data-do=replay]").hidden = !save;
    find("[data-do=again]").hidden = !save && !this.#game.another;
    for (const part of [
      ".standings",
      ...["result", "rename", "today"].map((one) => `[data-do=${one}]`),
    ])
      find(part).hidden = !day;
    if (day) this.#showDay(day, session, levels);
    if (save) withLegend(find(".legend"), () => this.#review(session, save));
  }

  #showDay({ own, isOpen, place, end, rows }, session, levels) {
    const game = this.#game;
    const find = (selector) => this.#dialog.querySelector(selector);
    const [again, result, name, today] = ["again", "result", "rename", "today"].map((one) =>
      find(`[data-do=${one}]`),
    );
    setText(find(".standings caption"), place);
    setText(find(".standings .figure"), game.hasScore ? "Score" : "Moves");
    setText(find(".day-end"), end);
    find(".standings tbody").replaceChildren(...rows);
    // Nothing here leads away from an attempt that can still earn a place.
    again.hidden ||= isOpen && !isSettled(game, session.state);
    if (!game.another) setText(again, "Practise, for no score");
    result.hidden = !own || own.seconds === null;
    result.onclick = () => this.#copyResult(own, levels, place);
    name.hidden = !own;
    name.onclick = () =>
      rename(game, this.#api, own)
        .then((isChanged) => isChanged && this.open(session))
        .catch((error) => report(error, name.onclick));
    today.hidden = Boolean(own);
    today.onclick = () => {
      this.#dialog.close();
      playToday(game);
    };
  }

  /** Add each level's chart. False if the session allows none. */
  async #review(session, { actions }) {
    const api = this.#api;
    if (!(await api.permissions(session)).includes("hint")) return false;
    const page = await api.frames(session, { distances: true });
    if (this.#session !== session) return true;
    const steps = stepsOf(this.#game, page, actions);
    this.#dialog.querySelectorAll("td.course").forEach((cell, index) => {
      const points = pointsOf(steps, index + 1);
      if (points.length < 2) return;
      const step = (points.find(({ isLoss }) => isLoss) ?? points[1]).index - 1;
      const open = () => go(`${this.#game.id}/replay/${session.id}/${step}`);
      const drawn = chart(points);
      const ariaLabel = `Review ${cell.previousSibling.textContent}. ${drawn.ariaLabel}`;
      cell.replaceChildren(button(drawn, open, { ariaLabel }));
    });
    return Boolean(this.#dialog.querySelector(".chart"));
  }

  #copyResult(own, levels, place) {
    const game = this.#game;
    const hasPar = !game.hasScore && hasPlace(own) && levels.every(({ par }) => par);
    const par = hasPar && levels.reduce((sum, level) => sum + level.par, 0);
    const lines = [
      `${game.title}: ${titleOf(game, "", 1, this.#entry().contest)}`,
      par && `${count(own.actions, "move")}, par ${par}`,
      place,
      squaresOf(own.actions, par),
    ];
    offerToCopy("Your result", lines.filter(Boolean).join("\n"), "It gives no move away.");
  }

  #newDialog() {
    const game = this.#game;
    const dialog = openDialog("summary");
    const parent = library.get(this.#entry()?.practises);
    const back = dialog.querySelector("[data-do=parent]");
    back.hidden = !parent;
    if (!parent?.isCampaign) setText(back, "Back to your game");
    const draft = this.#entry()?.draft;
    dialog.querySelector("[data-do=edit]").hidden = !draft;
    const commands = {
      edit: () => go(`${game.id}/edit/${draft}`),
      again: () =>
        game.another
          ? startAnother(game, { save: this.#save, ...this.#entry() })
          : start(
              game,
              { levels: this.#save.levels },
              { about: { practises: parent?.key, draft } },
            ),
      parent: () => resume(game, parent),
      goOn: () => this.#wasCompleted && !this.#entry()?.contest && commands.again(),
    };
    listen(dialog, commands, game.another ? { enter: "goOn" } : {});
    return dialog;
  }

  #row({ name, status, moves, par }, index) {
    const title = titleOf(this.#game, name, index + 1, this.#entry()?.contest);
    const isCleared = status === "cleared";
    const practise = () => {
      const entry = this.#entry();
      const about = { practises: entry?.practises ?? entry?.key ?? "link", draft: entry?.draft };
      start(this.#game, { levels: [this.#save.levels[index]] }, { about });
    };
    const atPar = { className: isCleared && moves <= par ? "at-par" : "" };
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, title),
      element("td", { className: "course" }),
      element("td", atPar, status === "ahead" ? "–" : moves),
      element("td", { className: "par" }, par ?? "–"),
      element(
        "td",
        {},
        isCleared && this.#save && !this.#entry()?.contest
          ? button("Practise", practise, { ariaLabel: `Practise ${title}` })
          : "",
      ),
    );
  }
}

/** An entry shows the figure that ranks, which has the moves that were taken back too. */
const withCounts = (levels, record) =>
  levels.map((level, index) => ({ ...level, moves: record.levels[index].actions }));

function inWords(levels) {
  const cleared = levels.filter(({ status }) => status === "cleared");
  const total = (field) => cleared.reduce((sum, level) => sum + level[field], 0);
  const lead = `${cleared.length} of ${levels.length} cleared`;
  if (!cleared.length) return `${lead}.`;
  const par = cleared.every((level) => level.par) ? `, against a par of ${total("par")}` : "";
  return `${lead} in ${count(total("moves"), "move")}${par}.`;
}
