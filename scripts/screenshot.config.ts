import { defineConfig } from "@playwright/test";
import browserTests from "../test/browser/playwright.config";

export default defineConfig(browserTests, {
  testMatch: "screenshot.ts",
  timeout: 120_000,
  outputDir: "../build/test/screenshot",
  use: { viewport: { width: 1440, height: 820 }, deviceScaleFactor: 1.25 },
});
