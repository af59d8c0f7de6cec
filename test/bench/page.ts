// Times the page on LENS_FILE and LENS_PIPELINE, and writes the figures to LENS_FIGURES as JSON.

import { readFile, writeFile } from "node:fs/promises";
import { expect, type Browser, type Page } from "@playwright/test";
import type { ServerEvent } from "../../web-ui/src/protocol";
import { test } from "../browser/fixtures";

const { LENS_FILE = "", LENS_PIPELINE = "", LENS_FIGURES = "" } = process.env;

const MILLISECONDS_OF_A_GLANCE = 300;
const DIFF_IS_SHOWN = ".view[aria-busy=false] .diff .line";
const GRAPH_IS_SHOWN = ".graphs:not(:has([aria-busy=true], .placeholder)) .node";

// Checking each message would take time from the page.
test.use({ checksProtocol: false });

test("the page", async ({ view, page, browser }) => {
  await page.addInitScript(markFirstStep, DIFF_IS_SHOWN);
  const viewer = await view(await readFile(LENS_FILE, "utf8"), { pipeline: LENS_PIPELINE });
  // An assertion would poll the page, and take time from it.
  await page.waitForFunction(
    () => document.querySelector(".steps-summary")?.textContent.includes("steps in"),
    null,
    { polling: 1000, timeout: 0 },
  );
  const firstStep = await page.evaluate(
    () => performance.measure("", "finished", "shown").duration,
  );

  const stops = await viewer.steps.and(page.locator("[data-status=changed]")).count();
  let bytes = 0;
  let rows = 0;
  async function walk(key: string, isShown: string): Promise<number[]> {
    const times = [];
    for (let stop = 1; stop < stops; stop++) {
      times.push(await timeKey(page, key, isShown));
      await page.waitForTimeout(MILLISECONDS_OF_A_GLANCE);
      bytes = Math.max(bytes, await rendererBytes(browser));
      rows = Math.max(rows, await page.evaluate(() => document.querySelectorAll(".row").length));
    }
    return times;
  }

  const newStep = await walk("ArrowDown", DIFF_IS_SHOWN);
  const visitedStep = await walk("ArrowUp", DIFF_IS_SHOWN);
  await timeKey(page, "g", GRAPH_IS_SHOWN);
  const overview = await walk("ArrowDown", GRAPH_IS_SHOWN);
  await timeKey(page, "c", GRAPH_IS_SHOWN);
  const controlFlow = await walk("ArrowUp", GRAPH_IS_SHOWN);

  await timeKey(page, "c", GRAPH_IS_SHOWN);
  await viewer.search.fill("linalg.generic");
  await viewer.press("Shift+Enter");
  await viewer.search.blur();
  await expect(page.locator(".graph-hidden").last()).toContainText("nearest");
  const neighbourhood = await walk("ArrowDown", GRAPH_IS_SHOWN);

  const milliseconds = {
    "The first step, from when it has finished": [firstStep],
    "A step, at its first visit": newStep,
    "A visited step": visitedStep,
    "Dataflow before and after, collapsed": overview,
    "Control flow before and after, collapsed": controlFlow,
    "Dataflow before and after, round an op": neighbourhood,
  };
  await writeFile(LENS_FIGURES, JSON.stringify({ milliseconds, bytes, rows }));
});

/** Runs in the page. Marks when it hears of a step that changed something, and when that shows. */
function markFirstStep(isShown: string): void {
  globalThis.EventSource = class extends EventSource {
    constructor(address: string | URL) {
      super(address);
      const onEvent = ({ data }: MessageEvent<string>): void => {
        const sent = JSON.parse(data) as ServerEvent;
        if (sent.event === "cursor") return;
        const steps = sent.event === "steps" ? sent.data.steps : sent.data.trace?.steps.slice(1);
        if (!steps?.some(({ status }) => status === "changed")) return;
        performance.mark("finished");
        this.removeEventListener("message", onEvent);
        const poll = (): void => {
          const isThere = document.querySelector(".step[aria-selected=true][data-status=changed]");
          if (isThere && document.querySelector(isShown)) performance.mark("shown");
          else requestAnimationFrame(poll);
        };
        requestAnimationFrame(poll);
      };
      this.addEventListener("message", onEvent);
    }
  };
}

/** From a key until the end of the first frame in which the new view is there. */
function timeKey(page: Page, key: string, isShown: string): Promise<number> {
  return page.evaluate(
    async ([key, isShown]) => {
      const start = performance.now();
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(isShown));
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    },
    [key, isShown] as const,
  );
}

/** The proportional set size of the largest renderer, which is the page's. */
async function rendererBytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(async ({ id }) =>
      /^Pss:\s*(\d+)/m.exec(await readFile(`/proc/${id}/smaps_rollup`, "utf8")),
    );
  return 1024 * Math.max(...(await Promise.all(sizes)).map((match) => Number(match?.[1])));
}
