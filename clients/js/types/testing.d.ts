import type { Id, Schemas } from "./client.js";

/** These need a server that was started with `--test-mode`. */
export interface TestMode {
  /** Makes the next matching requests meet a fault. */
  fault(request: Schemas["FaultRequest"]): Promise<void>;
  clearFaults(): Promise<void>;
  expire(session: Id): Promise<void>;
}

export interface LiveServer extends TestMode {
  url: string;
  close(): Promise<void>;
}

/** A fresh server on a free loopback port. `flags` go to the `flipgames serve` on the PATH. */
export function liveServer(...flags: string[]): Promise<LiveServer>;

/** The faults of a server that is already running. */
export function testMode(url: string | URL, options?: { apiKey?: string }): TestMode;
