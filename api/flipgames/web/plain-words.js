// What the plain screen says, in a player's words.

const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };

/** "next-level" is "Next level". What does not start with a word, such as "b3", stays as it is. */
export const wordsFor = (action) =>
  action
    .replace(/(?<=\p{L}{2})[-_](?=\p{L})/gu, " ")
    .replace(/^\p{L}(?=\p{L}+( |$))/u, (letter) => letter.toUpperCase());

export const nameOfKey = (key) => ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key);

const hasKeyboard = () => !matchMedia("(pointer: coarse)").matches;

/** The first rule is the goal. What a board cannot show, a swipe and a second press, follows it. */
function howToPlay({ rules, hasSwipes }, cells) {
  const seconds = cells.flat().flatMap(({ second_action: second }) => second ?? []);
  const verbs = new Set(seconds.map((one) => /^(\p{L}{2,}) /u.exec(one)?.[1]));
  const [verb] = verbs.size === 1 ? verbs : [];
  const second = `${hasKeyboard() ? "Right-click" : "Hold"} a square ${verb ? `to ${verb} it` : "for its other move"}.`;
  const swipe = hasKeyboard() ? "Move with the arrow keys." : "Swipe on the board to move.";
  return [rules?.[0] ?? "Choose a move.", seconds.length && second, hasSwipes && swipe]
    .filter(Boolean)
    .join(" ");
}

export function promptFor(game, { status, cells = [] }) {
  const press = (label) => `Press ${label}${hasKeyboard() ? " or Enter" : ""}`;
  if (status === "playing") return howToPlay(game, cells);
  if (status === "solved") return `This level is won. ${press("Next level")}.`;
  const again = `${press("New game")} to play ${game.lacksGenerator ? "again" : "another level"}.`;
  if (status === "completed") return `Every level is won, so the game is finished. ${again}`;
  return game.hasSecrets
    ? `This level is lost, so the game is over. ${again}`
    : `This level is lost. Undo or Restart goes back. ${again}`;
}
