import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { ROOT, test } from "./fixtures";
import { TWICE } from "./inputs";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** Clicks the button, and gives what it has copied to a shell in another folder. */
async function paste(
  page: Page,
  button: string,
): Promise<{ output: string; status: number | null }> {
  await page.getByRole("button", { name: button }).click();
  await expect(page.getByText("Copied")).toBeVisible();
  const input = await page.evaluate(() => navigator.clipboard.readText());
  const { stdout, stderr, status } = spawnSync("sh", { input, cwd: "/", encoding: "utf8" });
  return { output: stdout + stderr, status };
}

for (const opt of [undefined, "mlir-opt-16", join(ROOT, "build/bin/mlir-lens-opt")]) {
  test(`the copied command runs as pasted, with ${opt?.split("/").at(-1) ?? "no tool"}`, async ({
    view,
    page,
  }) => {
    const viewer = await view(
      `// RUN: mlir-opt %s --cse --affine-loop-tile=tile-size=4\n${TWICE}`,
      {
        fileName: "it's my $file.mlir",
        ...(opt && { opt }),
      },
    );
    await expect(viewer.step("cse")).toContainText("−1");
    const { output, status } = await paste(page, "Copy command");
    expect(output).toContain("arith.muli %0, %0");
    expect(status).toBe(0);
  });
}

test("the copied command has the pipeline that is in the box", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await viewer.finished(1);
  await viewer.pipeline.fill("lens-flatten-memref,affine-loop-tile,convert-arith-to-llvm");
  expect((await paste(page, "Copy command")).output).toContain("llvm.mul %0, %1");

  await viewer.pipeline.fill("no-such-pass");
  await page.getByRole("button", { name: "Copy command" }).click();
  await expect(page.locator("output")).toContainText("no-such-pass");
});

test("a copied reproducer fails as its step did", async ({ view, page }) => {
  const extended = "%c:2 = arith.addui_extended %x, %x : i32, i1\n  return";
  await view(TWICE.replace("return", extended), { pipeline: "convert-arith-to-emitc" });
  const { output, status } = await paste(page, "Copy reproducer");
  expect(output).toContain("failed to legalize operation 'arith.addui_extended'");
  expect(status).toBe(1);
});
