// Makes the pictures for the docs. Run it with `npm run screenshots`, after `scripts/test`.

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

inEditor("editor.png", async ({ launch, page }) => {
  await page.setViewportSize({ width: 1700, height: 820 });
  const code = await launch({
    files: { "matmul.mlir": await example("matmul.mlir") },
    settings: { "workbench.colorTheme": "Default Dark Modern" },
  });
  await code.open("matmul.mlir");
  await code.expectHover("%row =", "Range");
  await code.run("MLIR Lens: Show lowering");
  await page.keyboard.press("Control+b");
  await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("scf.for");
  await code.expectHover("%height =", "Range");
  await save(page, "editor.png");
});
