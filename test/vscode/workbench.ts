import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";

/** The parts of VS Code, and what a user does with them. */
export class Workbench {
  /** The text of the first editor. */
  readonly text: Locator;
  readonly status: Locator;
  readonly notices: Locator;
  readonly picker: Locator;
  readonly panel: FrameLocator;

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {
    this.text = page.locator(".editor-instance .view-lines").first();
    this.status = page.locator(".statusbar-item", { hasText: "MLIR Lens" });
    this.notices = page.locator(".notification-toast");
    this.picker = page.locator(".quick-input-widget");
    this.panel = page
      .locator("iframe.webview.ready:visible")
      .last()
      .contentFrame()
      .frameLocator("#active-frame");
  }

  async open(file: string): Promise<void> {
    await this.page.getByRole("treeitem", { name: file, exact: true }).dblclick();
  }

  /** Opens a file in the tab that the next such file takes over. */
  async preview(file: string): Promise<void> {
    await this.page.getByRole("treeitem", { name: file, exact: true }).click();
    await expect(this.tab(file)).toBeVisible();
  }

  async rename(file: string, name: string): Promise<void> {
    await this.page.getByRole("treeitem", { name: file, exact: true }).click();
    await this.page.keyboard.press("F2");
    await this.page.locator(".explorer-item input").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Replaces the workspace's settings. */
  configure(settings: Record<string, unknown>): void {
    mkdirSync(join(this.folder, ".vscode"), { recursive: true });
    writeFileSync(join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.run("Developer: Reload Window");
    await loaded;
  }

  /** Waits for the old server to end and for the new one to run, as the status item tells. */
  async restartServer(): Promise<void> {
    const hasStopped = this.status.evaluate(
      (item) =>
        new Promise((resolve) =>
          new MutationObserver(resolve).observe(item, { attributeFilter: ["aria-label"] }),
        ),
    );
    await this.run("MLIR Lens: Restart server");
    await hasStopped;
    await expect(this.status).toHaveAttribute("aria-label", /running/);
  }

  lens(text: string): Locator {
    return this.page.locator(".codelens-decoration > *", { hasText: text });
  }

  /** VS Code loses a click on a lens that has only just appeared. */
  async clickLens(lens: Locator, opened: Locator): Promise<void> {
    await expect(async () => {
      if (!(await opened.isVisible())) await lens.click({ position: { x: 10, y: 5 } });
      await expect(opened).toBeVisible({ timeout: 4000 });
    }).toPass({ timeout: 60_000 });
  }

  tab(title: string): Locator {
    return this.page.locator(".tab", { has: this.page.getByText(title, { exact: true }) });
  }

  async run(command: string): Promise<void> {
    await this.page.locator(".command-center-center").click();
    await this.pick(`>${command}`, command);
  }

  async pick(typed: string, label = typed): Promise<void> {
    await this.picker.locator("input[type=text]").fill(typed);
    await this.picker.locator(".monaco-list-row", { hasText: label }).first().click();
  }

  /** The first token that has the text. */
  token(text: string): Locator {
    return this.text.getByText(text).first();
  }

  async expectHover(text: string, expected: string): Promise<void> {
    await expect(async () => {
      await this.page.mouse.move(0, 0);
      await this.token(text).hover();
      await expect(this.page.locator(".monaco-hover:visible")).toContainText(expected, {
        timeout: 4000,
      });
    }).toPass({ timeout: 60_000 });
  }
}
