import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./code-server";
import type { Workbench } from "./workbench";

const TWICE = `// RUN: mlir-opt %s --symbol-dce
// RUN: mlir-opt %s --cse --convert-arith-to-llvm
func.func @twice(%x: i32) -> i32 {
  %first = arith.addi %x, %x : i32
  %second = arith.addi %x, %x : i32
  %both = arith.muli %first, %second : i32
  return %both : i32
}
`;
const TYPED = "symbol-dce,cse,convert-arith-to-llvm";

/** Chooses a pipeline, a step and an op, none of which a new panel would start with. */
async function choosePlace({ panel }: Workbench): Promise<void> {
  await panel.getByRole("textbox", { name: "Pipeline" }).fill(TYPED);
  await panel.getByRole("button", { name: "Run", exact: true }).click();
  const step = panel.locator(".step", { hasText: "convert-arith-to-llvm" });
  await step.click({ position: { x: 50, y: 10 } });
  await panel.locator(".line", { hasText: "llvm.mul" }).last().locator(".gutter").click();
  await expect(panel.getByRole("heading", { name: "llvm.mul" })).toBeVisible();
}

async function expectPlace(code: Workbench, file: string): Promise<void> {
  const { panel } = code;
  await expect(code.tab(`Lowering of ${file}`)).toHaveCount(1);
  await expect(panel.getByRole("heading", { level: 1 })).toHaveText(file);
  await expect(panel.getByRole("textbox", { name: "Pipeline" })).toHaveValue(TYPED);
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText([
    "convert-arith-to-llvm",
    "llvm.mul",
  ]);
  await expect(panel.getByRole("alert")).toHaveCount(0);
}

test("a new test is typed, mended and renamed, and keeps its panel", async ({ launch, page }) => {
  const code = await launch({ files: { "other.fir": TWICE } });
  await code.open("other.fir");
  await expect(code.status).toHaveAttribute("aria-label", /running/);
  await code.run("File: New Untitled Text File");
  await code.run("Change Language Mode");
  await code.pick("MLIR");

  await test.step("Enter after a whole word starts a new line", async () => {
    await page.keyboard.type("func.func @f(%x: f32, %i: index, %m: memref<4xindex>) {\n");
    for (const line of [
      "%y = arith.addf %x, %x : f32",
      "%j = arith.muli %i, %i : index",
      "memref.store %j, %m[%i] : memref<4xindex>",
      "return",
    ]) {
      await page.keyboard.type(line, { delay: 30 });
      if (!line.endsWith(">")) {
        const word = line.split(" ").at(-1) ?? "";
        await expect(page.locator(".suggest-widget.visible .focused")).toContainText(word);
      }
      if (line !== "return") await page.keyboard.press("Enter");
    }
    await page.keyboard.press("Enter");
    await expect(page.locator(".statusbar")).toContainText("Ln 6,");
    await expect(code.text.locator(".view-line")).toHaveCount(7);
    await expect(page.locator(".squiggly-error")).toHaveCount(0);
  });

  await test.step("a failing CHECK is marked, until it is mended", async () => {
    await page.keyboard.press("Control+End");
    await page.keyboard.type("\n// RUN: mlir-opt %s --cse | FileCheck %s\n// CHECK: arith.addi");
    await expect(code.lens("Test fails")).toBeVisible();
    await code.expectHover("CHECK:", "FileCheck");
    await expect(page.locator(".squiggly-error")).toHaveCount(1);
    await page.keyboard.press("Control+Backspace");
    await page.keyboard.type("muli");
    await expect(code.lens("Test passes")).toBeVisible();
    await expect(page.locator(".squiggly-error")).toHaveCount(0);
  });

  await test.step("the panel opens on the op at the cursor", async () => {
    await code.token("arith.addf").click();
    await code.run("MLIR Lens: Show lowering");
    await expect(code.panel.getByRole("heading", { name: "arith.addf" })).toBeVisible();
    await choosePlace(code);
  });

  await test.step("the first save", async () => {
    await page.locator(".tab.dirty").click();
    await page.keyboard.press("Control+s");
    await expect(code.picker).toContainText("other.fir");
    await code.picker.locator("input[type=text]").fill(`${code.folder}/new.mlir`);
    await page.keyboard.press("Enter");
    await expectPlace(code, "new.mlir");
  });

  await test.step("a rename", async () => {
    await code.rename("new.mlir", "renamed.mlir");
    await expectPlace(code, "renamed.mlir");
  });

  await test.step("a reload", async () => {
    await code.reload();
    await expectPlace(code, "renamed.mlir");
  });

  await test.step("a restart, after which it still follows the text", async () => {
    await code.restartServer();
    await expectPlace(code, "renamed.mlir");
    await code.token("memref.store").click();
    await page.keyboard.press("Control+Shift+k");
    await expect(code.panel.locator(".step", { hasText: "cse" })).toContainText("−2");
    await expect(code.lens("Test fails")).toBeVisible();
  });

  await test.step("a setting turns the test off", async () => {
    code.configure({ "mlirLens.liveTests": false });
    await expect(code.lens("Test fails")).toHaveCount(0);
    await expect(code.lens("Show lowering")).toBeVisible();
    await expect(code.lens("Test")).toHaveCount(0);
    await expect(page.locator(".squiggly-error")).toHaveCount(0);
  });
});

test("a panel outlives its file's tab, and comes forward with it", async ({ launch }) => {
  const code = await launch({ files: { "a.mlir": TWICE, "b.mlir": TWICE } });
  await code.preview("a.mlir");
  await code.clickLens(code.lens("Show lowering").first(), code.tab("Lowering of a.mlir"));
  await choosePlace(code);
  await code.tab("a.mlir").click();
  await code.preview("b.mlir");
  await expect(code.tab("a.mlir")).toHaveCount(0);
  await expectPlace(code, "a.mlir");

  await code.clickLens(code.lens("Show lowering").last(), code.tab("Lowering of b.mlir"));
  const pipeline = code.panel.getByRole("textbox", { name: "Pipeline" });
  await expect(pipeline).toHaveValue(/^--cse/);
  await code.preview("a.mlir");
  await expectPlace(code, "a.mlir");

  await test.step("so does one that was hidden during a reload", async () => {
    await code.reload();
    await expectPlace(code, "a.mlir");
    await code.preview("b.mlir");
    await expect(pipeline).toHaveValue(/^--cse/);
    await expect(code.tab("Lowering of b.mlir")).toHaveCount(1);
  });
});

test("a panel follows the cursor's chunk and the file's folder", async ({ launch, page }) => {
  const other = TWICE.replace(/^\/\/.*\n/gm, "").replace("arith.muli", "arith.xori");
  const text = `${TWICE.replace("%s", "%s --split-input-file")}// -----\n${other}`;
  const code = await launch({ files: { "old/a.mlir": text } });
  const chunk = code.panel.getByRole("combobox", { name: "Chunk" });
  async function expectOp(name: string, number: string): Promise<void> {
    await expect(chunk).toHaveValue(number);
    await expect(code.panel.getByRole("heading", { name })).toBeVisible();
  }
  await page.getByRole("treeitem", { name: "old", exact: true }).click();
  await code.open("a.mlir");
  await code.token("arith.muli").click();
  await code.run("MLIR Lens: Show lowering");
  await expectOp("arith.muli", "1");
  await code.token("arith.xori").click();
  await expectOp("arith.xori", "2");

  await code.rename("old", "new");
  await expect(page.locator(".breadcrumbs-control").first()).toContainText("new");
  await code.reload();
  await expectOp("arith.xori", "2");

  await code.tab("a.mlir").click({ button: "middle" });
  rmSync(join(code.folder, "new/a.mlir"));
  await code.reload();
  await expect(code.panel.getByText("Cannot open the file")).toBeVisible();
});
