// What a level is called on screen.

const GENERATED = /^(Easy|Medium|Hard|Expert) (\d+)\.(\d+)$/;
const AS_A_DAY = { dateStyle: "medium", timeZone: "UTC" };

/** `contest` is that of the game's entry in this browser's list, if it is a day's puzzle. */
export function titleOf(game, name, number, contest) {
  if (contest) return `Puzzle of ${new Date(contest.day).toLocaleDateString("en-GB", AS_A_DAY)}`;
  const [, difficulty, seed, part] = GENERATED.exec(name) ?? [];
  if (!seed) return name || `${game.noun} ${number}`;
  return `${difficulty} puzzle no. ${seed}${part === "1" ? "" : `, part ${part}`}`;
}
