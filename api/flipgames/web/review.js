// What each move did for the distance to the goal. The server works that out; this draws it.

import { button } from "./dom.js";
import { entryOf } from "./library.js";
import { apiOf, describe, isLost, keyedApiOf } from "./server.js";

const SVG = "http://www.w3.org/2000/svg";

const LEGEND =
  "A chart shows how many moves the goal was away after each move. It falls when a move gains " +
  "ground, and an orange dot marks a move that was not on a shortest way.";

/**
 * A run's save, a way to get its `frames`, and whether those may have distances. A session or a
 * link needs no API key for them.
 */
export async function sourceOf(game, id, givenSave) {
  const api = apiOf(game);
  let save = givenSave;
  try {
    if (id) {
      const [found, allowed] = await Promise.all([api.save(id), api.permissions(id)]);
      const frames = (firstFrame, distances) => api.frames(id, { firstFrame, distances });
      return { save: found, frames, hasReview: allowed.includes("hint") };
    }
  } catch (error) {
    save = isLost(error) && entryOf(id)?.save;
    if (!save) throw error;
  }
  const frames = (first, distances) =>
    keyedApiOf(game).replay({ save, frames: true, first_frame: first, distances });
  return { save, frames, hasReview: (await describe(game)).hints };
}

/** Runs `review`. Meanwhile `legend` says so, and then how to read the charts or why there are none. */
export async function withLegend(legend, review) {
  legend.replaceChildren("Working out the review…");
  try {
    legend.replaceChildren((await review()) ? LEGEND : "");
  } catch (error) {
    if (!error.code) throw error;
    // The level of a day that is running has no review until the close.
    if (error.code === "hints_disabled") return legend.replaceChildren(error.message);
    const again = button("Try again", () => withLegend(legend, review));
    legend.replaceChildren(`The review has failed. ${error.message}`, again);
  }
}

/**
 * A page of a replay as steps, each with its `state` and `distance`. If the move that follows a
 * step lost ground, the step has the `better` one.
 */
export function stepsOf(game, { start, start_distance: distance, frames }, actions) {
  const steps = [{ state: start, distance }, ...frames.map((one) => ({ ...one }))];
  frames.forEach(({ best }, index) => {
    if (best && game.spell(best) !== actions[index]) steps[index].better = best;
  });
  return steps;
}

/** The points of one level's chart: a step's `index`, its `distance` and whether it `isLoss`. */
export function pointsOf(steps, level) {
  return steps.flatMap(({ state, distance }, index) => {
    const before = steps[index - 1];
    const isLoss = Boolean(before?.better);
    const hasLeft = state.level !== level || state.status === "completed";
    if (!hasLeft) return [{ index, distance, isLoss }];
    // Leaving a solved room is no move, but a corridor's last step clears it and leaves it at once.
    const isLastMove = before?.state.level === level && before.state.status === "playing";
    return isLastMove ? [{ index, distance: 0, isLoss }] : [];
  });
}

function shape(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** `now` is the index of the step to point at, if any. */
export function chart(points, now) {
  const most = Math.max(1, ...points.map(({ distance }) => distance ?? 0));
  const x = (place) => `${(100 * place) / Math.max(1, points.length - 1)}%`;
  // A position with no known way to the goal is drawn at the top.
  const y = (place) => `${100 - (100 * (points[place].distance ?? most)) / most}%`;
  const losses = points.filter(({ isLoss }) => isLoss).length;
  const label = `Distance to the goal after each move; ${losses} of ${points.length - 1} lost ground`;
  const svg = shape("svg", { class: "chart", role: "img", "aria-label": label });
  svg.append(shape("line", { class: "goal", x1: 0, x2: "100%", y1: "100%", y2: "100%" }));
  for (const [at, { index, isLoss }] of points.entries()) {
    const ends = at && { x1: x(at - 1), y1: y(at - 1), x2: x(at), y2: y(at) };
    if (ends) svg.prepend(shape("line", { ...ends, class: isLoss ? "loss" : "gain" }));
    if (isLoss) svg.append(shape("circle", { class: "loss", cx: x(at), cy: y(at), r: 3 }));
    if (index === now) svg.append(shape("circle", { class: "now", cx: x(at), cy: y(at), r: 5 }));
  }
  return svg;
}
