// The transform ops, rewrites and folds inside a step.

import { expect } from "@playwright/test";
import { example, test } from "./fixtures";

const SUM = `func.func @f(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}`;

test("each transform op is a step, with a diff, a graph and histories", async ({ view, page }) => {
  const viewer = await view(await example("schedule.mlir"));
  await viewer.finished(2);
  await viewer.press("ArrowRight");
  await viewer.choose("structured.vectorize");
  await expect(viewer.chosenStep).toContainText("line 22");
  await viewer.select("vector.multi_reduction");
  await expect(viewer.history).toContainText("input.mlir:8");
  await expect(viewer.history).toContainText("1.3 transform.structured.tile_using_forall");
  await viewer.press("g");
  await expect(viewer.graph).toContainText("vector.multi_reduction");
  await viewer.press("g");

  await viewer.choose("apply_patterns");
  await viewer.press("ArrowRight");
  await viewer.choose("MultiReduceToContract");
  await expect(viewer.lines("after").filter({ hasText: "vector.contract" })).toHaveCount(1);
  await page.reload();
  await expect(viewer.chosenStep).toContainText("MultiReduceToContract");
});

test("an edit of the script keeps the chosen op, and a failure is named", async ({ view }) => {
  const text = await example("schedule.mlir");
  const viewer = await view(text);
  await viewer.finished(2);
  await viewer.press("ArrowRight");
  await viewer.choose("structured.tile_using_forall");
  await viewer.save(text.replace("[8, 16]", "[7, 16]"));
  await expect(viewer.step("structured.vectorize")).toContainText("failed");
  await expect(viewer.chosenStep).toContainText("tile_using_forall");
  await expect(viewer.diff).toContainText("in (10, 3)");
  await viewer.choose("structured.vectorize");
  await expect(viewer.alert).toContainText("Attempted to vectorize, but failed");
});

test("100,000 rewrites are grouped, and read only where they are shown", async ({ view, page }) => {
  const viewer = await view(SUM, {
    pipeline: "test-endless-rewrites{limit=100000}",
    faulty: true,
    flags: ["--expand=1"],
  });
  await expect(page.getByRole("note")).toContainText("undo each other");
  await page.getByRole("button", { name: /50,000 Swap<arith::SubIOp/ }).click();
  const rows = page.getByRole("list", { name: "Inner steps" }).getByRole("listitem");
  await expect(rows.nth(1)).toContainText("1.4");
  await viewer.press("End");
  await expect(rows.last()).toContainText("replaces arith.subi; makes arith.addi");
  await expect(rows.last()).toContainText("1.100000");
  expect(await rows.count()).toBeLessThan(30);

  await rows.last().click();
  await expect(viewer.lines("after").filter({ hasText: "arith.addi" })).toHaveCount(1);
  expect(await viewer.steps.count()).toBeLessThan(210);
  await viewer.choose("99,800 earlier steps");
  await expect(viewer.chosenStep).toContainText("1.99800Swap");
  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("1.99801Swap");
});

test("a conversion stops after any pattern, with the user's names", async ({ view, page }) => {
  const viewer = await view(SUM, { pipeline: "convert-to-llvm,cse" });
  await viewer.finished(2);
  await viewer.press("ArrowRight");
  await expect(viewer.steps).toHaveCount(6);
  await viewer.press("ArrowDown");
  await expect(viewer.lines("after")).toContainText([/llvm.func @f\(%x/, /%sum = arith.addi/]);
  await viewer.press("ArrowDown");
  await expect(viewer.lines("after")).toContainText([/llvm.add/, /func.return/]);

  await viewer.press("i");
  await expect(page.getByRole("listitem").filter({ hasText: "makes llvm.add" })).toBeVisible();

  await viewer.choose("cse");
  await viewer.press("ArrowRight");
  await expect(viewer.chosenStep).toContainText("no rewrite or fold");
});

test("the passes inside a pass have the user's names and the source", async ({ view }) => {
  const text = SUM.replace(
    "  return",
    '  %dead = arith.muli %x, %x : i32 loc("input.mlir":2:1)\n$&',
  );
  const viewer = await view(text, { pipeline: "composite-fixed-point-pass{pipeline=cse}" });
  await viewer.finished(1);
  await viewer.press("ArrowRight");
  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("1.1cse");
  await expect(viewer.lines("before", "removed")).toContainText("%dead = arith.muli %x, %x");
  await expect(viewer.source).toBeVisible();
});
