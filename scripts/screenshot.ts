// Makes the pictures for the docs. Run it with `npm run screenshots`, after `scripts/test`.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import { example, test as inBrowser } from "../test/browser/fixtures";
import { test as inEditor } from "../test/vscode/code-server";

async function save(page: Page, name: string): Promise<void> {
  const path = fileURLToPath(new URL(`../docs/images/${name}`, import.meta.url));
  await page.screenshot({ path, animations: "disabled" });
}

inBrowser("viewer.png", async ({ view, page }) => {
  const viewer = await view(await example("matmul.mlir"), { fileName: "matmul.mlir" });
  await expect(viewer.summary).toContainText("steps in");
  await viewer.choose("lower-affine");
  await viewer.select("affine.min");
  await expect(viewer.patterns).toContainText("applied");
  await save(page, "viewer.png");
});

inBrowser("source.png", async ({ view, page }, { outputDir }) => {
  await mkdir(outputDir, { recursive: true });
  await writeFile(join(outputDir, "softplus.py"), await example("softplus/softplus.py"));
  const viewer = await view(await example("softplus/softplus.mlir"), { fileName: "softplus.mlir" });
  await expect(viewer.summary).toContainText("steps in");
  await viewer.choose("convert-linalg-to-loops");
  await viewer.source.getByText("log1p").click();
  await expect(viewer.selectedLines.first()).toBeVisible();
  await viewer.search.fill("memref.alloc");
  await viewer.source.getByText("log1p").click();
  await expect(page.locator(".badge.matches").first()).toBeVisible();
  await expect(viewer.history).toHaveCount(0);
  await page.mouse.move(0, 0);
  await save(page, "source.png");
});

inBrowser("inside.png", async ({ view, page }) => {
  const viewer = await view(await example("schedule.mlir"), { fileName: "schedule.mlir" });
  await expect(viewer.summary).toContainText("steps in");
  await viewer.press("ArrowRight");
  await viewer.choose("apply_patterns");
  await viewer.press("ArrowRight");
  await viewer.choose("MultiReduceToContract");
  await viewer.select("vector.contract");
  await expect(viewer.history).toContainText("by MultiReduceToContract");
  await page.mouse.move(0, 0);
  await save(page, "inside.png");
});

inEditor("editor.png", async ({ launch, page }) => {
  await page.setViewportSize({ width: 1700, height: 960 });
  const code = await launch({
    files: { "matmul.mlir": await example("matmul.mlir") },
    settings: { "workbench.colorTheme": "Default Dark Modern" },
  });
  await code.open("matmul.mlir");
  await expect(code.text).toContainText("[0, 96]");
  await code.run("MLIR Lens: Show lowering");
  await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("scf.for");
  await page.keyboard.press("Control+b");
  await code.panel.getByRole("option", { name: "lower-affine" }).click();
  await code.text.click();
  await page.keyboard.press("Control+g");
  await code.pick(":21:10", "21");
  await page.mouse.move(0, 0);
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  await expect(page.locator(".monaco-hover:visible")).toContainText("[4, 16]");
  await expect(code.panel.getByRole("region", { name: "Patterns" })).toContainText("applied");
  await save(page, "editor.png");
});
