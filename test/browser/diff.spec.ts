import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { chain, TWICE } from "./inputs";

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

test("keeps the reader's place through an edit and a visit to another step", async ({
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

  await viewer.step("Input").click();
  await expect(topLine).toContainText("module");
  await viewer.step("cse").click();
  await expect(topLine).toContainText("link = 397 ");
});

test("scrolls both sides to the end of a long line", async ({ view }) => {
  const long = `{a = "${"x".repeat(60)}", b = "last"}`;
  const viewer = await view(TWICE.replace("%a, %b", `%a, %b ${long}`), { pipeline: "cse" });
  const ends = viewer.diff.getByText("last");
  await expect(ends).toHaveCount(2);
  await expect(ends.first()).not.toBeInViewport();
  await viewer.diff.hover();
  await viewer.page.mouse.wheel(2000, 0);
  await expect(ends.first()).toBeInViewport({ ratio: 0.9 });
  await expect(ends.last()).toBeInViewport({ ratio: 0.9 });
});

test("in a narrow panel, puts one side above the other", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.lines("before", "same").first()).toBeVisible();

  await page.setViewportSize({ width: 380, height: 700 });
  await expect(viewer.lines("before", "same")).toHaveCount(0);
  await expect(viewer.lines("before", "removed")).toBeInViewport();
  await expect(page.getByRole("tab", { name: "Graph" })).toBeInViewport({ ratio: 1 });
});
