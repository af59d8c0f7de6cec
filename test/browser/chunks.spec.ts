import { expect } from "@playwright/test";
import { test } from "./fixtures";

function chunk(name: string, operand = "%x"): string {
  return `func.func @${name}(%x: i32) -> i32 {
  %unused = arith.subi %x, %x : i32
  %sum = arith.addi %x, ${operand} : i32
  return %sum : i32
}
`;
}

const RUN = "// RUN: mlir-opt %s --split-input-file --symbol-dce --cse\n";
const CHUNKS = [chunk("first"), chunk("broken", "%lost"), chunk("last")].join("// -----\n");

test("one chunk is shown, or all with those that have failed", async ({ view, page }) => {
  const viewer = await view(RUN + CHUNKS);
  const chooser = page.getByRole("combobox", { name: "Chunk" });
  await expect(chooser.getByRole("option")).toContainText(["All 3", "@first", "@broken", "@last"]);
  await expect(viewer.step("Input")).toContainText("1 chunk failed");
  await viewer.choose("Input");
  await page.getByRole("button", { name: "chunk 2" }).click();
  await expect(viewer.alert).toContainText("Chunk 2 of input.mlir cannot be traced");
  await expect(viewer.alert).toContainText("undeclared SSA value");

  await chooser.selectOption("3");
  await viewer.choose("cse");
  await expect(viewer.diff).toContainText("@last");
  await expect(viewer.diff).not.toContainText("@first");
  await viewer.select("arith.addi");

  await test.step("the choice outlasts an edit and a reload", async () => {
    await viewer.save(RUN + CHUNKS.replace("@last", "@final"));
    await expect(viewer.diff).toContainText("@final");
    await page.reload();
    await expect(chooser).toHaveValue("3");
  });

  await test.step("another chunk keeps the step, and not the op", async () => {
    await chooser.selectOption("2");
    await viewer.select("%lost");
    await chooser.selectOption("1");
    await expect(viewer.diff).toContainText("@first");
    await expect(viewer.chosenStep).toContainText("cse");
    await expect(page.getByRole("complementary", { name: "Selected op" })).toHaveCount(0);
  });
});

test("a RUN line that is refused says why", async ({ view, page }) => {
  const viewer = await view(`// RUN: mlir-opt %s %passes\n${RUN}${chunk("only")}`);
  await viewer.finished(2);
  await expect(page.getByText(/^Note: line 1 cannot be traced: .*%passes/)).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Chunk" })).toHaveCount(0);
  await page.getByRole("combobox", { name: "RUN lines" }).selectOption("0");
  await expect(viewer.alert).toContainText("this command cannot be traced");
});
