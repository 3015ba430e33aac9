// Plays both campaigns with types generated from the contract: npm install && npm start -- [URL]

import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

const api = createClient<paths>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

function must<T>(answer: { data?: T; error?: components["schemas"]["Problem"] }): T {
  if (answer.data === undefined) throw new Error(`${answer.error?.code}: ${answer.error?.detail}`);
  return answer.data;
}

let run = must(await api.POST("/v1/games/gravity-flip/sessions"));
while (run.state.status === "playing") {
  const { corridor, column, side } = run.state;
  const result = await api.POST("/v1/games/gravity-flip/sessions/{session_id}/actions", {
    params: { path: { session_id: run.id } },
    body: { action: corridor[column] === side ? "flip-advance" : "advance" },
  });
  run = must(result).session;
}
console.log(`Gravity Flip: ${run.state.status} with ${run.state.score} points`);

let rooms = must(await api.POST("/v1/games/gap-flip/sessions"));
const path = { session_id: rooms.id };
while (rooms.state.status !== "completed") {
  const hint = await api.GET("/v1/games/gap-flip/sessions/{session_id}/hint", { params: { path } });
  const isLast = rooms.state.level === rooms.state.level_count;
  const result = await api.POST("/v1/games/gap-flip/sessions/{session_id}/batch", {
    params: { path, header: { "Idempotency-Key": crypto.randomUUID() } },
    body: {
      actions: [...must(hint).actions, { type: isLast ? "finish" : "next-room" }],
      expected_version: rooms.version,
    },
  });
  rooms = must(result).session;
}
console.log(`Gap Flip: ${rooms.state.status} after ${rooms.state.level} rooms`);
