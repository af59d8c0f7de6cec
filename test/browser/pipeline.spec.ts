import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { LOOP, TWICE } from "./inputs";

test("completes passes and options, with their descriptions", async ({ view, page }) => {
  const viewer = await view(TWICE);
  const completions = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await viewer.pipeline.pressSequentially("cse,canoni");
  await expect(completions.first()).toContainText("canonicalize");
  await expect(page.getByRole("note")).toContainText("Canonicalize operations");
  await viewer.press("Enter");
  await viewer.pipeline.pressSequentially("{max-it");
  await expect(page.getByRole("note")).toContainText("iterations");
  await viewer.press("Tab");
  await viewer.pipeline.pressSequentially("=3}");
  await expect(viewer.pipeline).toHaveValue("cse,canonicalize{max-iterations=3}");
  await viewer.press("Enter");
  await viewer.finished(2);
});

test("completes a value that has capitals", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await viewer.pipeline.pressSequentially("convert-gpu-to-rocdl{runtime=Op");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("OpenCL");
});

test("marks an error in place before the pipeline is run", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await viewer.finished(1);
  await viewer.pipeline.fill("cse,canonicalize{größe=1}");
  await expect(page.getByRole("banner").locator("mark")).toHaveText("canonicalize{größe=1}");
  await expect(viewer.alert).toContainText("größe");
  await expect(viewer.summary).not.toContainText("stale");
});

test("lists every step of a tool that takes its passes in another order", async ({ view }) => {
  const pipeline = "func.func(cse),gpu.module(canonicalize),symbol-dce";
  const viewer = await view(`gpu.module @m {}\n${TWICE}`, { pipeline, opt: "mlir-opt-16" });
  await expect(viewer.steps).toContainText(["Input", "canonicalize", "cse", "symbol-dce"]);
});

test("switches steps off, moves them and removes them", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "--cse --convert-arith-to-llvm --symbol-dce" });
  await viewer.finished(3);
  await viewer.press("x");
  await expect(viewer.chosenStep).toContainText(/cse.*switched off/);
  await expect(viewer.pipeline).toHaveValue("convert-arith-to-llvm,symbol-dce");
  await viewer.press("Alt+ArrowDown");
  await expect(viewer.steps).toContainText(["Input", "convert-arith", "cse", "symbol-dce"]);
  await viewer.press("x");
  await expect(viewer.pipeline).toHaveValue("convert-arith-to-llvm,cse,symbol-dce");
  await expect(viewer.lines("before", "removed")).toContainText(["llvm.add"]);

  const grip = { x: 50, y: 10 };
  await viewer.step("symbol-dce").dragTo(viewer.step("Input"), { sourcePosition: grip });
  await expect(viewer.pipeline).toHaveValue("symbol-dce,convert-arith-to-llvm,cse");
  await viewer.step("cse").hover();
  await viewer.step("cse").getByRole("button", { name: "Remove" }).click();
  await expect(viewer.pipeline).toHaveValue("symbol-dce,convert-arith-to-llvm");
});

test("builds a pipeline from the passes that would change the IR", async ({ view, page }) => {
  const viewer = await view(LOOP);
  const offers = page.getByRole("listbox", { name: "Passes" }).getByRole("option");
  async function openOffers(): Promise<void> {
    await page.getByRole("button", { name: "Add pass" }).click();
    await expect(page.getByText("of the usual passes would change")).toBeVisible();
  }
  await openOffers();
  await expect(offers.filter({ hasText: "convert-cf-to-llvm" })).toHaveCount(0);
  await offers.filter({ hasText: /convert-scf-to-cf.*−2 scf/ }).click();
  await expect(viewer.chosenStep).toContainText("convert-scf-to-cf");

  await openOffers();
  await expect(offers.filter({ hasText: "convert-scf-to-cf" })).toHaveCount(0);
  await offers.filter({ hasText: "convert-cf-to-llvm" }).click();
  await viewer.finished(2);

  await openOffers();
  await page.keyboard.type("strip debug");
  await viewer.press("Enter");
  await expect(viewer.pipeline).toHaveValue("convert-scf-to-cf,convert-cf-to-llvm,strip-debuginfo");
});

test("offers each RUN line, and copies the pipeline as a command", async ({
  view,
  page,
  context,
}) => {
  const runLines =
    "// RUN: mlir-opt %s --cse\n// RUN: mlir-opt %s --affine-loop-tile=tile-size=4\n";
  const viewer = await view(runLines + TWICE, { fileName: "my file.mlir" });
  await page.getByRole("combobox", { name: "RUN lines" }).selectOption("1");
  await expect(viewer.step("affine-loop-tile")).toBeVisible();

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await viewer.press("y");
  await expect(page.getByText("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^mlir-opt '.*my file.mlir' --pass-pipeline='builtin.module\(func.func\(affine-loop-tile\{tile-size=4\}\)\)'$/,
  );
});

test("takes quick keys in turn, undoes them, and keeps a step off when the text is edited", async ({
  view,
}) => {
  const viewer = await view(TWICE, { pipeline: "cse,sccp,symbol-dce,inline" });
  await viewer.finished(4);
  for (const key of ["Alt+ArrowDown", "Alt+ArrowDown", "x", "x", "Delete"]) await viewer.press(key);
  await expect(viewer.pipeline).toHaveValue("sccp,symbol-dce,inline");
  await viewer.press("Control+z");
  await expect(viewer.pipeline).toHaveValue("sccp,symbol-dce,cse,inline");
  await viewer.press("Control+z");
  await expect(viewer.step("cse")).toContainText("switched off");
  await viewer.run("sccp,symbol-dce,inline,canonicalize");
  await viewer.finished(4);
  await expect(viewer.steps.nth(3)).toContainText(/cse.*switched off/);
});

test("a pass goes after the whole of a registered pipeline", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "buffer-deallocation-pipeline,sccp" });
  await expect(viewer.summary).toContainText("steps in");
  await viewer.steps.nth(1).click();
  await expect(viewer.chosenStep).toContainText("in buffer-deallocation-pipeline");
  await viewer.press("a");
  await expect(page.getByRole("dialog")).toContainText("after step 8");
});

test("steps cannot be edited while the file is broken", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await viewer.finished(1);
  await viewer.save(`${TWICE}garbage`);
  await expect(viewer.summary).toContainText("stale");
  await viewer.press("x");
  await expect(page.getByText("until the file is fixed")).toBeVisible();
  await expect(viewer.pipeline).toHaveValue("cse");
});
