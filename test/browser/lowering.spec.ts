import { expect } from "@playwright/test";
import { example, test } from "./fixtures";
import { TWICE } from "./inputs";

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

  await viewer.press("Escape");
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
