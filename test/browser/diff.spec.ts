import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, LOOP, TWICE } from "./inputs";

test("folds unchanged lines, and shows them on request", async ({ view, page }) => {
  const viewer = await view(chain(200, [1]), { pipeline: "cse" });
  await expect(viewer.diff).toContainText("200 unchanged lines");
  await expect(viewer.diff).not.toContainText("link = 4 ");

  await page.getByRole("button", { name: "first 20" }).click();
  await expect(viewer.diff).toContainText("link = 23 ");
  await page.getByRole("button", { name: "180 unchanged lines" }).click();
  await expect(viewer.diff).toContainText("link = 24 ");
  await expect(viewer.diff).not.toContainText("unchanged lines");
});

test("goes to the next and the previous change", async ({ view, page }) => {
  const viewer = await view(chain(900, [1, 400, 800]), { pipeline: "cse" });
  const topChange = viewer.lines("before", "removed").first();
  await expect(page.getByText("Change 1 of 3")).toBeVisible();

  await viewer.press("n");
  await expect(topChange).toContainText("dead = 400");
  await page.getByRole("button", { name: "Next change" }).click();
  await expect(topChange).toContainText("dead = 800");
  await expect(page.getByRole("button", { name: "Next change" })).toBeDisabled();

  await viewer.press("p");
  await expect(page.getByText("Change 2 of 3")).toBeVisible();
  await expect(topChange).toContainText("dead = 400");
});

test("holds only the rows on screen of a long listing", async ({ view, page }) => {
  const viewer = await view(chain(50_000));
  await expect(page.getByText("50,005 lines")).toBeVisible();
  await viewer.press("End");
  await expect(viewer.diff.getByText("return")).toBeInViewport();
  expect(await viewer.lines("after").count()).toBeLessThan(60);
});

test("keeps the scroll position through an edit and a visit to another step", async ({
  view,
  page,
}) => {
  const text = chain(900, [1, 400]);
  const viewer = await view(text, { pipeline: "cse" });
  const topLine = viewer.lines("after").first();
  await page.getByRole("button", { name: "first 20" }).last().click();
  await viewer.press("n");
  await expect(topLine).toContainText("link = 397 ");

  await viewer.save(text.replace("link = 410", "edited"));
  await expect(viewer.diff).toContainText("edited");
  await expect(topLine).toContainText("link = 397 ");

  await viewer.choose("Input");
  await expect(page.getByText("907 lines")).toBeVisible();
  // The line above it takes the place of a fold.
  await expect(topLine).toContainText("link = 396 ");
  await viewer.choose("cse");
  await expect(page.getByText("Change 2 of 2")).toBeVisible();
  await expect(topLine).toContainText("link = 397 ");
});

test("in a narrow panel, puts one side above the other", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.lines("before", "same").first()).toBeVisible();

  await page.setViewportSize({ width: 380, height: 700 });
  await expect(viewer.lines("before", "same")).toHaveCount(0);
  await expect(viewer.lines("before", "removed")).toBeInViewport();
  await expect(page.getByRole("tab", { name: "Graph" })).toBeInViewport({ ratio: 1 });
});

test("the user chooses the layout, and may unfold everything", async ({ view }) => {
  const viewer = await view(chain(200, [1]), { pipeline: "cse" });
  await expect(viewer.lines("before", "same").first()).toBeVisible();
  await viewer.press("u");
  await expect(viewer.lines("before", "same")).toHaveCount(0);
  await viewer.press("z");
  await expect(viewer.diff).toContainText("link = 20 ");
});

test("marks the operand that changed, and shows a hoisted op as moved", async ({ view }) => {
  const viewer = await view(LOOP, { pipeline: "cse,loop-invariant-code-motion" });
  await expect(viewer.lines("after", "changed").locator("mark")).toHaveCount(1);
  await viewer.choose("loop-invariant-code-motion");
  await expect(viewer.lines("after", "moved")).toContainText(["arith.muli"]);
});

test("puts a lowered op beside what it became", async ({ view }) => {
  const viewer = await view(TWICE, { pipeline: "convert-arith-to-llvm" });
  await expect(viewer.diff.locator("[data-kind=replaced]")).toContainText([
    /arith.addi.*llvm.add/,
    /arith.addi.*llvm.add/,
    /arith.muli.*llvm.mul/,
  ]);
});

test("elides a huge constant until it is asked for", async ({ view, page }) => {
  const bytes = `${"01".repeat(99_999)}EF`;
  const viewer = await view(
    `func.func @f() { %w = arith.constant dense<"0x${bytes}"> : tensor<100000xi8> return }`,
  );
  await viewer.diff.getByText(/… [\d,]+ bytes …/).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Bytes 1 to 100,000 of");
  await dialog.getByRole("button", { name: "Next" }).click();
  await expect(dialog).toContainText("Bytes 100,001 to");
  await dialog.getByRole("button", { name: "Next" }).click();
  await expect(dialog).toContainText('01EF"> : tensor<100000xi8>');
});
