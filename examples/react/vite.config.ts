import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { environment: "happy-dom", testTimeout: 60_000, hookTimeout: 60_000 },
});
