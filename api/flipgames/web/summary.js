// A run level by level, with moves against par.

import { element, fromTemplate, setText } from "./dom.js";
import { listen } from "./input.js";
import { warn } from "./notice.js";
import { start, startReplay } from "./start.js";
import { titleOf } from "./titles.js";

export async function showSummary(game, screen, { api, session }) {
  try {
    const [{ levels }, save] = await Promise.all([api.progress(session), api.save(session)]);
    if (screen.root.isConnected) show(game, screen, levels, save, session.state.status);
  } catch (problem) {
    warn(problem.message);
  }
}

function show(game, screen, levels, save, status) {
  const dialog = fromTemplate("summary").firstElementChild;
  const isWatching = screen.root.dataset.mode === "watch";
  setText(dialog.querySelector("h2"), status === "completed" ? "Completed!" : "So far");
  setText(dialog.querySelector("p"), inWords(levels));
  dialog.querySelector("tbody").append(...levels.map((level, index) => row(game, level, index)));
  if (isWatching || status !== "completed")
    setText(dialog.querySelector("[data-do=again]"), "New game");
  listen(dialog, {
    practise: (index) => start(game, { levels: [save.levels[index]] }),
    again: () => start(game, { levels: save.levels }),
    replay: () => startReplay(game, save),
    close: () => dialog.close(),
  });
  // The game's own commands must not see what is done in here.
  for (const type of ["click", "keydown"]) {
    dialog.addEventListener(type, (event) => event.repeat || event.stopPropagation());
  }
  dialog.onclose = () => {
    dialog.remove();
    screen.focus();
  };
  screen.find(".summary")?.remove();
  screen.root.append(dialog);
  dialog.showModal();
}

function inWords(levels) {
  const cleared = levels.filter(({ status }) => status === "cleared");
  const total = (field) => cleared.reduce((sum, level) => sum + level[field], 0);
  const count = `${cleared.length} of ${levels.length} cleared`;
  if (!cleared.length) return `${count}.`;
  const par = cleared.every((level) => level.par) ? `, against a par of ${total("par")}` : "";
  return `${count} in ${total("moves")} ${total("moves") === 1 ? "move" : "moves"}${par}.`;
}

function row(game, { name, status, moves, par }, index) {
  const title = titleOf(game, name, index + 1);
  const isCleared = status === "cleared";
  const practise = element(
    "button",
    { type: "button", ariaLabel: `Practise ${title}` },
    "Practise",
  );
  Object.assign(practise.dataset, { do: "practise", value: index });
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, title),
    element(
      "td",
      { className: isCleared && moves <= par ? "at-par" : "" },
      status === "ahead" ? "–" : moves,
    ),
    element("td", {}, par ?? "–"),
    element("td", {}, isCleared ? practise : ""),
  );
}
