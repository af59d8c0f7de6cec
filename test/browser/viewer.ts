import type { ChildProcess } from "node:child_process";
import { appendFile, readFile, rename, writeFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import type { Row } from "../../web-ui/src/protocol";

/** The parts of the page, and what a user does around it. */
export class Viewer {
  readonly pipeline: Locator;
  readonly steps: Locator;
  readonly chosenStep: Locator;
  readonly summary: Locator;
  readonly diff: Locator;
  readonly source: Locator;
  readonly graph: Locator;
  readonly alert: Locator;
  readonly search: Locator;
  readonly matches: Locator;
  readonly history: Locator;
  readonly patterns: Locator;
  /** The lines of the selected op, and of its ancestors and descendants. */
  readonly selectedLines: Locator;

  constructor(
    readonly page: Page,
    private readonly file: string,
    private readonly server: ChildProcess,
  ) {
    const list = page.getByRole("listbox", { name: "Steps" });
    this.pipeline = page.getByRole("textbox", { name: "Pipeline" });
    this.steps = list.getByRole("option");
    this.chosenStep = list.getByRole("option", { selected: true });
    this.summary = page.getByRole("navigation").getByRole("status");
    this.diff = page.getByRole("region", { name: "Diff" });
    this.source = page.getByRole("complementary", { name: "Source" });
    this.graph = page.getByRole("img", { name: "Graph" }).last();
    this.search = page.getByRole("searchbox", { name: "Search" });
    this.matches = page.getByLabel("Matches", { exact: true });
    this.history = page.getByRole("list", { name: "History" });
    this.patterns = page.getByRole("region", { name: "Patterns" });
    this.selectedLines = this.diff.locator(".line[aria-current=true]");
    this.alert = page.getByRole("alert");
  }

  step(name: string): Locator {
    return this.steps.filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** Clicks beside the buttons that appear under the pointer. */
  choose(name: string, modifiers: "Shift"[] = []): Promise<void> {
    return this.step(name).click({ position: { x: 50, y: 10 }, modifiers });
  }

  /** Clicks the last line on screen that has the text. */
  async select(text: string): Promise<void> {
    await this.diff.locator(".line", { hasText: text }).last().locator(".gutter").click();
    await this.history.waitFor();
  }

  /** The text of the file that a button saves. */
  async download(button: Locator): Promise<string> {
    const started = this.page.waitForEvent("download");
    await button.click();
    return readFile(await (await started).path(), "latin1");
  }

  /** The lines of one side of the diff that are on screen, in rows of any kind or of one. */
  lines(side: "before" | "after", kind?: Row["kind"]): Locator {
    const row = kind ? `[data-kind=${kind}]` : "";
    return this.diff.locator(`${row} [data-side=${side}] code`);
  }

  async run(pipeline: string): Promise<void> {
    await this.pipeline.fill(pipeline);
    await this.page.getByRole("button", { name: "Run", exact: true }).click();
  }

  press(key: string): Promise<void> {
    return this.page.keyboard.press(key);
  }

  async finished(steps: number): Promise<void> {
    await this.summary.filter({ hasText: new RegExp(`^${steps} steps? in`) }).waitFor();
  }

  /** Replaces the file in one move, so that the server never reads half of it. */
  async save(text: string): Promise<void> {
    await writeFile(`${this.file}.new`, text);
    await rename(`${this.file}.new`, this.file);
  }

  append(text: string): Promise<void> {
    return appendFile(this.file, text);
  }

  /** Asks the server as the page would. */
  async request(method: string, params: object): Promise<unknown> {
    const document = new URL(this.page.url()).searchParams.get("document");
    const address = new URL(`api/${method}`, this.page.url()).href;
    return (await this.page.request.post(address, { data: { document, ...params } })).json();
  }

  stopServer(): void {
    this.server.kill();
  }
}
