// Drawing Gap Flip rooms. Whether one can be solved, and how, is the server's to say.

import { offerToCopy } from "./dialogs.js";
import { element, fromTemplate, same, setText } from "./dom.js";
import {
  drafts,
  emptyRoom,
  MAX_ROOMS,
  MAX_SIDE,
  painted,
  resized,
  tidied,
  withGoal,
} from "./drafts.js";
import { download, pickLevels } from "./files.js";
import { listen } from "./input.js";
import { linkTo } from "./level-links.js";
import { clearTrouble, warn } from "./notice.js";
import { attempt, keyedApiOf, report } from "./server.js";
import { Sheet } from "./sheet.js";
import { go, start } from "./start.js";
import { newKey } from "./storage.js";
import { explainingLevels, verdictOf } from "./verdict.js";

const CHECK_AFTER_MS = 250;
const MAX_UNDOS = 500;

export const startDraft = (game) => go(`${game.id}/edit/${newKey()}`);

export function edit(game, key) {
  const root = fromTemplate("editor").firstElementChild;
  const find = (selector) => root.querySelector(selector);
  const fields = find("form").elements;
  const sheet = new Sheet(find(".sheet"), paint);
  /** A level file, and the index of the room on show. */
  let { file, index = 0 } = drafts.get(key) ?? {
    file: { format_version: 1, levels: [emptyRoom()] },
  };
  const undos = [];
  let verdict = {};
  let checking = new AbortController();
  let beforeStroke;

  const room = () => file.levels[index];

  function change(levels, nextIndex = index, isPartOfLast = false) {
    if (same(levels, file.levels)) return;
    if (!isPartOfLast) undos.push({ file, index });
    undos.splice(0, undos.length - MAX_UNDOS);
    [file, index] = [{ ...file, levels }, nextIndex];
    keepDraft();
    show();
  }

  const changeRoom = (next, isPartOfLast) =>
    change(file.levels.with(index, next), index, isPartOfLast);

  function keepDraft() {
    if (drafts.put({ key, game: game.id, file, index })) return;
    warn(
      "This browser cannot keep the draft once the page is closed. Use Download.",
      {},
      "lasting",
    );
  }

  /** One undo takes back a whole stroke. */
  function paint(cell, { mark, picture, isDragged }) {
    const tool = fields.tool.value;
    const isLetter = ["start", "goal"].includes(tool);
    const next = painted(
      room(),
      cell,
      mark ?? (isLetter ? fields.letter.value : tool),
      picture ?? tool,
    );
    if (!isDragged) beforeStroke = file;
    if (same([next.start, next.goal], [room().start, room().goal])) return;
    changeRoom(next, isDragged && file !== beforeStroke);
  }

  function undo() {
    if (!undos.length) return;
    ({ file, index } = undos.pop());
    keepDraft();
    show();
  }

  function show() {
    const { name, start: rows } = room();
    sheet.draw(room());
    const options = file.levels.map((one, at) =>
      element("option", {}, `${at + 1}. ${one.name || "Untitled"}`),
    );
    fields.room.replaceChildren(...options);
    fields.room.selectedIndex = index;
    [fields.name.value, fields.width.value, fields.height.value] = [
      name ?? "",
      rows[0].length,
      rows.length,
    ];
    enable("undo", undos.length);
    enable("remove", file.levels.length > 1);
    enable("add", file.levels.length < MAX_ROOMS);
    check();
  }

  function enable(name, isEnabled) {
    const button = find(`[data-do=${name}]`);
    if (!isEnabled && document.activeElement === button) root.focus({ preventScroll: true });
    button.disabled = !isEnabled;
  }

  function tell(found) {
    verdict = found;
    setText(find(".message"), verdict.text);
    find(".message").dataset.tone = verdict.tone ?? "";
    for (const name of ["nearest", "farthest"]) enable(name, verdict[name]);
  }

  async function check() {
    checking.abort();
    checking = new AbortController();
    const { signal } = checking;
    const { start, goal } = room();
    if (!/[A-H]/.test(start.join("")))
      return tell({ text: "Paint some walls, a token and its goal." });
    tell({ text: "Checking…" });
    await new Promise((resolve) => setTimeout(resolve, CHECK_AFTER_MS));
    try {
      const [found] = await keyedApiOf(game).checkLevels([{ start, goal }], {
        analysis: true,
        signal,
      });
      clearTrouble();
      tell(verdictOf(found));
      if (found.par === (room().par ?? null)) return;
      file = {
        ...file,
        levels: file.levels.with(index, { ...room(), par: found.par ?? undefined }),
      };
      keepDraft();
    } catch (error) {
      if (signal.aborted) return;
      tell({ text: error.status === 422 ? explainingLevels(error) : "It has not been checked." });
      if (error.status !== 422) report(error, check);
    }
  }

  /** The server reads the file first, so that none leaves here that it would refuse. */
  function ifSound({ levels, format_version }, name, use) {
    if (format_version > 1) return warn(`${name} is from a newer flipgames.`);
    async function task(api, options) {
      await api.replay({ levels, actions: [] }, options);
      use();
    }
    return attempt(game, task, (error) => explainingLevels(error, name));
  }

  function open(opened, name) {
    ifSound(opened, name, () => {
      const draft = {
        key: newKey(),
        game: game.id,
        file: { ...opened, levels: opened.levels.map(tidied) },
      };
      drafts.put(draft);
      go(`${game.id}/edit/${draft.key}`);
    });
  }

  const side = ({ valueAsNumber: size }, old) =>
    size ? Math.max(1, Math.min(Math.round(size), MAX_SIDE)) : old;
  fields.width.onchange = fields.height.onchange = () => {
    const { start: rows } = room();
    changeRoom(
      resized(room(), side(fields.width, rows[0].length), side(fields.height, rows.length)),
    );
    show();
  };
  fields.name.onchange = () =>
    changeRoom({ ...room(), name: fields.name.value.trim() || undefined });
  fields.room.onchange = () => {
    index = fields.room.selectedIndex;
    show();
  };
  find(".letters").onclick = () => {
    if (fields.tool.value !== "goal") fields.tool.value = "start";
  };
  find("form").onsubmit = (event) => event.preventDefault();
  root.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("[type=text], [type=number]");
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) undo();
  });

  const link = () =>
    offerToCopy("Link to these rooms", linkTo(game, file), "It holds the rooms themselves.");
  const commands = {
    undo,
    nearest: () => changeRoom(withGoal(room(), verdict.nearest)),
    farthest: () => changeRoom(withGoal(room(), verdict.farthest)),
    add: () => change([...file.levels, emptyRoom()], file.levels.length),
    remove: () => change(file.levels.toSpliced(index, 1), Math.max(0, index - 1)),
    play: () =>
      start(game, { levels: [room()] }, { explain: explainingLevels, about: { draft: key } }),
    link: () => ifSound(file, "This draft", link),
    download: () => ifSound(file, "This draft", () => download(`${game.id}-levels.json`, file)),
    open: () => pickLevels(open),
  };
  listen(root, commands, { u: "undo" });
  document.title = `Room editor · ${game.title}`;
  document.querySelector("main").replaceChildren(root);
  show();
  return () => checking.abort();
}
