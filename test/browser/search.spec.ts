import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, kernel, logOf, TWICE } from "./inputs";

test("searches folded rows far from the screen", async ({ view, page }) => {
  const viewer = await view(chain(20_000, [1]), { pipeline: "cse" });
  await expect(viewer.diff).toContainText("unchanged lines");
  await viewer.press("/");
  await page.keyboard.type("link = 1999");
  const { matches } = viewer;
  await expect(matches).toHaveText("1 of 11");
  await viewer.press("Shift+Enter");
  await expect(matches).toHaveText("11 of 11");
  const current = viewer.lines("after").filter({ has: page.locator(".match.current") });
  await expect(current).toContainText("link = 19999 ");
  await expect(current).toBeInViewport();

  await viewer.search.fill("LINK");
  await expect(matches).toHaveText("No match");
});

test("finds text that the printer escapes", async ({ view }) => {
  const viewer = await view(TWICE.replace("@twice", '@"größe"'));
  await viewer.search.fill("größe");
  await expect(viewer.matches).toHaveText("1 of 1");
});

test("starts from the selected op, and selects each match", async ({ view }) => {
  const viewer = await view(chain(30));
  await viewer.select("link = 15 ");
  await expect(viewer.selectedLines).toContainText("link = 15 ");
  await viewer.search.fill("0 : i64");
  await expect(viewer.matches).toHaveText("2 of 3");
  await expect(viewer.selectedLines).toContainText("link = 20 ");
  await viewer.press("Enter");
  await viewer.press("Enter");
  await expect(viewer.matches).toHaveText("1 of 3");
  await expect(viewer.selectedLines).toContainText("link = 10 ");

  await viewer.select("link = 21 ");
  await expect(viewer.selectedLines).toContainText("link = 21 ");
  await viewer.search.press("Shift+Enter");
  await expect(viewer.selectedLines).toContainText("link = 20 ");
});

test("starts from the screen, and reaches the last of very many matches", async ({ view }) => {
  const viewer = await view(chain(30_000));
  await expect(viewer.diff).toContainText("link = 1 ");
  await viewer.search.fill("addi");
  await expect(viewer.matches).toHaveText("1 of 30,000");
  await viewer.press("Shift+Enter");
  await expect(viewer.matches).toHaveText("30,000 of 30,000");
  await expect(viewer.selectedLines).toContainText("link = 30000 ");
  await expect(viewer.selectedLines).toBeInViewport();

  await viewer.search.blur();
  await viewer.press("Home");
  await expect(viewer.diff).toContainText("link = 1 ");
  await viewer.search.press("Enter");
  await expect(viewer.matches).toHaveText("1 of 30,000");
});

test("shows a match in the part of a line that would be cut", async ({ view }) => {
  const attributes = Array.from({ length: 200 }, (_, index) => `key${index}`).join(", ");
  const viewer = await view(TWICE.replace("%a, %b", `%a, %b {${attributes}}`));
  await viewer.search.fill("key99");
  await expect(viewer.diff.locator(".match.current")).toBeInViewport();
});

const copies = (count: number): string =>
  kernel(Array.from({ length: count }, (_, index) => `toy.copy %x {copy${index}}`));
const COPIES = logOf(
  copies(0),
  ["idle", copies(0)],
  ["bufferize", copies(2)],
  ["unroll", copies(5)],
  ["wait", copies(5)],
  ["forward", copies(0)],
  ["rest", copies(0)],
  ["spill", copies(1)],
);

test("marks the steps where matches appear, grow and vanish", async ({ view, page }) => {
  const viewer = await view(COPIES);
  await viewer.choose("rest");
  await viewer.search.fill("toy.copy");
  await expect(viewer.steps.filter({ has: page.locator(".matches") })).toHaveText([
    /bufferize2 appear/,
    /unroll2 → 5/,
    /forwardall gone/,
    /spill1 appears/,
  ]);
  const others = page.getByRole("status", { name: "Matches in other steps" });
  await expect(viewer.matches).toHaveText("No match");
  await expect(others).toHaveText("No match here. Found in steps 2 to 4, step 7");

  await viewer.press("Shift+Enter");
  await expect(viewer.chosenStep).toContainText("wait");
  await expect(viewer.matches).toHaveText("1 of 5");
  await viewer.choose("idle");
  await others.getByRole("button", { name: "step 7" }).click();
  await expect(viewer.selectedLines).toContainText("copy0");

  await viewer.search.fill("toy.move");
  await expect(others).toHaveText("No step has a match.");
});
