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
      .locator("iframe.webview.ready")
      .last()
      .contentFrame()
      .frameLocator("#active-frame");
  }

  async open(file: string): Promise<void> {
    await this.page.getByRole("treeitem", { name: file, exact: true }).dblclick();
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
