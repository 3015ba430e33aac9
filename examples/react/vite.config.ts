import { defineConfig } from "vitest/config";

export default defineConfig({
  // A client that is installed from a folder must use this app's React.
  resolve: { dedupe: ["react"] },
  test: { environment: "happy-dom", testTimeout: 60_000, hookTimeout: 60_000 },
});
