import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../../build/test/browser",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  // These end a test that is stuck. No test measures time.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 820 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    },
  },
});
