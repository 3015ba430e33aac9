// Plays both games through the client that openapi-generator's typescript-fetch writes beside it.

import * as api from "./generated/index";

async function main() {
  const configuration = new api.Configuration({ basePath: process.argv[2] });
  const gravity = new api.GravityFlipApi(configuration);
  const gap = new api.GapFlipApi(configuration);

  let run = await gravity.gravityFlipCreateSession({ gravityFlipCreateRequest: {} });
  while (run.state.status === "playing") {
    const isBlocked = run.state.corridor[run.state.column] === run.state.side;
    const gravityFlipActionRequest = { action: run.legalActions[Number(isBlocked)] };
    run = (await gravity.gravityFlipAct({ sessionId: run.id, gravityFlipActionRequest })).session;
  }
  const corridors = await gravity.gravityFlipGetSave({ sessionId: run.id });
  const copy = { gravityFlipCreateRequest: { save: corridors } };
  console.log((await gravity.gravityFlipCreateSession(copy)).state.score);

  let rooms = await gap.gapFlipCreateSession({ gapFlipCreateRequest: {} });
  const sessionId = rooms.id;
  while (rooms.legalActions.length) {
    const { actions } = await gap.gapFlipGetHint({ sessionId });
    const gapFlipBatchRequest = {
      actions: actions.length ? actions : rooms.legalActions.slice(-1),
      expectedVersion: rooms.version,
    };
    rooms = (await gap.gapFlipBatch({ sessionId, gapFlipBatchRequest })).session;
  }
  const save = await gap.gapFlipGetSave({ sessionId });
  const generate = { seed: 2 ** 53 - 1, difficulty: api.GenerateDifficultyEnum.Easy };
  const other = await gap.gapFlipCreateSession({ gapFlipCreateRequest: { generate } });
  const loaded = await gap.gapFlipLoad({ sessionId: other.id, gapFlipLoadRequest: { save } });
  console.log(other.state.name, loaded.session.state.status);

  const stale = { action: { type: "undo" as const }, expectedVersion: 0 };
  await gap.gapFlipAct({ sessionId, gapFlipActionRequest: stale }).catch(async (error) => {
    const conflict = api.GapFlipConflictFromJSON(await error.response.json());
    console.log(conflict.code, conflict.session.version);
  });
}

main();
