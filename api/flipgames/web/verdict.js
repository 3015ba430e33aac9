// What the server says of a room that is being drawn, in a designer's words.

import { count } from "./dom.js";

/** Gives `text` and `tone`, and `par`, `nearest` and `farthest` where there are such. */
export function verdictOf({ status, par, analysis }) {
  const { solutions, stuck, nearest, farthest } = analysis;
  const found = { par, nearest, farthest: farthest?.distance > (par ?? 0) ? farthest.goal : null };
  if (status === "unknown")
    return {
      ...found,
      text: "This room is too large for the solver to judge, or to find a goal for.",
    };
  if (status === "solvable") {
    const ways = solutions ? `, with ${count(solutions, "shortest solution")}` : "";
    const limit = farthest ? " No goal is harder." : " It is too large for Hardest goal.";
    const text = `It can be solved. Par is ${par}${ways}.${found.farthest ? "" : limit}`;
    return { ...found, tone: "good", text };
  }
  const goals = stuck?.length === 1 ? "its goal" : "their goals";
  const cause = stuck?.length
    ? ` ${new Intl.ListFormat("en").format(stuck)} can never reach ${goals}.`
    : stuck && " Each token can reach its goal, but not all at the same time.";
  const limit = found.farthest ? "" : " Hardest goal has found none to offer.";
  return { ...found, tone: "bad", text: `It cannot be solved.${cause ?? ""}${limit}` };
}

/** It is empty if the server has found no fault with any of these rooms. */
export function aboutUnsolvable(found) {
  const numbers = found.flatMap(({ status }, at) => (status === "unsolvable" ? `${at + 1}` : []));
  if (!numbers.length) return "";
  const rooms = `Room${numbers.length > 1 ? "s" : ""} ${new Intl.ListFormat("en").format(numbers)}`;
  return `${rooms} cannot be solved, so whoever opens the link will be stuck there.`;
}

/** The server's refusal of a level file, without the places that only JSON has. */
export function explainingLevels(error, name) {
  const [first] = error.problem?.errors ?? [];
  if (!first) return error.message;
  const [, index] = /levels\/(\d+)/.exec(first.pointer) ?? [];
  const cause = `${first.detail.replace(/\.$/, "")}.`;
  const place = index ? `room ${Number(index) + 1}` : first.pointer.replace(/^#?\//, "");
  return name ? `${[name, place].filter(Boolean).join(", ")}: ${cause}` : cause;
}
