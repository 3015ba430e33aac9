// Plays a Gravity Flip scorecard over HTTP, and prints its address: node scorecard.mjs [URL]

const game = `${process.argv[2] ?? "http://127.0.0.1:8000"}/v1/games/gravity-flip`;
const key = process.env.FLIPGAMES_API_KEY;

async function send(path, body) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() };
  if (key) headers.Authorization = `Bearer ${key}`;
  const request = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`${game}/${path}`, request);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Columns count from 1, so the current column's number is the index of the next one.
const choose = ({ corridor, column, side }) =>
  corridor[column] === side ? "flip-advance" : "advance";

const card = await send("scorecards", { suite: "quick-v1", name: "Look ahead" });
for (const id of card.sessions) {
  let { state } = await send(`sessions/${id}`);
  while (state.status === "playing") {
    ({ state } = (await send(`sessions/${id}/actions`, { action: choose(state) })).session);
  }
}
const { score } = await send(`scorecards/${card.id}`);
console.log(`Score ${score}: ${game}/scorecards/${card.id}`);
