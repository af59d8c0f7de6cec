import { defineConfig } from "@playwright/test";
import browserTests from "../browser/playwright.config";

export default defineConfig(browserTests, {
  testMatch: "page.ts",
  outputDir: "../../build/test/bench",
  reporter: "dot",
  timeout: 900_000,
});
