// Each line that is marked must fail to compile, and every other must not.

import { ApiError, Client, type GapFlip } from "flipgames";
import { useSession } from "flipgames/react";
import { liveServer } from "flipgames/testing";

const server = await liveServer("--test-mode");
const client = new Client(server.url);
const game = client.gapFlip;
const session: GapFlip["Session"] = await game.create({ generate: { seed: 7 } });
const result = await game.act(session, "A h");
await game.batch(session, [...session.legal_actions, "undo", { type: "next-room" }]);
await game.load(session, await game.save(session));
await client.game("gravity-flip").act("id", "flip-advance");
await client.game("lights-out").act("id", "a1");
game.follow(session).subscribe(({ state }) => state.tokens[0]?.position.x);
const live = game.follow(session, { storage: localStorage });
await Promise.all((["A h", "undo"] as const).map(live.act));
await live.act("A h", { idempotencyKey: "once" });
export const useMoves = () => useSession(game, session).session?.state.moves;
export const isSolved = result.outcome === "solved";
export const isStale = (error: unknown) =>
  error instanceof ApiError && error.code === "version_conflict";

// @ts-expect-error
export const useMisspelt = () => useSession(game, "id").act("udno");
// @ts-expect-error
await game.act(session, "A x");
// @ts-expect-error
await game.follow(session).act("udno");
// @ts-expect-error
await game.act(session, { type: "flip", token: "A", axis: "across" });
// @ts-expect-error
await client.gravityFlip.act("id", "flip");
// @ts-expect-error
export const isMisspelt = result.outcome === "sovled";
// @ts-expect-error
export const isOfAnotherGame = result.outcome === "collided";
// @ts-expect-error
export const tokens = session.state.token;
// @ts-expect-error
await game.create({ generate: { sed: 7 } });
// @ts-expect-error
await server.fault({ fault: "drop_replies" });
