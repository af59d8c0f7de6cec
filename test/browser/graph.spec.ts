import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, TWICE } from "./inputs";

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

  await page.getByRole("combobox", { name: "Function" }).selectOption({ index: 0 });
  await expect(viewer.graph).toContainText("cf.cond_br");
  await page.getByRole("checkbox", { name: "Control flow" }).check();
  await expect(viewer.graph.locator(".node.block")).toHaveCount(3);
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

test("cuts a large function into pages, and says what is hidden", async ({ view, page }) => {
  const viewer = await view(chain(2000));
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator(".graph-hidden")).toContainText(/\d/);
  await expect(viewer.graph).not.toContainText("return");

  const pageNumber = page.getByRole("spinbutton", { name: "Page" });
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(pageNumber).toHaveValue("2");
  await pageNumber.fill("9999");
  await pageNumber.press("Enter");
  await expect(viewer.graph).toContainText("return");
  await expect(page.getByRole("button", { name: "Next page" })).toBeDisabled();
});

test("says when there is no function to draw", async ({ view, page }) => {
  await view("module {}");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByText("Nothing to draw")).toBeVisible();
});
