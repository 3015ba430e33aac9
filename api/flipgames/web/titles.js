// What a level is called on screen.

const GENERATED = /^(Easy|Medium|Hard|Expert) (\d+)\.(\d+)$/;
export const DAILY_DIFFICULTY = "Medium";

/** The date, as in 20261225. */
export const dailySeed = (day) =>
  day.getFullYear() * 10_000 + (day.getMonth() + 1) * 100 + day.getDate();

export function titleOf(game, name, number) {
  const [, difficulty, seed, part] = GENERATED.exec(name) ?? [];
  if (!seed) return name || `${game.noun} ${number}`;
  if (part !== "1") return `${difficulty} puzzle no. ${seed}, part ${part}`;
  const day = new Date(seed.slice(0, 4), seed.slice(4, 6) - 1, seed.slice(6));
  const isDaily = difficulty === DAILY_DIFFICULTY && /^20\d{6}$/.test(seed);
  if (!isDaily || dailySeed(day) !== Number(seed)) return `${difficulty} puzzle no. ${seed}`;
  return `Puzzle of ${day.toLocaleDateString("en-GB", { dateStyle: "medium" })}`;
}
