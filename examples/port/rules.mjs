// Gravity Flip, by the numbers of docs/games/rules.md. A run is never changed in place.

const SIDES = ["floor", "ceiling"];
const ACTIONS = ["advance", "flip-advance"];
const tidy = (value) => (typeof value === "string" ? value.trim().toLowerCase() : "");

export const isLevel = (level) =>
  Array.isArray(level?.obstacles) &&
  level.obstacles.length > 0 &&
  level.obstacles.every((side) => SIDES.includes(tidy(side)));

// Rule 2.
const opening = (level) => ({ level, path: ["floor"], failures: [] });
export const start = (levels) => ({ levels, status: "playing", score: 0, ...opening(1) });

// Rule 11.
export const legalActions = (run) => (run.status === "playing" ? ACTIONS : []);

const corridorOf = (run) => [null, ...run.levels[run.level - 1].obstacles.map(tidy)];

export function play(run, sent) {
  // Rules 8 and 9.
  const action = tidy(sent).replace(/^flip *\+ *advance$/, "flip-advance");
  if (run.status !== "playing") return { run, outcome: "frozen" };
  if (!ACTIONS.includes(action)) return { run, outcome: "unknown_action" };

  // Rule 3.
  const [corridor, column, here] = [corridorOf(run), run.path.length, run.path.at(-1)];
  const side = action === "advance" ? here : SIDES.find((other) => other !== here);
  const effect = { action, level: run.level, column: column + 1, side };
  const after = (outcome, changes) => ({ run: { ...run, ...changes }, outcome, effect });

  // Rules 4 and 5.
  if (corridor[column] === side) {
    const [earlier] = run.failures;
    if (earlier?.column === column && earlier.action === action) {
      return { run, outcome: "collided_again" };
    }
    const failures = [...run.failures, { level: run.level, column, action }];
    if (earlier) return after("deadlocked", { failures, status: "deadlocked" });
    return after("collided", { failures });
  }

  // Rule 6.
  const [path, score] = [[...run.path, side], run.score + 200];
  if (path.length < corridor.length) return after("advanced", { path });
  if (run.level < run.levels.length) {
    return after("level_cleared", { score, ...opening(run.level + 1) });
  }
  return after("completed", { path, score, status: "completed" });
}

export function stateOf(run) {
  const { levels, status, level, score, path, failures } = run;
  const [corridor, side] = [corridorOf(run), path.at(-1)];
  return {
    status,
    level,
    level_count: levels.length,
    name: levels[level - 1].name ?? null,
    column: path.length,
    column_count: corridor.length,
    side,
    gravity: side === "floor" ? "down" : "up",
    score,
    corridor,
    path,
    failures,
  };
}
