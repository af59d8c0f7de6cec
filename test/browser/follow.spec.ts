import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, LOOP, TWICE } from "./inputs";

const TO_LLVM = "cse,convert-scf-to-cf,finalize-memref-to-llvm";

const ATOMIC = `!buffer = memref<4xi32, #spirv.storage_class<CrossWorkgroup>>
module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Kernel, Addresses], []>, #spirv.resource_limits<>>
} {
  func.func @f(%m: !buffer, %i: index, %x: i32) -> i32 {
    %old = memref.atomic_rmw addi %x, %m[%i] : (i32, !buffer) -> i32
    return %old : i32
  }
}`;

test("a click gives an op's source, and the pass and pattern that made it", async ({
  view,
  page,
}) => {
  const viewer = await view(LOOP, { pipeline: TO_LLVM });
  await viewer.choose("finalize-memref-to-llvm");
  await viewer.select("llvm.store");
  await expect(page.getByRole("complementary")).toContainText(
    "was made in step 3, finalize-memref-to-llvm, by StoreOpLowering",
  );
  await expect(viewer.history.getByRole("listitem").first()).toContainText(
    /input.mlir:10.*memref.store %sum, %m\[%j\]/,
  );
  await expect(viewer.patterns).toContainText(/applied\s*StoreOpLowering/);
});

test("tells what an op becomes, and leads there", async ({ view }) => {
  const viewer = await view(LOOP, { pipeline: TO_LLVM });
  await viewer.finished(3);
  await viewer.choose("Input");
  await viewer.select("memref.store");
  await expect(viewer.history).toContainText("In the end it is");
  await viewer.history.getByRole("button", { name: "llvm.store" }).first().click();
  await expect(viewer.chosenStep).toContainText("finalize-memref-to-llvm");
  await expect(viewer.selectedLines).toContainText(["memref.store", "llvm.store"]);
});

test("says why a conversion left an op behind", async ({ view }) => {
  const viewer = await view(ATOMIC, { pipeline: "convert-memref-to-spirv,cse" });
  await viewer.choose("cse");
  await viewer.select("memref.atomic_rmw");
  await expect(viewer.patterns).toContainText("no pattern on this 'memref.atomic_rmw'");
  await viewer.press("w");
  await expect(viewer.patterns).toContainText(
    /convert-memref-to-spirv.*AtomicRMWOpPattern.*unsupported memref memory space/,
  );
});

test("the selected op holds its place on screen from step to step", async ({ view, page }) => {
  const viewer = await view(chain(900, [1, 2, 3]), { pipeline: "cse,convert-arith-to-llvm" });
  await viewer.finished(2);
  await viewer.choose("Input");
  await viewer.search.fill("link = 600 ");
  await viewer.select("link = 600 ");
  const line = viewer.selectedLines.last();
  const place = await line.boundingBox();

  await viewer.press("ArrowDown");
  await expect(page.getByText(/Change . of 3/)).toBeVisible();
  await expect(line).toContainText("link = 600 ");
  expect((await line.boundingBox())?.y).toBe(place?.y);
  await viewer.press("ArrowDown");
  await expect(line).toContainText(/llvm.add.*link = 600 /);
  expect((await line.boundingBox())?.y).toBe(place?.y);
});

test("keys move the selection, and drop it", async ({ view }) => {
  const viewer = await view(TWICE);
  await viewer.select("arith.muli");
  await viewer.press("]");
  await expect(viewer.selectedLines).toContainText(["return"]);
  await viewer.press("Escape");
  await expect(viewer.history).toHaveCount(0);
  await expect(viewer.selectedLines).toHaveCount(0);
});

test("reload and Back restore the step and the selection", async ({ view, page }) => {
  const viewer = await view(chain(900, [1]), { pipeline: "cse,convert-arith-to-llvm" });
  await viewer.choose("convert-arith-to-llvm");
  await viewer.search.fill("link = 700 ");
  await expect(viewer.history).toContainText("link = 700");
  await viewer.choose("Input");

  await page.reload();
  await expect(viewer.chosenStep).toContainText("Input");
  await expect(viewer.selectedLines).toContainText([/arith.addi.*link = 700 /]);
  await page.goBack();
  await expect(viewer.chosenStep).toContainText("convert-arith-to-llvm");
  await expect(viewer.selectedLines.last()).toBeInViewport();
  await page.goBack();
  await expect(viewer.history).toHaveCount(0);
});

test("the selection stays on its op through edits, or says that it is gone", async ({
  view,
  page,
}) => {
  const viewer = await view(TWICE);
  await viewer.select("%b = arith.addi");
  await expect(viewer.history).toContainText("%b = arith.addi");
  await expect(page).toHaveURL(/arith\.addi/);
  await viewer.save(
    TWICE.replace("@twice", "@copy") +
      TWICE.replace("%a =", "%new = arith.addi %x, %x : i32\n  %a ="),
  );
  await expect(viewer.history).toContainText(/input.mlir:10.*%b = arith.addi/);
  await expect(viewer.selectedLines).toContainText(["%b = arith.addi"]);

  await viewer.save(chain(9));
  await expect(page.getByText("it is gone since the last edit")).toBeVisible();
  await expect(viewer.selectedLines).toHaveCount(0);
});

test("the selection outlasts switching its step off", async ({ view, page }) => {
  const viewer = await view(LOOP, { pipeline: "cse,convert-arith-to-llvm" });
  await viewer.finished(2);
  await viewer.select("memref.store");
  await expect(page).toHaveURL(/memref\.store/);
  await viewer.press("x");
  await viewer.finished(1);
  await viewer.press("ArrowDown");
  await expect(viewer.history).toContainText("input.mlir:10");
  await expect(viewer.selectedLines.first()).toContainText("memref.store");
});

/** `lower-affine` makes some twenty ops of the store, and the last of them is a `memref.store`. */
const LONG_INDEX = `func.func @f(%m: memref<64xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[(%i floordiv 3) mod 5 + %i ceildiv 2] : memref<64xi32>
  }
  return
}`;

test("the patterns are of all that an op has become", async ({ view }) => {
  const viewer = await view(LONG_INDEX, { pipeline: "lower-affine,finalize-memref-to-llvm" });
  await viewer.finished(2);
  await viewer.choose("Input");
  await viewer.select("affine.store");
  await expect(viewer.history).toContainText(/In the end it is \d\d ops.*and \d+ more ops/);
  await viewer.press("w");
  await expect(viewer.patterns).toContainText(/finalize-memref-to-llvm.*applied\s*StoreOpLowering/);
  await expect(viewer.patterns).not.toContainText("No pattern was tried");
  await viewer.choose("finalize-memref-to-llvm");
  await viewer.press("w");
  await expect(viewer.patterns.getByRole("listitem").first()).toContainText("StoreOpLowering");
  await expect(viewer.patterns).toContainText(/arith.constant.*and \d+ alike/);
});

test("the tries on an op come before those on its ancestors", async ({ view }) => {
  const viewer = await view(LONG_INDEX, { pipeline: "canonicalize,lower-affine,canonicalize" });
  await viewer.finished(3);
  await viewer.choose("lower-affine");
  await viewer.select("memref.store");
  await viewer.press("w");
  await expect(viewer.patterns).toContainText("Before it was made: 2 steps");
  await expect(viewer.patterns.getByText("AffineStoreLowering")).toBeVisible();

  await viewer.select("arith.select");
  await expect(viewer.patterns.getByRole("listitem").first()).toHaveText("3 canonicalize");
  await expect(viewer.patterns.getByText("AffineStoreLowering")).toBeHidden();
});

test("a bufferized op is not called folded or unused", async ({ view }) => {
  const extract = `func.func @f(%t: tensor<4xf32>, %i: index) -> f32 {
    %x = tensor.extract %t[%i] : tensor<4xf32>
    return %x : f32
  }`;
  const viewer = await view(extract, { pipeline: "one-shot-bufferize" });
  await viewer.select("memref.load");
  await expect(viewer.patterns).toContainText(/rewrote this 'tensor.extract' to .*'memref.load'/);
  await expect(viewer.patterns).not.toContainText(/folded|unused/);
});

test("a narrow panel shows the source and the pattern, and keys scroll it", async ({
  view,
  page,
}) => {
  await page.setViewportSize({ width: 500, height: 700 });
  const viewer = await view(LOOP, { pipeline: `${TO_LLVM},convert-arith-to-llvm,canonicalize` });
  await viewer.choose("finalize-memref-to-llvm");
  await viewer.search.fill("llvm.store");
  await viewer.select("llvm.store");
  await expect(page.getByText("by StoreOpLowering").first()).toBeInViewport({ ratio: 1 });
  await expect(viewer.patterns.getByText("StoreOpLowering")).toBeInViewport();

  await viewer.press("d");
  await viewer.press("End");
  await expect(viewer.history.getByRole("button").last()).toBeInViewport({ ratio: 0.5 });
  await expect(viewer.history.getByText("memref.store %sum")).toBeInViewport({ ratio: 1 });
  await viewer.press("Home");
  await expect(viewer.history.getByRole("button").last()).not.toBeInViewport({ ratio: 0.5 });
  await viewer.press("d");
  await expect(viewer.patterns).toBeFocused();
  await viewer.press("d");
  await viewer.press("ArrowDown");
  await expect(viewer.chosenStep).toContainText("convert-arith-to-llvm");
});
