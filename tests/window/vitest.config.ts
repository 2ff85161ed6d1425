import { defineConfig } from "vitest/config";

// The limits only end a test that hangs: a debug build on a busy machine is slow.
export default defineConfig({
  test: {
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
