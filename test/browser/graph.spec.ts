import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, LOOP, TWICE } from "./inputs";

const BRANCHES = `func.func @branches(%flag: i1) {
  cf.cond_br %flag, ^left, ^right
^left:
  return
^right:
  return
}
`;

test("draws the chosen function's dataflow or control flow", async ({ view, page }) => {
  const viewer = await view(BRANCHES + TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph).toContainText("arith.muli");

  await page.getByRole("combobox", { name: "Function" }).selectOption("branches");
  await expect(viewer.graph).toContainText("cf.cond_br");
  await page.getByRole("button", { name: "Control flow" }).click();
  await expect(viewer.graph.locator(".node.block")).toHaveCount(3);
  await expect(viewer.graph.locator(".edge text")).toHaveText(["true", "false"]);
});

test("pans, zooms and fits", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  const node = viewer.graph.locator(".node", { hasText: "arith.muli" });
  await expect(node).toBeInViewport();
  const box = (): Promise<{ x: number; width: number }> =>
    node.evaluate((element) => {
      const { x, width } = element.getBoundingClientRect();
      return { x, width };
    });
  const fitted = await box();

  await page.mouse.move(500, 400);
  await page.mouse.down();
  await page.mouse.move(600, 400);
  await page.mouse.up();
  await expect.poll(async () => (await box()).x).toBeCloseTo(fitted.x + 100);

  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width + 1);

  await viewer.press("f");
  await expect.poll(box).toEqual(fitted);
});

test("draws regions as boxes, and the types that only MLIR knows", async ({ view, page }) => {
  const viewer = await view(LOOP);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator(".cluster")).toHaveCount(1);
  await expect(viewer.graph.locator(".edge text", { hasText: "index" })).toHaveCount(6);
});

test("colours both sides by the diff, and shares the selection with the text", async ({
  view,
  page,
}) => {
  const viewer = await view(TWICE, { pipeline: "convert-arith-to-llvm" });
  await page.getByRole("tab", { name: "Graph" }).click();
  const before = page.getByRole("region", { name: "Before" });
  await expect(before.locator(".node.removed")).toHaveCount(3);
  await viewer.graph.locator(".node.added", { hasText: "llvm.mul" }).click();
  await expect(before.locator(".node[aria-current=true]")).toContainText("arith.muli");
  await viewer.press("g");
  await expect(viewer.selectedLines).toContainText(["arith.muli", "llvm.mul"]);
});

test("the selected node holds its place from one step to the next", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "canonicalize,convert-arith-to-llvm,cse" });
  await viewer.choose("convert-arith-to-llvm");
  await page.getByRole("tab", { name: "Graph" }).click();
  await viewer.graph.locator(".node", { hasText: "llvm.mul" }).click();
  const selected = viewer.graph.locator(".node[aria-current=true]");
  await expect(viewer.history).toBeVisible();
  const place = await selected.boundingBox();
  await viewer.press("ArrowDown");
  await expect(viewer.graph.locator(".node", { hasText: "llvm.add" })).toHaveCount(1);
  await expect.poll(async () => (await selected.boundingBox())?.y).toBeCloseTo(place?.y ?? 0, -0.5);
});

test("a large function opens collapsed, says so, and expands on a click", async ({
  view,
  page,
}) => {
  const viewer = await view(chain(300));
  await page.getByRole("tab", { name: "Graph" }).click();
  const hidden = page.locator(".graph-hidden");
  await expect(hidden).toContainText("301 of 301 ops are collapsed");
  await viewer.graph.locator(".node.group").first().click();
  await expect(hidden).toContainText("271 of 301 ops are collapsed");
  await expect(viewer.graph.locator(".node.op").first()).toBeInViewport();
});

test("a search leads to an op's neighbourhood, which can be widened", async ({ view, page }) => {
  const viewer = await view(chain(2000));
  await page.getByRole("tab", { name: "Graph" }).click();
  const hidden = page.locator(".graph-hidden");
  await expect(hidden).toContainText("collapsed");
  await viewer.search.fill("link = 1500 ");
  await viewer.press("Enter");
  await expect(hidden).toContainText("the nearest 24 of 2,001 ops");
  const selected = viewer.graph.locator(".node[aria-current=true]");
  await expect(selected).toContainText("%1499");
  await expect(selected).toBeInViewport();

  await viewer.graph.locator(".node.group").first().press("Enter");
  await expect(hidden).toContainText("the nearest 25 of");
  await page.getByRole("button", { name: "Show the whole function" }).click();
  await expect(hidden).toContainText("collapsed");
});

test("saves a graph as SVG, PNG and DOT", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  const save = (name: string): Promise<string> =>
    viewer.download(page.getByRole("button", { name }));
  expect(await save("SVG")).toMatch(/<svg[^]*arith\.muli/);
  expect(await save("PNG")).toMatch(/^\x89PNG/);
  expect(await save("DOT")).toMatch(/^digraph[^]*arith\.muli/);
});

test("says when there is no function to draw", async ({ view, page }) => {
  await view("module {}");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByText("Nothing to draw")).toBeVisible();
});
