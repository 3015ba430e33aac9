// Drawing Gap Flip rooms. Whether one can be solved, and how, is the server's to say.

import { offerToCopy } from "./dialogs.js";
import { element, fromTemplate, same, setEnabled, setText } from "./dom.js";
import { Draft } from "./draft.js";
import {
  draftOf,
  drafts,
  drawable,
  drawingOf,
  emptyRoom,
  LETTERS,
  MAX_ROOMS,
  MAX_SIDE,
  painted,
  resized,
  withGoal,
} from "./drafts.js";
import { download, pickLevels } from "./files.js";
import { listen } from "./input.js";
import { linkTo } from "./level-links.js";
import { clearTrouble, inform, warn } from "./notice.js";
import { attempt, keyedApiOf, report } from "./server.js";
import { Sheet } from "./sheet.js";
import { go, start } from "./start.js";
import { newKey } from "./storage.js";
import { aboutUnsolvable, explainingLevels, verdictOf } from "./verdict.js";

const CHECK_AFTER_MS = 250;
const NEEDS_A_WHOLE_ROOM = "Hardest goal needs that first.";

export const startDraft = (game) => go(`${game.id}/edit/${newKey()}`, { state: { isNew: true } });

/** False if the editor cannot show the file's rooms. */
export function openAsDraft(game, opened, options) {
  const file = drawable(opened);
  if (file) go(`${game.id}/edit/${draftOf(game, file)}`, { ...options, state: { index: 0 } });
  return Boolean(file);
}

export function edit(game, key) {
  const root = fromTemplate("editor").firstElementChild;
  const find = (selector) => root.querySelector(selector);
  const fields = find("form").elements;
  const sheet = new Sheet(find(".sheet"), paint, () => gesture?.hasUndo && commands.undo());
  const draft = new Draft(game, key, history.state?.index);
  let verdict = {};
  let checking = new AbortController();
  /** A stroke, or typing in one field: the room `before` it, and whether it has its undo yet. */
  let gesture;

  function changeRoom(next, during) {
    if (same(drawingOf(next), drawingOf(draft.room))) return;
    draft.splice(draft.index, 1, [next], during?.hasUndo);
    gesture = during && { ...during, hasUndo: true };
    show();
  }

  const changing = (change) => () => {
    gesture = undefined;
    change();
    show();
  };

  function paint(cell, { mark, picture = fields.tool.value, isDragged }) {
    if (!isDragged || !gesture) gesture = { before: draft.room };
    const { before } = gesture;
    if (mark || !["start", "goal"].includes(picture)) {
      return changeRoom(painted(draft.room, cell, mark ?? picture, picture), gesture);
    }
    // A letter is picked up where it lies, and is carried over whatever is in its way.
    const there = before[picture][cell.y][cell.x];
    if (!isDragged && LETTERS.includes(there)) fields.letter.value = there;
    const letter = fields.letter.value;
    if (isDragged && ![".", letter].includes(there)) return;
    changeRoom(painted(before, cell, letter, picture), gesture);
  }

  /** Each key is kept at once. It applies to the room as it was, so typing 12 does not crop to 1. */
  const typing =
    (edited) =>
    ({ target: field }) => {
      if (gesture?.field !== field) gesture = { field, before: draft.room };
      changeRoom(edited(gesture.before), gesture);
    };

  function showFields() {
    const { name = "", start: rows } = draft.room;
    for (const [field, value] of Object.entries({
      name,
      width: rows[0].length,
      height: rows.length,
    })) {
      if (fields[field] !== gesture?.field) fields[field].value = value;
    }
  }

  function show() {
    const { levels } = draft.file;
    sheet.draw(draft.room);
    const options = levels.map((one, at) =>
      element("option", {}, `${at + 1}. ${one.name || "Untitled"}`),
    );
    fields.room.replaceChildren(...options);
    fields.room.selectedIndex = draft.index;
    // A reload returns to this tab's room, whichever another tab has chosen.
    if (history.state?.index !== draft.index)
      history.replaceState({ ...history.state, index: draft.index }, "");
    showFields();
    enable("undo", draft.undos.length);
    enable("remove", levels.length > 1);
    enable("add", levels.length < MAX_ROOMS);
    check();
  }

  function enable(name, isEnabled, why) {
    const button = find(`[data-do=${name}]`);
    if (!isEnabled && document.activeElement === button) root.focus({ preventScroll: true });
    setEnabled(button, isEnabled, why);
  }

  function tell(found) {
    verdict = found;
    setText(find(".message"), verdict.text);
    find(".message").dataset.tone = verdict.tone ?? "";
    const isSolvable = verdict.tone === "good";
    enable(
      "nearest",
      verdict.nearest,
      isSolvable ? "This goal can be reached already." : verdict.text,
    );
    enable("farthest", verdict.farthest, verdict.text);
  }

  async function check() {
    checking.abort();
    checking = new AbortController();
    const { signal } = checking;
    const { start, goal } = draft.room;
    if (!/[A-H]/.test(start.join("")))
      return tell({ text: "Paint some walls, a token and its goal. Hardest goal needs both." });
    tell({ text: "Checking…" });
    await new Promise((resolve) => setTimeout(resolve, CHECK_AFTER_MS));
    try {
      const [found] = await keyedApiOf(game).checkLevels([{ start, goal }], {
        analysis: true,
        signal,
      });
      clearTrouble();
      tell(verdictOf(found));
      draft.notePar(found.par);
    } catch (error) {
      if (signal.aborted) return;
      tell({
        text:
          error.status === 422
            ? `${explainingLevels(error)} ${NEEDS_A_WHOLE_ROOM}`
            : "It has not been checked.",
      });
      if (error.status !== 422) report(error, check);
    }
  }

  /** The server says what is wrong with a file's rooms, if anything. */
  const tryOut =
    ({ levels }) =>
    (api, options) =>
      api.replay({ levels, actions: [] }, options);

  function open(file, name) {
    if (file.format_version > 1) return warn(`${name} is from a newer flipgames.`);
    if (!openAsDraft(game, file))
      attempt(game, tryOut(file), (error) => explainingLevels(error, name));
  }

  function downloadDraft() {
    download(`${game.id}-levels.json`, draft.file);
    tryOut(draft.file)(keyedApiOf(game)).catch((error) => {
      if (error.status !== 422 || !root.isConnected) return;
      warn(
        `${explainingLevels(error, "This draft")} Until that is mended, the file opens only in the editor.`,
      );
    });
  }

  const side = ({ valueAsNumber: size }, old) =>
    size ? Math.max(1, Math.min(Math.round(size), MAX_SIDE)) : old;
  fields.width.oninput = fields.height.oninput = typing((room) =>
    resized(room, side(fields.width, room.start[0].length), side(fields.height, room.start.length)),
  );
  fields.name.oninput = typing((room) => ({
    ...room,
    name: fields.name.value.trim() || undefined,
  }));
  find(".fields").addEventListener("focusout", () => {
    if (gesture?.field) gesture = undefined;
    showFields();
  });
  fields.room.onchange = changing(() => draft.show(fields.room.selectedIndex));
  find(".letters").onclick = () => {
    if (fields.tool.value !== "goal") fields.tool.value = "start";
  };
  find("form").onsubmit = (event) => event.preventDefault();

  /** The link is copied at once, since a browser allows that only just after a click. */
  async function copyLink() {
    const remark = "It holds the rooms themselves. If one is unfinished, they open in the editor.";
    const dialog = offerToCopy("Link to these rooms", linkTo(game, draft.file), remark);
    const warning = element("p", { className: "warning", ariaLive: "polite" });
    dialog.querySelector(".row").before(warning);
    const rooms = draft.file.levels.map(({ start, goal }) => ({ start, goal }));
    const text = await keyedApiOf(game)
      .checkLevels(rooms)
      .then(aboutUnsolvable, (error) =>
        error.status === 422
          ? explainingLevels(error, "This draft")
          : "The server has not checked that its rooms can be solved.",
      );
    setText(warning, text);
  }

  const commands = {
    undo: changing(() => draft.undo()),
    nearest: () => changeRoom(withGoal(draft.room, verdict.nearest)),
    farthest: () => changeRoom(withGoal(draft.room, verdict.farthest)),
    add: changing(() => draft.splice(draft.file.levels.length, 0, [emptyRoom()])),
    remove: changing(() => draft.splice(draft.index, 1, [])),
    play() {
      draft.show(draft.index);
      start(game, { levels: [draft.room] }, { explain: explainingLevels, about: { draft: key } });
    },
    link: copyLink,
    download: downloadDraft,
    open: () => pickLevels(game, open),
  };
  listen(root, commands, { u: "undo" });
  root.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("[type=text], [type=number]");
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) commands.undo();
  });
  const hearOtherTabs = () => draft.catchUp() && changing(() => {})();
  addEventListener("storage", hearOtherTabs);
  document.title = `Room editor · ${game.title}`;
  document.querySelector("main").replaceChildren(root);
  show();
  if (drafts.get(key)?.removedAt) inform("You have removed this draft. A change brings it back.");
  if (!drafts.get(key) && !history.state?.isNew) {
    warn(
      "This browser has no draft at that address, so this one is new. To bring a draft from another browser, use Copy link there.",
      {},
      "lasting",
    );
  }
  return () => {
    checking.abort();
    removeEventListener("storage", hearOtherTabs);
  };
}
