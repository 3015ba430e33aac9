// What a level is called on screen.

const GENERATED = /^(Easy|Medium|Hard|Expert) (\d+)\.(\d+)$/;
export const DAILY_DIFFICULTY = "Medium";

/** The date, as in 20261225. */
export const dailySeed = (day) =>
  day.getFullYear() * 10_000 + (day.getMonth() + 1) * 100 + day.getDate();

/** The day whose puzzle has this name, if any. */
function dayOf(name) {
  const [, year, month, date] = /^Medium (20\d\d)(\d\d)(\d\d)\.1$/.exec(name) ?? [];
  const day = new Date(year, month - 1, date);
  return year && dailySeed(day) === Number(year + month + date) ? day : undefined;
}

export const isDaily = (name) => Boolean(dayOf(name));

export function titleOf(game, name, number) {
  const [, difficulty, seed, part] = GENERATED.exec(name) ?? [];
  if (!seed) return name || `${game.noun} ${number}`;
  if (isDaily(name))
    return `Puzzle of ${dayOf(name).toLocaleDateString("en-GB", { dateStyle: "medium" })}`;
  return `${difficulty} puzzle no. ${seed}${part === "1" ? "" : `, part ${part}`}`;
}
