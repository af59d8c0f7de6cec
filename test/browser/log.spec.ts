import { execSync } from "node:child_process";
import { expect } from "@playwright/test";
import { example, ROOT, test } from "./fixtures";

test("a dump log has steps, diffs, graphs and inferred histories", async ({ view, page }) => {
  const flags = "--cse --convert-linalg-to-loops --convert-scf-to-cf --mlir-print-ir-after-all";
  const log = execSync(`build/bin/mlir-lens-opt ${flags} 2>&1`, {
    cwd: ROOT,
    input: await example("matmul.mlir"),
    encoding: "utf8",
  });
  const viewer = await view(log, { fileName: "build.log" });
  await expect(viewer.summary).toHaveText("3 steps");
  await expect(page.getByText("the links between ops are inferred")).toBeVisible();
  await expect(viewer.pipeline).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Add pass" })).toHaveCount(0);

  await expect(viewer.chosenStep).toContainText("convert-linalg-to-loops");
  await viewer.select("arith.mulf");
  await expect(viewer.history).toContainText("linalg.matmul");
  await expect(viewer.history).toContainText("its source is inferred");
  await expect(viewer.patterns).toContainText("load the passes as a plugin");

  await viewer.press("g");
  await expect(viewer.graph).toContainText("arith.mulf");
});

test("a RUN line that names another tool gives a hint", async ({ view, page }) => {
  const viewer = await view("// RUN: triton-opt %s --cse\nmodule {}\n");
  await viewer.finished(1);
  await expect(page.getByText("the RUN line names triton-opt")).toBeVisible();
});
