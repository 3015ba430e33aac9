// Plays both campaigns with Node's own fetch: node play.mjs [URL]

const server = process.argv[2] ?? "http://127.0.0.1:8000";

async function send(url, body) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() };
  const response = await fetch(
    url,
    body && { method: "POST", headers, body: JSON.stringify(body) },
  );
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

for (const game of ["gravity-flip", "gap-flip"]) {
  const sessions = `${server}/v1/games/${game}/sessions`;
  let session = await send(sessions, {});
  const url = `${sessions}/${session.id}`;
  while (session.state.status !== "completed") {
    const { actions } = await send(`${url}/hint`);
    ({ session } = await send(`${url}/batch`, { actions }));
    if (session.state.status === "solved") {
      // The way out of a solved room is listed last.
      ({ session } = await send(`${url}/actions`, { action: session.legal_actions.at(-1) }));
    }
  }
  console.log(session.status_text);
}
