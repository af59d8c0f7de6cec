import { expect } from "@playwright/test";
import { test } from "./fixtures";

const STRAYS = `func.func @f(%m: memref<16xf32>, %i: index) -> f32 {
  %j = affine.apply affine_map<(d) -> (d * 2)>(%i)
  %x = memref.load %m[%j] : memref<16xf32>
  %y = math.tanh %x : f32
  return %y : f32
}
`;
const TO_LLVM =
  "convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts";

test("names the ops that are left, and adds a missing pass at its place", async ({
  view,
  page,
}) => {
  const viewer = await view(STRAYS, { pipeline: `cse,${TO_LLVM}` });
  const left = page.getByRole("region", { name: "What is left" });
  await expect(left).toContainText("2 ops and 2 casts are left");
  await expect(left.getByRole("listitem").first()).toContainText(
    /affine.apply line 2 · keeps 2 casts.*before step 2, convert-arith-to-llvm/,
  );
  await left.getByRole("button", { name: "math.tanh" }).click();
  await expect(viewer.selectedLines.last()).toContainText("math.tanh");

  // A step that is off has a place in the list, but none in the pipeline.
  await viewer.choose("cse");
  await viewer.press("x");
  await expect(left).toContainText("before step 1, convert-arith-to-llvm");
  await left.getByRole("button", { name: "Add lower-affine" }).click();
  await expect(viewer.steps).toContainText(["cse", "lower-affine", "convert-arith-to-llvm"]);
  await expect(left).toContainText("1 op is left");
  await viewer.press("Control+z");
  await expect(viewer.pipeline).toHaveValue(TO_LLVM);
});

test("finishes a lowering from no pipeline, as one edit", async ({ view, page }) => {
  const viewer = await view(STRAYS);
  await page.getByRole("button", { name: "Finish the lowering" }).click();
  await expect(viewer.pipeline).toHaveValue(/^lower-affine,.*reconcile-unrealized-casts$/);
  await expect(page.getByRole("region", { name: "What is left" })).toBeHidden();
  await viewer.press("Control+z");
  await expect(viewer.summary).toContainText("No pipeline");
});

test("says what a stuck search leaves, and adds its passes only if asked", async ({
  view,
  page,
}) => {
  const viewer = await view(STRAYS.replace("math.tanh %x : f32", '"my.op"(%x) : (f32) -> f32'));
  await page.getByRole("button", { name: "Finish the lowering" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/stuck.*Left: my.op/);
  await expect(viewer.pipeline).toHaveValue("");
  await dialog.getByRole("button", { name: "Add these passes anyway" }).click();
  await expect(page.getByRole("region", { name: "What is left" })).toContainText(
    /my.op line 4.*No pass that was tried removes it/,
  );
});

test("cancels a search, and can start it again", async ({ view, page }) => {
  const viewer = await view(STRAYS);
  const finish = page.getByRole("button", { name: "Finish the lowering" });
  await page.route("**/api/finish", () => undefined, { times: 1 });
  await finish.click();
  const cancelled = page.waitForResponse("**/api/cancelFinish");
  await page.getByRole("button", { name: "Cancel" }).click();
  await cancelled;
  await expect(viewer.pipeline).toHaveValue("");
  await finish.click();
  await expect(viewer.pipeline).toHaveValue(/convert-func-to-llvm/);
});

test("says that an anchor matches no op, for as long as that is so", async ({ view, page }) => {
  const viewer = await view(STRAYS, { pipeline: "gpu.module(cse)" });
  await viewer.choose("cse");
  const warning = page.getByText("'cse' ran on no op");
  await expect(warning).toContainText("asks for a gpu.module inside the top module");
  const withModule = `${STRAYS}gpu.module @m {\n}\n`;
  await viewer.save(withModule);
  await expect(warning).toBeHidden();
  // Only the function is run again, and it is no gpu.module.
  await viewer.save(withModule.replace("tanh", "exp"));
  await viewer.search.fill("math.exp");
  await expect(viewer.matches).toContainText("1");
  await expect(warning).toBeHidden();
});
