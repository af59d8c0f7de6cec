import { execSync } from "node:child_process";
import { expect } from "@playwright/test";
import { example, ROOT, test } from "./fixtures";
import { TWICE } from "./inputs";

/** A dump of a module whose one function has the given ops of `arith`. */
function dump(when: "Before" | "After", pass: string, name: string, ...ops: string[]): string {
  return `// -----// IR Dump ${when} Pass (${pass}) //----- //
module {
  func.func @${name}(%arg0: i32) -> i32 {
${ops.map((op, index) => `    %${index} = arith.${op} %arg0, %arg0 : i32\n`).join("")}    return %0 : i32
  }
}


`;
}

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

test("what a log does not show is marked as unknown", async ({ view, page }) => {
  const log = dump("After", "first", "f", "addi") + dump("After", "second", "f", "addi", "muli");
  const viewer = await view(log, { fileName: "build.log" });
  await expect(viewer.chosenStep).toHaveText("2second+15 ops");
  await expect(viewer.step("first")).toHaveText("1firstunknown");
  const chart = page.getByRole("figure", { name: "Dialects" });
  await expect(chart).toContainText("arith 2");

  await viewer.select("arith.muli");
  const panel = page.getByRole("complementary", { name: "Selected op" });
  await expect(panel).toContainText("was made in step 2, second");

  await viewer.choose("first");
  await expect(page.getByText("what 'first' did is not known")).toBeVisible();
  await expect(chart).toHaveText("");
  await expect(page.getByText("6 lines", { exact: true })).toBeVisible();
  await viewer.select("arith.addi");
  await expect(panel).toContainText("first seen after step 1, first; its maker is not established");
  const entry = viewer.history.getByRole("listitem").filter({ hasText: "1 first" });
  await expect(entry).toContainText("Not established");
});

test("one of a log's compilations is chosen, and stays so", async ({ view, page }) => {
  const compile = (name: string): string =>
    dump("Before", "grow", name, "addi") +
    dump("After", "grow", name, "addi", "muli") +
    dump("Before", "shrink", name, "addi", "muli") +
    dump("After", "shrink", name, "addi");
  const viewer = await view(compile("left") + compile("right"), {
    fileName: "build.log",
    flags: ["--compilation", "2"],
  });
  const chooser = page.getByRole("combobox", { name: "Compilation" });
  await expect(chooser.getByRole("option")).toHaveText([/left \(2 steps/, /right \(2 steps/]);
  await expect(viewer.diff).toContainText("@right");

  await chooser.selectOption("1");
  await expect(viewer.diff).toContainText("@left");
  await page.reload();
  await expect(viewer.diff).toContainText("@left");
  await viewer.append(compile("third"));
  await expect(chooser.getByRole("option")).toHaveCount(3);
  await expect(chooser).toHaveValue("1");
  await expect(viewer.diff).toContainText("@left");
});

test("a log grows on screen while it is written, and the place is kept", async ({ view }) => {
  const log = dump("After", "first", "f", "addi") + dump("After", "second", "f", "addi", "muli");
  const viewer = await view(log + dump("After", "third", "f", "addi", "muli", "subi"), {
    fileName: "build.log",
  });
  await viewer.choose("third");
  await viewer.select("arith.subi");

  await viewer.append(dump("After", "fourth", "f", "addi", "muli"));
  // The log never rests.
  const writer = setInterval(() => void viewer.append("\n"), 5);
  try {
    await expect(viewer.summary).toHaveText("4 steps");
  } finally {
    clearInterval(writer);
  }
  await expect(viewer.chosenStep).toContainText("third");
  await expect(viewer.selectedLines).toContainText("arith.subi");
  await expect(viewer.history).toContainText("4 fourth");
});

test("inner steps are listed under their parent, and have diffs", async ({ view, page }) => {
  const pipeline = "symbol-dce,composite-fixed-point-pass{name=Repeat pipeline=cse},sccp";
  const viewer = await view(TWICE, { pipeline });
  await viewer.finished(3);
  const numbers = viewer.steps.locator(".step-number");
  await viewer.page.getByRole("button", { name: "2 inner steps" }).click();
  await expect(numbers).toHaveText(["", "1", "2", "2.1", "2.2", "3"]);

  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("2.1cse−1");
  await expect(page.getByText("inside step 2")).toBeVisible();
  await page.reload();
  await expect(viewer.chosenStep).toContainText("2.1cse−1");
  await expect(viewer.lines("before", "removed")).toContainText("arith.addi");
  await viewer.select("arith.muli");
  await expect(viewer.history).toContainText(/input.mlir:4.*2\.1 cse/);

  await viewer.steps.nth(4).click({ position: { x: 70, y: 10 } });
  await expect(page.getByText("No line changed")).toBeVisible();
  await viewer.choose("sccp");
  await expect(viewer.history).toHaveCount(0);
});

test("a RUN line that names another tool gives a hint", async ({ view, page }) => {
  const viewer = await view("// RUN: triton-opt %s --cse\nmodule {}\n");
  await viewer.finished(1);
  await expect(page.getByText("the RUN line names triton-opt")).toBeVisible();
});
