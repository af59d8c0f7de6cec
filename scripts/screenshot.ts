// Makes the picture of the viewer for the docs. Run it with `npm run screenshot`, after a build.

import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { example, test } from "../test/browser/fixtures";

const PICTURE = fileURLToPath(new URL("../docs/images/viewer.png", import.meta.url));

test("docs/images/viewer.png", async ({ view, page }) => {
  const viewer = await view(await example("matmul.mlir"), { fileName: "matmul.mlir" });
  await expect(viewer.summary).toContainText("steps in");
  await viewer.choose("lower-affine");
  await viewer.select("affine.min");
  await expect(viewer.patterns).toContainText("applied");
  await page.screenshot({ path: PICTURE, animations: "disabled" });
});
