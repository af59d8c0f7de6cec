// A long list of steps.

import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { kernel, logOf, LOOP, TWICE } from "./inputs";

/** Every hundredth of its 562 steps adds an op. */
function longLog(): string {
  const module = (ops: number): string =>
    kernel(Array.from({ length: ops }, (_, index) => `toy.op${index} %x`));
  const steps = Array.from({ length: 562 }, (_, index): [string, string] => [
    (index + 1) % 100 === 0 ? "grow" : `idle-${index + 1}`,
    module(Math.floor((index + 1) / 100)),
  ]);
  return logOf(module(0), ...steps);
}

test("hides unchanged steps, and filters by name", async ({ view, page }) => {
  const viewer = await view(longLog());
  await expect(viewer.steps).toHaveCount(563);
  await page.getByRole("button", { name: "Changed" }).click();
  await expect(viewer.steps.locator(".step-number")).toHaveText([
    "",
    "100",
    "200",
    "300",
    "400",
    "500",
  ]);

  await viewer.press("C");
  await viewer.press("F");
  await page.keyboard.type("IDLE-56");
  // The chosen step stays.
  await expect(viewer.steps.locator(".step-number")).toHaveText(["56", "100", "560", "561", "562"]);
  await viewer.press("Enter");
  await viewer.press("Shift+ArrowDown");
  await expect(viewer.chosenStep).toContainText("idle-561");
});

test("the chart of hundreds of steps is filled", async ({ view, page }) => {
  const viewer = await view(longLog());
  await expect(viewer.steps).toHaveCount(563);
  await expect(page.getByRole("figure")).toContainText("toy 1");
  const share = await page.locator(".dialect-columns").evaluate((chart) => {
    const widths = [...chart.children].map((column) => column.getBoundingClientRect().width);
    return widths.reduce((sum, width) => sum + width) / chart.clientWidth;
  });
  expect(share).toBeGreaterThan(0.75);
  expect(share).toBeLessThan(1.01);
});

test("inner steps fold under their parent", async ({ view, page }) => {
  const viewer = await view(TWICE, {
    pipeline: "composite-fixed-point-pass{pipeline=cse},symbol-dce",
  });
  await viewer.finished(2);
  await expect(viewer.steps).toHaveCount(3);
  await viewer.press("ArrowRight");
  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("1.1cse");

  await page.reload();
  await expect(viewer.chosenStep).toContainText("1.1cse");
  await page.getByRole("button", { name: /inner step/, expanded: true }).click();
  await expect(viewer.steps).toHaveCount(3);
  await expect(viewer.chosenStep).toContainText("composite-fixed-point-pass");
});

test("a double click removes one step", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse,symbol-dce,sccp,canonicalize" });
  await viewer.finished(4);
  await viewer.step("cse").hover();
  await page.getByRole("button", { name: "Remove" }).dblclick();
  // Edits are made in order, so this one comes after any second removal.
  await viewer.step("canonicalize").hover();
  await page.getByRole("button", { name: "Switch off" }).click();
  await expect(viewer.step("canonicalize")).toContainText("switched off");
  await expect(viewer.steps.locator(".step-name")).toHaveText([
    "Input",
    "symbol-dce",
    "sccp",
    "canonicalize",
  ]);
});

test("starts with the choices of its flags", async ({ view, page }) => {
  const other = TWICE.replace("twice", "other");
  const viewer = await view(`${LOOP}// -----\n${TWICE}${other}`, {
    pipeline: "--split-input-file --symbol-dce --cse",
    flags: ["--chunk=2", "--changed", "--function=@other", "--find=%a, %b"],
  });
  await expect(viewer.steps.locator(".step-name")).toHaveText(["Input", "cse"]);
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("other");
  await expect(page.getByRole("combobox", { name: "Chunk" })).toHaveValue("2");
  await expect(viewer.step("cse")).toContainText("all gone");
  await expect(viewer.matches).toHaveText("1 found");
});
