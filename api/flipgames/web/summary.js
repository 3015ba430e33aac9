// A run level by level, with moves against par.

import { standingsOf } from "./daily.js";
import { offerToCopy, openDialog } from "./dialogs.js";
import { button, count, element, setText } from "./dom.js";
import { listen } from "./input.js";
import { library } from "./library.js";
import { warn } from "./notice.js";
import { chart, pointsOf, sourceOf, squares, stepsOf, withLegend } from "./review.js";
import { isLost } from "./server.js";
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
    const isCompleted = session.state.status === "completed";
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
    const standings = contest && standingsOf(api, contest);
    const [{ levels }, save, day] = await Promise.all([api.progress(session), saving, standings]);
    if (this.#session !== session || !this.#screen.root.isConnected) return;
    this.#save = save;
    if (!this.#dialog?.open) this.#dialog = this.#newDialog();
    const find = (selector) => this.#dialog.querySelector(selector);
    const { state } = session;
    const isCompleted = state.status === "completed";
    const isOwnEnd = isCompleted && this.#screen.root.dataset.mode === "play";
    const isEnded = state.status === "deadlocked" && this.#game.hasSecrets;
    setText(find("h2"), isCompleted ? "Completed!" : isEnded ? "Game over" : "So far");
    // A game with a score of its own may have no way to clear a level.
    const progress = this.#game.hasScore && levels.length === 1 ? "" : inWords(levels);
    setText(find("p"), `${progress} ${this.#game.scoreOf?.(state) ?? ""}`.trim());
    find("table").classList.toggle("no-par", !levels.some(({ par }) => par));
    setText(find("[data-do=again]"), isOwnEnd && !this.#game.another ? "Play again" : "New game");
    find("tbody").replaceChildren(...levels.map((level, index) => this.#row(level, index)));
    find("[data-do=replay]").onclick = () => go(`${this.#game.id}/replay/${session.id}`);
    const result = find("[data-do=result]");
    result.hidden = !(isOwnEnd && day);
    find("[data-do=replay]").hidden = !save;
    find("[data-do=again]").hidden = !save && !this.#game.another;
    find(".standings").hidden = !day;
    if (day) {
      setText(find(".standings caption"), day.place);
      find(".standings tbody").replaceChildren(...day.rows);
    }
    if (save) withLegend(find(".legend"), () => this.#review(session, save));
    result.onclick = () => this.#copyResult(levels[0], day.place);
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

  /** An entry has no review of its own, so its squares come from its save, if the server allows. */
  async #copyResult({ name, moves, par }, place) {
    const [game, save] = [this.#game, this.#save];
    const page =
      save &&
      (await sourceOf(game, "", save)
        .then(({ frames }) => frames(0, true))
        .catch(() => {}));
    const points = page?.start_distance ? pointsOf(stepsOf(game, page, save.actions), 1) : [];
    const lines = [
      `${this.#game.title}: ${titleOf(game, name, 1, this.#entry().contest)}`,
      `${count(moves, "move")}${par ? `, par ${par}` : ""}`,
      place,
      squares(points),
    ];
    offerToCopy("Your result", lines.join("\n").trim(), "It gives no move away.");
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
      goOn: () => this.#wasCompleted && commands.again(),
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
        isCleared && this.#save
          ? button("Practise", practise, { ariaLabel: `Practise ${title}` })
          : "",
      ),
    );
  }
}

function inWords(levels) {
  const cleared = levels.filter(({ status }) => status === "cleared");
  const total = (field) => cleared.reduce((sum, level) => sum + level[field], 0);
  const lead = `${cleared.length} of ${levels.length} cleared`;
  if (!cleared.length) return `${lead}.`;
  const par = cleared.every((level) => level.par) ? `, against a par of ${total("par")}` : "";
  return `${lead} in ${count(total("moves"), "move")}${par}.`;
}
