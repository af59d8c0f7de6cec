import { expect } from "@playwright/test";
import { test } from "./fixtures";

const UPDATE = `func.func @f(%t: tensor<4xf32>, %v: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}`;

test("the panel of a lowered copy gives its reason, and leads to the ops", async ({
  view,
  page,
}) => {
  const viewer = await view(UPDATE, {
    pipeline:
      "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},finalize-memref-to-llvm",
  });
  const reasons = page.getByRole("list", { name: "Reasons for copies" });
  await viewer.choose("finalize-memref-to-llvm");
  await viewer.search.fill("llvm.intr.memcpy");
  await viewer.select("llvm.intr.memcpy");
  await expect(reasons).toContainText("line 2 overwrites %t, which line 3 still reads");

  await reasons.getByRole("button", { name: "line 2" }).click();
  await expect(page.getByRole("complementary").getByRole("heading").first()).toHaveText(
    "tensor.insert",
  );
  await expect(reasons).toContainText("memref.copy");

  await reasons.getByRole("button", { name: "line 3" }).click();
  await expect(viewer.history).toContainText("tensor.extract");
  await expect(reasons).toHaveCount(0);
});
