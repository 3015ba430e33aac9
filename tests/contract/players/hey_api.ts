// Uses the client that hey-api writes beside it. Each @ts-expect-error fails if a type is too wide.

import { client } from "./generated/client.gen";
import * as api from "./generated/index";

async function main() {
  client.setConfig({ baseUrl: process.argv[2] });
  const { data: run } = await api.gravityFlipCreateSession({ throwOnError: true });
  const path = { session_id: run.id };
  // @ts-expect-error
  const misspelt: api.GravityFlipActionRequest = { action: "advnace" };

  const { stream } = await api.gravityFlipFollowEvents({ path });
  for await (const event of stream) {
    // @ts-expect-error
    event.nothing;
    if ("state" in event) {
      const column: number = event.state.column;
      console.log(column);
      if (event.version) await api.gravityFlipDeleteSession({ path });
      else await api.gravityFlipAct({ path, body: { action: "advance" } });
    } else if (event.type === "end") {
      console.log(event.reason);
    }
  }
}

main();
