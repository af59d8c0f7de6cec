import { expect } from "@playwright/test";
import { example, test } from "./fixtures";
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
  await offers.filter({ hasText: /convert-scf-to-cf.*−1 scf/ }).click();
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

test("an offer's counts are those of its step", async ({ view, page }) => {
  const viewer = await view(LOOP, { pipeline: "cse" });
  await viewer.finished(1);
  const chart = page.getByRole("figure", { name: "Dialects" });
  await expect(chart).toContainText("scf 1");
  await viewer.press("a");
  const offer = page.getByRole("option", { name: /^convert-scf-to-cf/ });
  await expect(offer).toContainText("−1 scf+2 arith+3 cf");
  await offer.click();
  await expect(chart).toContainText("cf 3");
  await expect(chart).not.toContainText("scf");
});

test("an offer that works comes before the bare pass", async ({ view, page }) => {
  const viewer = await view(await example("gpu-kernel.mlir"), { pipeline: "lower-affine" });
  await viewer.finished(1);
  await viewer.press("a");
  await expect(page.getByText("of the usual passes would change")).toBeVisible();
  await page.keyboard.type("convert-gpu-to-rocdl");
  await viewer.press("Enter");
  await expect(viewer.pipeline).toHaveValue("lower-affine,gpu.module(convert-gpu-to-rocdl)");
});

const CSE = "// RUN: mlir-opt %s --cse\n";
const SCCP = "// RUN: mlir-opt %s --sccp\n";
const INLINE = "// RUN: mlir-opt %s --inline\n";

test("the chosen RUN line is shown, and is found again after edits", async ({ view, page }) => {
  const viewer = await view(CSE + SCCP + TWICE);
  const list = page.getByRole("combobox", { name: "RUN lines" });
  const shown = list.locator("option:checked");
  await expect(shown).toHaveText("Line 1: --cse");
  await list.selectOption("1");
  await expect(shown).toHaveText("Line 2: --sccp");

  await viewer.save(INLINE + CSE + SCCP + TWICE);
  await expect(shown).toHaveText("Line 3: --sccp");
  const edited = SCCP.replace("--sccp", "--sccp --symbol-dce");
  await viewer.save(INLINE + CSE + edited + TWICE);
  await expect(shown).toHaveText("Line 3: --sccp --symbol-dce");
  await viewer.save(INLINE + CSE + TWICE);
  await expect(page.getByText("the RUN line that you chose is no longer")).toBeVisible();
  await viewer.save(INLINE + edited + CSE + TWICE);
  await expect(shown).toHaveText("Line 2: --sccp --symbol-dce");

  await viewer.run("canonicalize");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(shown).toHaveText("Line 2: --sccp --symbol-dce");
});

test("a step that is switched off and on again still follows the file", async ({ view, page }) => {
  const viewer = await view(CSE + TWICE);
  await viewer.finished(1);
  await viewer.press("x");
  await expect(viewer.chosenStep).toContainText("switched off");
  await viewer.press("x");
  await expect(page.getByText("from the RUN line")).toBeVisible();
  await viewer.save(SCCP + TWICE);
  await expect(viewer.steps).toContainText(["Input", "sccp"]);
});

test("Reset and Enter can be undone, and so can what came before", async ({ view, page }) => {
  const viewer = await view(CSE + TWICE, { pipeline: "cse,sccp" });
  const undo = page.getByRole("button", { name: "Undo" });
  await viewer.finished(2);
  await expect(undo).toHaveCount(0);
  await viewer.press("x");
  await viewer.finished(1);
  await viewer.run("inline,no-such-pass");
  await expect(viewer.summary).toContainText("stale");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(viewer.pipeline).toHaveValue("--cse");

  await undo.click();
  await expect(viewer.pipeline).toHaveValue("inline,no-such-pass");
  await viewer.press("Control+z");
  await expect(viewer.pipeline).toHaveValue("sccp");
  await expect(viewer.step("cse")).toContainText("switched off");
  await viewer.press("Control+z");
  await expect(viewer.pipeline).toHaveValue("cse,sccp");
  await expect(undo).toHaveCount(0);
});

test("steps of one name keep their identity through edits", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse,sccp,cse,convert-arith-to-llvm,cse" });
  await viewer.finished(5);
  const grip = { position: { x: 50, y: 10 } };
  await viewer.steps.nth(3).click(grip);
  await viewer.select("arith.muli");
  await viewer.steps.nth(5).click({ ...grip, modifiers: ["Shift"] });
  async function expectAt(base: number, chosen: number): Promise<void> {
    await expect(page.getByText(`Against step ${base}, cse`)).toBeVisible();
    await expect(viewer.chosenStep).toContainText(`${chosen}cse`);
    await expect(viewer.history).toContainText("%product = arith.muli");
    await expect(page.getByRole("complementary")).toContainText("arith.muliis in the input");
  }
  await expectAt(3, 5);

  await viewer.steps.nth(1).hover();
  await viewer.steps.nth(1).getByRole("button", { name: "Remove" }).click();
  await expectAt(2, 4);
  await viewer.press("Control+z");
  await expectAt(3, 5);
  await viewer.steps.nth(1).dragTo(viewer.steps.nth(5), { sourcePosition: grip.position });
  await expectAt(2, 4);
  await viewer.run("cse,sccp,cse,convert-arith-to-llvm,cse,cse");
  await expectAt(3, 5);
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
