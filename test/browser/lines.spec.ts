// How one line of IR is shown: its width, its locations, its aliases and its names.

import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { kernel, logOf, LOOP } from "./inputs";

const WIDE_OPS = 40;

/** Each op has 30 attributes, in 500 columns. `changed` gives two of each op's another value. */
function wide(changed: boolean): string {
  const attribute = (op: number, index: number): string =>
    `setting${index} = ${changed && [op % 30, (op * 7) % 30].includes(index) ? "new" : "old"}`;
  return kernel(
    Array.from({ length: WIDE_OPS }, (_, op) => {
      const attributes = Array.from({ length: 30 }, (_, index) => attribute(op, index));
      return `%${op} = toy.op${op} %x {${attributes.join(", ")}} : i32`;
    }),
  );
}
const WIDE_LOG = logOf(wide(false), ["retune", wide(true)]);

/** For each changed line whose op's name and marks are all on screen, that name and those marks. */
function readChanges(page: Page): Promise<string[]> {
  return page.getByRole("region", { name: "Diff" }).evaluate((diff) => {
    const pane = diff.getBoundingClientRect();
    return [...diff.querySelectorAll("[data-kind=changed] .line")].flatMap((line) => {
      const parts = [...line.querySelectorAll(".token-op, mark")];
      const side = line.getBoundingClientRect();
      const isShown = (part: Element): boolean => {
        const { left, right, top, bottom, width } = part.getBoundingClientRect();
        const isInside = left >= side.left && right <= Math.min(side.right, pane.right);
        return width > 0 && isInside && top >= pane.top && bottom <= pane.bottom;
      };
      return parts.every(isShown) ? [parts.map((part) => part.textContent).join(" ")] : [];
    });
  });
}

const WIDE_CHANGES = Array.from({ length: WIDE_OPS }, (_, op) =>
  ["old", "new"].map((word) => `toy.op${op} ${word}${(op * 6) % 30 === 0 ? "" : ` ${word}`}`),
).flat();

for (const [width, scroll] of [
  [1280, (page: Page) => page.keyboard.press("PageDown")],
  [500, (page: Page) => page.mouse.wheel(0, 200)],
] as const) {
  test(`shows each changed line's op and marks together, at ${width} px`, async ({
    view,
    page,
  }) => {
    await page.setViewportSize({ width, height: 800 });
    const viewer = await view(WIDE_LOG);
    await viewer.lines("after", "changed").first().hover();
    const seen = new Set<string>();
    for (let isAtEnd = false; !isAtEnd;) {
      await expect(viewer.diff.locator("[data-kind=loading]")).toHaveCount(0);
      const shown = await readChanges(page);
      for (const change of shown) seen.add(change);
      isAtEnd = seen.has(WIDE_CHANGES.at(-1) ?? "");
      await scroll(page);
      await expect.poll(() => readChanges(page)).not.toEqual(shown);
    }
    expect([...seen]).toEqual(WIDE_CHANGES);
    expect(await viewer.diff.evaluate((diff) => diff.scrollWidth - diff.clientWidth)).toBe(0);
  });
}

test("shows the rest of a cut line on request, and copies it whole", async ({ view, page }) => {
  const viewer = await view(WIDE_LOG);
  const line = viewer.lines("after", "changed").first();
  await expect(line.locator(".cut")).toHaveCount(1);
  await line.selectText();
  expect(await page.evaluate(() => getSelection()?.toString())).toBe(wide(true).split("\n")[2]);

  await page.evaluate(() => getSelection()?.empty());
  await line.locator(".cut").click();
  await expect(line.locator(".cut")).toHaveCount(0);
  await expect(viewer.diff.locator(".cut")).not.toHaveCount(0);
  await viewer.press("l");
  await expect(viewer.diff.locator(".cut")).toHaveCount(0);
  await viewer.press("End");
  await expect(viewer.lines("after").filter({ hasText: "return" })).toBeInViewport();
});

test("hides locations, unless they are all that has changed", async ({ view, page }) => {
  const module = (name: string, first: number, second: number): string =>
    `${kernel([`%0 = toy.a %x {mode = ${name}} : i32 loc(#loc1)`, "%1 = toy.b %0 : i32 loc(#loc2)"])}
#loc1 = loc("k.py":${first}:1)
#loc2 = loc("k.py":${second}:1)`;
  const viewer = await view(logOf(module("slow", 3, 4), ["tune", module("fast", 5, 9)]));
  await expect(viewer.lines("after", "changed")).toHaveText([
    "    %0 = toy.a %x {mode = fast} : i32",
    /%1 = toy.b %0 : i32 loc\(#loc\d\)$/,
  ]);
  await expect(viewer.diff).not.toContainText("k.py");
  await viewer.search.fill("k.py");
  await expect(viewer.matches).toHaveText("No match");

  await page.getByRole("button", { name: "As printed" }).click();
  await expect(viewer.diff).toContainText(' = loc("k.py":5:1)');
  await expect(viewer.lines("after", "changed").first()).toContainText("i32 loc(#loc");
});

test("an alias that changes under one name shows that where it is used", async ({ view }) => {
  const text = `func.func @f(%i: index) -> index {
  %c5 = arith.constant 5 : index
  %j = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%i, %c5]
  return %j : index
}`;
  const viewer = await view(text, { pipeline: "canonicalize" });
  const use = viewer.lines("after", "changed").filter({ hasText: "affine.apply" });
  await expect(use).toContainText("#map = affine_map<()[s0] -> (s0 + 5)>");
  await expect(use.locator("mark.token-hint").first()).toBeVisible();
});

test("a hover on an alias gives its value and its users", async ({ view, page }) => {
  const module = `#tile = #toy.tile<8>\n#slice = #toy.slice<#tile>\n${kernel([
    "%0 = toy.load %x : tensor<8xf32, #tile>",
    "%1 = toy.load %x : tensor<4xf32, #tile>",
    "%2 = toy.sum %0 : tensor<f32, #slice>",
  ])}`;
  const viewer = await view(logOf(module, ["idle", module]));
  await viewer.diff.getByText("#slice").last().hover();
  await expect(page.getByRole("tooltip").locator("code")).toHaveText([
    "#slice = #toy.slice<#tile>",
    "#tile = #toy.tile<8>",
  ]);
  await viewer.diff.getByText("#tile").first().hover();
  await expect(page.getByRole("tooltip")).toContainText("Used by toy.load ×2, #slice");
  await expect(viewer.diff.locator(".highlighted")).toHaveCount(4);
});

test("keeps the user's names for as long as their values last", async ({ view }) => {
  const viewer = await view(LOOP, { pipeline: "cse,convert-scf-to-cf,convert-arith-to-llvm" });
  await expect(viewer.lines("before", "removed")).toContainText("%again = arith.muli %x, %x");
  await expect(viewer.lines("after", "changed")).toContainText(
    "%sum = arith.addi %square, %square",
  );
  await expect(viewer.diff).toContainText("%j = arith.addi %i, %c8");

  await viewer.choose("convert-arith-to-llvm");
  await expect(viewer.diff).toContainText(/%square = arith.muli %x, %x.*%\d+ = llvm.mul %x, %x/);
  await viewer.search.fill("%m[");
  await expect(viewer.matches).toHaveText("1 of 1");
  await expect(viewer.history).toContainText("memref.store %sum, %m[%j]");
  await viewer.search.blur();
  await viewer.press("r");
  await expect(viewer.diff).toContainText("llvm.mul %arg1, %arg1");
});

test("a hover gives a value's type and bounds at that step, and lights its uses", async ({
  view,
  page,
}) => {
  const viewer = await view(LOOP, { pipeline: "scf-for-loop-range-folding,cse" });
  await viewer.choose("Input");
  const variable = viewer
    .lines("after")
    .filter({ hasText: "scf.for" })
    .locator(".token-value")
    .first();
  await variable.hover();
  await expect(page.getByRole("tooltip")).toContainText(/: index.*\[0, 7\]/);
  await expect(viewer.diff.locator(".highlighted")).toHaveCount(2);

  await viewer.choose("cse");
  await expect(viewer.lines("before", "removed")).not.toHaveCount(0);
  await variable.hover();
  await expect(page.getByRole("tooltip")).toContainText("[8, 15]");
});

test("a hover tells of one result of an op, in the user's names", async ({ view, page }) => {
  const viewer = await view(`func.func @f(%n: index, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %often, %once = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %x) -> (i32, i32) {
    scf.yield %b, %a : i32, i32
  }
  %twice = arith.addi %often, %often : i32
  return %twice, %once : i32, i32
}`);
  const card = page.getByRole("tooltip");
  await viewer.diff.getByText("%once").first().hover();
  await expect(card).toHaveText(/^%once : i32.*1 use · printed as %0#1$/);
  await expect(viewer.diff.locator(".highlighted")).toHaveText(["%once", "%once"]);
  await viewer.diff.getByText("%often").last().hover();
  await expect(card).toContainText("2 uses");
  await viewer.diff.getByText("%i", { exact: true }).hover();
  await expect(card).toContainText("%i < %n");
});

test("a key shows the card of each name of the selected op", async ({ view, page }) => {
  const viewer = await view(LOOP);
  await viewer.select("%j = ");
  await expect(viewer.selectedLines).toHaveCount(1);
  await viewer.press("v");
  await expect(page.getByRole("tooltip")).toContainText(/%j : index.*\[8, 15\]/);
  await viewer.press("v");
  await expect(page.getByRole("tooltip")).toContainText("%i : index");
  await viewer.press("Escape");
  await expect(page.getByRole("tooltip")).toHaveCount(0);
});
