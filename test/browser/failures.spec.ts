import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT, test } from "./fixtures";
import { TWICE } from "./inputs";

const BROKEN = TWICE.replace("%a, %b", "%a, %missing");

test("marks an unknown pass in place, and names the nearest", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.summary).toContainText("1 step in");

  await viewer.run("cse,canonicalise");
  await expect(viewer.alert).toContainText("canonicalize");
  await expect(page.getByRole("banner").locator("mark")).toHaveText("canonicalise");
  await expect(viewer.summary).toContainText("stale");

  await viewer.run("cse,canonicalize");
  await expect(viewer.summary).toContainText("2 steps in");
  await expect(viewer.alert).toHaveCount(0);
});

test("keeps the last trace while the file does not parse", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.summary).toContainText("1 step in");

  await viewer.save(BROKEN);
  await expect(viewer.alert).toContainText(/4:\d+: error: use of undeclared SSA value/);
  await expect(viewer.summary).toContainText("stale");
  await viewer.step("Input").click();
  await expect(viewer.lines("after").filter({ hasText: "arith.addi" })).toHaveCount(2);

  await viewer.save(TWICE.replace("muli", "xori"));
  await expect(viewer.diff).toContainText("arith.xori");
  await expect(viewer.alert).toHaveCount(0);
});

test("opens a file that does not parse, and traces it once it does", async ({ view }) => {
  const viewer = await view(BROKEN, { pipeline: "cse" });
  await expect(viewer.alert).toContainText("use of undeclared SSA value");
  await viewer.save(TWICE);
  await expect(viewer.lines("before", "removed")).toContainText(["arith.addi"]);
});

for (const [pass, status] of [
  ["test-fail", "failed"],
  ["test-crash", "crashed"],
] as const) {
  test(`a pass that ${status} ends the trace, and earlier steps stay`, async ({ view, page }) => {
    const viewer = await view(TWICE, { pipeline: `cse,${pass},canonicalize`, faulty: true });
    await expect(viewer.summary).toContainText(`Step 2 of 3 ${status}`);
    await expect(viewer.alert).toContainText(`This pass ${status}`);
    await expect(viewer.alert.getByRole("listitem").first()).toContainText(/error: \S/);
    await expect(viewer.step("canonicalize")).toContainText("not run");
    const reproducer = await viewer.download(page.getByRole("button", { name: "Save reproducer" }));
    expect(reproducer).toContain(`pipeline: "builtin.module(${pass})"`);
    await expect(viewer.alert).toContainText(/mlir-lens-faulty trace .* reproducer.mlir/);

    await viewer.press("ArrowUp");
    await expect(viewer.lines("before", "removed")).toContainText(["arith.addi"]);

    await viewer.run("cse,canonicalize");
    await expect(viewer.summary).toContainText("2 steps in");
  });
}

test("a crash gives the function, the pattern, the op and the stack", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "test-crash-in-pattern", faulty: true });
  await expect(viewer.alert.getByRole("definition")).toHaveText([
    /^@\w+$/,
    "FaultyPattern",
    "arith.muli, line 4",
  ]);
  await expect(viewer.alert.getByLabel("Stack")).toContainText("crash(mlir::Operation*)");
});

for (const [pass, flag, status] of [
  ["test-hang", "--time-limit=5", "timed out"],
  ["test-exhaust-memory", "--memory-limit=500", "ran out of memory"],
] as const) {
  test(`a pass that ${status} has not crashed`, async ({ view, page }) => {
    const viewer = await view(TWICE, { pipeline: `${pass},cse`, faulty: true, flags: [flag] });
    await expect(viewer.summary).toContainText(`Step 1 of 2 ${status}`);
    await expect(viewer.alert).toContainText(`This pass ${status}`);
    await expect(viewer.step("cse")).toContainText("not run");
    await expect(page.locator("body")).not.toContainText("crashed");
  });
}

for (const opt of [undefined, join(ROOT, "build/bin/mlir-lens-opt")]) {
  test(`a file's pass is stopped from writing, ${opt ? "in a tool" : "in a worker"}`, async ({
    view,
    page,
  }, { outputDir }) => {
    const written = join(outputDir, "written.mlir");
    const pipeline = `--cse --snapshot-op-locations="filename='${written}'"`;
    const viewer = await view(`// RUN: mlir-opt ${pipeline}\n${TWICE}`, opt ? { opt } : {});
    await expect(viewer.alert).toContainText("'snapshot-op-locations' tried to write");
    await expect(viewer.alert).toContainText("It left no IR. Below is its input.");
    expect(existsSync(written)).toBe(false);

    await page.getByRole("button", { name: "Run unconfined" }).click();
    await expect(viewer.summary).toContainText("2 steps");
    await expect(viewer.alert).toHaveCount(0);
    expect(existsSync(written)).toBe(true);
  });
}

test("finished steps can be read while a pass hangs, and a new pipeline ends it", async ({
  view,
}) => {
  const viewer = await view(TWICE, { pipeline: "cse,test-hang,canonicalize", faulty: true });
  await expect(viewer.summary).toContainText("Running step 2 of 3");
  await expect(viewer.step("canonicalize")).toContainText("waiting");
  await expect(viewer.lines("before", "removed")).toContainText(["arith.addi"]);

  await viewer.run("cse");
  await expect(viewer.summary).toContainText("1 step in");
});

test("shows what a pass printed", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "print-op-stats" });
  await viewer.step("print-op-stats").click();
  await expect(page.getByLabel("What the pass printed")).toContainText(/arith\.addi\s*, 2/);
});

test("shows what a pass printed before it crashed", async ({ view, page }) => {
  await view(TWICE, { pipeline: "test-crash", faulty: true });
  await expect(page.getByLabel("What the pass printed")).toContainText("about to crash");
});

test("says when the server is gone, and keeps what is on screen", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.diff).toContainText("arith.muli");
  viewer.stopServer();
  await expect(viewer.alert).toContainText("Lost the connection");
  await expect(viewer.diff).toContainText("arith.muli");
});

test("a step that was running when the server was lost has not failed", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse,test-hang,canonicalize", faulty: true });
  await expect(viewer.summary).toContainText("Running step 2 of 3");
  viewer.stopServer();
  await expect(viewer.summary).toHaveText("Lost the server at step 2 of 3");
  await viewer.choose("canonicalize");
  await expect(page.getByText("The server was lost before this step had ended.")).toBeVisible();
});

test("a failed conversion names its op, and says that no pattern exists", async ({
  view,
  page,
}) => {
  const extended = "%c:2 = arith.addui_extended %x, %x : i32, i1\n  return";
  const viewer = await view(TWICE.replace("return", extended), {
    pipeline: "convert-arith-to-emitc",
  });
  await expect(viewer.alert).toContainText(
    "legalize this 'arith.addui_extended', and has no pattern",
  );
  await page.getByRole("button", { name: "Show the op" }).click();
  await expect(viewer.selectedLines.first()).toContainText("arith.addui_extended");
});

test("says that Graphviz is missing", async ({ view, page }) => {
  await view(TWICE, { path: "/nonexistent" });
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByText("Install the package graphviz")).toBeVisible();
});

test("a new pipeline that crashes opens on its error, above its input", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse", faulty: true });
  await viewer.choose("cse");
  await viewer.run("cse,test-crash");
  await expect(viewer.alert).toContainText("It left no IR");
  await expect(viewer.diff).toContainText("arith.muli");
  await expect(page.getByText("No line changed")).toHaveCount(0);
});

test("a file that does not parse is shown as it is written", async ({ view, page }) => {
  const viewer = await view(
    "// Scales.\ntt.func @scale(%x: f32) {\n  %y = tt.twice %x : f32\n  tt.return %y : f32\n}\n",
  );
  await expect(viewer.alert).toContainText("give --opt");
  await viewer.select("tt.twice");
  await expect(viewer.history).toContainText(":3");
  await page.keyboard.press("g");
  await expect(viewer.graph).toContainText("tt.twice");
});
