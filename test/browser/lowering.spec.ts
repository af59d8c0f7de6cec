import { expect } from "@playwright/test";
import { example, test } from "./fixtures";
import { LOOP, TWICE } from "./inputs";

test("changes the pipeline, steps through it, draws a graph and follows an edit", async ({
  view,
  page,
}) => {
  const matmul = await example("matmul.mlir");
  const viewer = await view(matmul);
  await expect(page.getByText("from the RUN line")).toBeVisible();
  await expect(viewer.chosenStep).toContainText("convert-linalg-to-loops");
  await expect(viewer.lines("before")).toContainText(["linalg.matmul"]);
  await expect(viewer.lines("after", "added")).toContainText(["arith.mulf"]);

  await viewer.run("lower-affine,convert-scf-to-cf");
  await expect(viewer.steps).toContainText(["Input", "lower-affine", "convert-scf-to-cf"]);
  await expect(viewer.summary).toContainText("2 steps in");
  await expect(viewer.lines("after")).toContainText(["arith.minsi"]);

  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("convert-scf-to-cf");
  await expect(viewer.lines("after")).toContainText(["cf.cond_br"]);

  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph).toContainText("linalg.matmul");

  await viewer.save(matmul.replace("  return", "  %clock = llvm.mlir.undef : i64\n  return"));
  await expect(viewer.graph).toContainText("llvm.mlir.undef");
  await expect(viewer.chosenStep).toContainText("convert-scf-to-cf");
});

test("opens on the first step that changed something", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "symbol-dce,cse" });
  await expect(viewer.step("symbol-dce")).toContainText("unchanged");
  await expect(viewer.chosenStep).toContainText("cse");
  await expect(viewer.chosenStep).toContainText("−1");
  await expect(viewer.lines("before", "removed")).toContainText(["arith.addi"]);
});

test("the arrow keys skip unchanged steps, unless Shift is held", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "symbol-dce,cse" });
  await expect(viewer.summary).toContainText("2 steps in");
  await viewer.press("ArrowUp");
  await expect(viewer.chosenStep).toContainText("Input");
  await viewer.press("Shift+ArrowDown");
  await expect(viewer.chosenStep).toContainText("symbol-dce");
});

test("stays on the chosen pass when another is put before it", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "cse,symbol-dce" });
  await viewer.step("symbol-dce").click();
  await viewer.run("cse,convert-arith-to-llvm,symbol-dce");
  await expect(viewer.summary).toContainText("3 steps in");
  await expect(viewer.chosenStep).toContainText("symbol-dce");
});

test("without a pipeline, shows the input and how to write one", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await expect(page.getByText("Type a pipeline")).toBeVisible();
  await expect(viewer.lines("after")).toContainText(["func.func @twice"]);
});

test("Reset goes back to the RUN line", async ({ view, page }) => {
  const viewer = await view(`// RUN: mlir-opt %s --cse\n${TWICE}`);
  await viewer.run("symbol-dce");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(page.getByText("from the RUN line")).toBeVisible();
  await expect(viewer.pipeline).toHaveValue(/cse/);
});

test("a new RUN line leaves a half-typed pipeline alone", async ({ view }) => {
  const viewer = await view(`// RUN: mlir-opt %s --cse\n${TWICE}`);
  await expect(viewer.step("cse")).toBeVisible();
  await viewer.pipeline.fill("canonic");
  await viewer.save(`// RUN: mlir-opt %s --symbol-dce\n${TWICE}`);
  await expect(viewer.step("symbol-dce")).toBeVisible();
  await expect(viewer.pipeline).toHaveValue("canonic");
});

test("charts the dialects, and a click on a column goes to its step", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse,convert-arith-to-llvm" });
  const chart = page.getByRole("figure", { name: "Dialects" });
  await expect(chart).toContainText("arith 2");
  await chart.getByTitle("step 2").click();
  await expect(viewer.chosenStep).toContainText("convert-arith-to-llvm");
  await expect(chart).toContainText("llvm 2");
  await expect(chart).not.toContainText("arith");
});

test("a function filter narrows the diff, and dims the steps that leave it alone", async ({
  view,
  page,
}) => {
  const viewer = await view(TWICE + LOOP, { pipeline: "cse,loop-invariant-code-motion" });
  await expect(viewer.step("cse")).toContainText("−2");
  await page.getByRole("combobox", { name: "Function" }).selectOption("twice");
  await expect(viewer.step("cse")).toContainText("−1");
  await expect(viewer.step("loop-invariant-code-motion")).toContainText("unchanged");
  await expect(viewer.diff).not.toContainText("scf.for");
  await expect(viewer.diff).toContainText("@twice");
});

test("compares any two steps, in either order", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse,convert-arith-to-llvm,symbol-dce" });
  await viewer.finished(3);
  await viewer.choose("symbol-dce");
  await viewer.choose("Input", ["Shift"]);
  await expect(page.getByText("Against step 3, symbol-dce")).toBeVisible();
  await expect(viewer.lines("before").filter({ hasText: "arith.addi" })).toHaveCount(2);
  await expect(viewer.lines("after").filter({ hasText: "llvm.add" })).toHaveCount(1);
  await viewer.press("b");
  await expect(viewer.diff).not.toContainText("llvm.add");
});

test("lists its keys, and switches the theme", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await expect(viewer.diff).toBeVisible();
  await viewer.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Add a pass");
  await viewer.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await viewer.press("t");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 24, 29)");
});
