// The pane with the file that the ops' locations name.

import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { kernel, logOf } from "./inputs";

const PYTHON = `def tiles(n, size):
    count = cdiv(n, size)  # <b>größe</b>
    return count + count
`;

const located = (file: string): string => `func.func @tiles(%n: i32, %size: i32) -> i32 {
  %count = arith.ceildivui %n, %size : i32 loc("${file}":2:12)
  %sum = arith.addi %count, %count : i32 loc("${file}":3:11)
  return %sum : i32 loc("${file}":3:4)
}`;

async function put(folder: string, name: string, text: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

test("an op lights its line, and a line its ops, at every step", async ({ view }, {
  outputDir,
}) => {
  await put(outputDir, "my tiles.py", `\uFEFF${PYTHON.replaceAll("\n", "\r\n")}`);
  const viewer = await view(located("my tiles.py"), {
    pipeline: "arith-expand,convert-arith-to-llvm",
  });
  const lines = viewer.source.getByRole("listitem");
  await expect(lines.locator("code")).toHaveText(PYTHON.trimEnd().split("\n"));
  await expect(lines.locator(".op-count")).toHaveText(["7", "2"]);
  await expect(lines.getByTitle("7 ops, from 1")).toBeVisible();

  await viewer.select("arith.select");
  await expect(viewer.source.locator("[aria-current=true]")).toContainText("cdiv");

  await lines.last().click();
  await expect(viewer.selectedLines).toHaveText([
    /%sum = arith.addi/,
    /%sum = arith.addi/,
    /return/,
  ]);
  await viewer.choose("convert-arith-to-llvm");
  await expect(viewer.selectedLines).toContainText(["arith.addi", "llvm.add", "return"]);
  await viewer.choose("Input");
  await viewer.press("{");
  await expect(viewer.selectedLines).toHaveText([/ceildivui/]);
  await expect(lines.locator(".op-count")).toHaveText(["1", "2"]);

  await viewer.page.reload();
  await expect(viewer.selectedLines).toHaveText([/ceildivui/]);
  await expect(viewer.source).toBeVisible();
  await viewer.press("S");
  await expect(viewer.source).toHaveCount(0);
  await expect(viewer.selectedLines).toHaveCount(0);
});

test("follows an op of a log into another file, and down a long one", async ({ view }, {
  outputDir,
}) => {
  await put(outputDir, "main.f90", "a = 1\nb = 2\n");
  await put(outputDir, "library.f90", `${"! nothing\n".repeat(5000)}c = 3\n`);
  const module = kernel([
    'toy.a loc("main.f90":1:1)',
    'toy.b loc("main.f90":9:1)',
    'toy.c loc("library.f90":5001:1)',
  ]);
  const viewer = await view(logOf(module, ["idle", module]));
  await expect(viewer.source.getByRole("combobox")).toHaveValue("main.f90");
  await expect(viewer.source.getByRole("note")).toContainText("line 9, which this file lacks");
  await viewer.select("toy.c");
  const lit = viewer.source.locator("[aria-current=true]");
  await expect(lit).toContainText("c = 3");
  await expect(lit).toBeInViewport();
  expect(await viewer.source.getByRole("listitem").count()).toBeLessThan(60);
});

for (const way of ["its path", "a link"]) {
  test(`asks before it shows a file elsewhere, named by ${way}`, async ({ view }, {
    outputDir,
  }) => {
    const folder = await mkdtemp(join(tmpdir(), "lens-source-"));
    const elsewhere = await put(folder, "k.py", PYTHON);
    await mkdir(outputDir, { recursive: true });
    await symlink(elsewhere, join(outputDir, "link.py"));
    const viewer = await view(located(way === "a link" ? "link.py" : elsewhere));
    await expect(viewer.source).toContainText(`${elsewhere} is outside`);
    await expect(viewer.source).not.toContainText("cdiv");
    await viewer.source.getByRole("button", { name: "Show it" }).click();
    await expect(viewer.source).toContainText("cdiv");
    await rm(folder, { recursive: true });
  });
}

test("serves only regular text files that a location names", async ({ view }, { outputDir }) => {
  await put(outputDir, "binary.py", "a\0b");
  const unnamed = await put(outputDir, "unnamed.py", PYTHON);
  const viewer = await view(located("binary.py").replace("binary.py", outputDir));
  await expect(viewer.source).toContainText("binary.py: it is not text in UTF-8");
  await viewer.source.getByRole("combobox").selectOption(outputDir);
  await expect(viewer.source).toContainText("there is no such regular file");

  const asked = { trace: 1, step: 0, base: 0, function: "", file: unnamed, allowed: [unnamed] };
  expect(await viewer.request("sourceText", asked)).toEqual({
    error: "no op has a location in it",
  });
});

test("has no pane for ops without locations, and opens none for a missing file", async ({
  view,
  page,
}) => {
  const viewer = await view(located("absent.py"));
  const button = page.getByRole("button", { name: "Source", exact: true });
  await expect(button).toHaveAttribute("aria-pressed", "false");
  await button.click();
  await expect(viewer.source).toContainText("absent.py: it is not beside the input");
  await viewer.save(kernel([]));
  await expect(button).toHaveCount(0);
  await expect(viewer.source).toHaveCount(0);
});
