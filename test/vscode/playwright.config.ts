import { defineConfig } from "@playwright/test";
import browser from "../browser/playwright.config";

export default defineConfig(browser, {
  outputDir: "../../build/test/vscode",
  timeout: 240_000,
  use: { ...browser.use, actionTimeout: 30_000 },
});
