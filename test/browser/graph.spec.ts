import { expect, type Locator, type Page } from "@playwright/test";
import { example, test } from "./fixtures";
import { chain, LOOP, TWICE } from "./inputs";

const BRANCHES = `func.func @branches(%flag: i1) {
  cf.cond_br %flag, ^left, ^right
^left:
  return
^right:
  return
}
`;

const STRUCTURED = `func.func @structured(%n: index, %flag: i1, %m: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    scf.if %flag {
      memref.store %i, %m[%i] : memref<?xindex>
    }
    memref.store %n, %m[%i] : memref<?xindex>
  }
  return
}
`;

function pane(page: Page, name: "Before" | "After"): Locator {
  return page.getByRole("region", { name });
}

/** The outline of each node, by its id, relative to the pane. */
function placesIn(region: Locator): Promise<Record<string, string>> {
  return region.locator(".canvas").evaluate((canvas) => {
    const origin = canvas.getBoundingClientRect();
    const places = [...canvas.querySelectorAll(".node")].map((node) => {
      const { x = 0, y = 0 } = node.querySelector("path")?.getBoundingClientRect() ?? {};
      return [
        node.getAttribute("data-id"),
        `${(x - origin.x).toFixed()} ${(y - origin.y).toFixed()}`,
      ];
    });
    return Object.fromEntries(places) as Record<string, string>;
  });
}

/** Checks that a node of each pane has the text, and that those two have the same place. */
async function expectOnePlace(page: Page, before: string, after = before): Promise<void> {
  async function placeOf(name: "Before" | "After", hasText: string): Promise<string | undefined> {
    const id = await pane(page, name).locator(".node", { hasText }).first().getAttribute("data-id");
    return (await placesIn(pane(page, name)))[id ?? ""];
  }
  const place = await placeOf("Before", before);
  expect(place).toMatch(/\d+ -?\d+/);
  expect(await placeOf("After", after)).toBe(place);
}

test("draws the chosen function's dataflow or control flow", async ({ view, page }) => {
  const viewer = await view(BRANCHES + TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph).toContainText("arith.muli");

  await page.getByRole("combobox", { name: "Function" }).selectOption("branches");
  await expect(viewer.graph).toContainText("cf.cond_br");
  await page.getByRole("button", { name: "Control flow" }).click();
  await expect(viewer.graph.locator(".node.block")).toHaveCount(3);
  await expect(viewer.graph.locator(".edge text")).toHaveText(["true", "false"]);
});

test("pans, zooms and fits", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  const node = viewer.graph.locator(".node", { hasText: "arith.muli" });
  await expect(node).toBeInViewport();
  const box = (): Promise<{ x: number; width: number }> =>
    node.evaluate((element) => {
      const { x, width } = element.getBoundingClientRect();
      return { x, width };
    });
  const fitted = await box();

  await page.mouse.move(500, 400);
  await page.mouse.down();
  await page.mouse.move(600, 400);
  await page.mouse.up();
  await expect.poll(async () => (await box()).x).toBeCloseTo(fitted.x + 100);

  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width + 1);

  await viewer.press("f");
  await expect.poll(box).toEqual(fitted);
});

test("draws regions as boxes, and the types that only MLIR knows", async ({ view, page }) => {
  const viewer = await view(LOOP);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator(".cluster")).toHaveCount(1);
  await expect(viewer.graph.locator(".edge title", { hasText: "%j : index" })).toHaveCount(1);
});

test("writes a type once, and leaves out index", async ({ view, page }) => {
  const viewer = await view(LOOP);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator(".edge text")).toHaveText(["memref<16xi32>", "i32"]);
});

test("kept ops have one place in both panes, which move together", async ({ view, page }) => {
  const viewer = await view(LOOP, { pipeline: "cse" });
  await page.getByRole("tab", { name: "Graph" }).click();
  await expectOnePlace(page, "memref.store");
  // Each pane has its own names.
  await viewer.press("r");
  await expect(pane(page, "Before").locator(".node.changed text")).toHaveText([
    "~ arith.addi",
    "%3",
  ]);
  await expect(pane(page, "After").locator(".node.changed text")).toHaveText([
    "~ arith.addi",
    "%2",
  ]);
  await expect(pane(page, "Before").locator(".node", { hasText: "arith.muli" })).toHaveCount(2);
  await expect(pane(page, "After").locator(".node", { hasText: "arith.muli" })).toHaveCount(1);

  const opened = await placesIn(pane(page, "After"));
  await pane(page, "Before").getByRole("button", { name: "Zoom in" }).click();
  await pane(page, "Before").locator(".canvas").hover();
  await page.mouse.wheel(30, 50);
  await expect.poll(() => placesIn(pane(page, "After"))).not.toEqual(opened);
  await viewer.press("f");
  await viewer.press("-");
  await expectOnePlace(page, "memref.store");
});

test("a lowered op takes the place of its source, in control flow too", async ({ view, page }) => {
  const viewer = await view(STRUCTURED + TWICE, {
    pipeline: "convert-scf-to-cf,convert-arith-to-llvm",
  });
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.getByRole("button", { name: "Control flow" }).click();
  await expect(pane(page, "After").locator(".node.block").first()).toContainText("entry:");
  await expect(pane(page, "After").locator(".cluster")).toHaveCount(0);
  await expect(pane(page, "Before").locator(".cluster")).toHaveCount(2);
  await expectOnePlace(page, "memref.store");

  await page.getByRole("button", { name: "Dataflow" }).click();
  await viewer.choose("convert-arith-to-llvm");
  await page.getByRole("combobox", { name: "Function" }).selectOption("twice");
  await expect(viewer.graph).toContainText("llvm.mul");
  await expectOnePlace(page, "arith.muli", "llvm.mul");
});

test("the first example opens with all of its change in view", async ({ view, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await view(await example("matmul.mlir"));
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator(".node.removed")).toContainText("linalg.matmul");
  await expect(page.locator(".node.op.added")).toHaveCount(9);
  for (const node of await page.locator(".node.op:is(.added, .removed)").all())
    await expect(node).toBeInViewport({ ratio: 0.99 });
});

test("a graph that is too long to read whole opens on the change", async ({ view, page }) => {
  await view(chain(100, [70]).replace("subi %v0, %v0", "subi %v69, %v69"), { pipeline: "cse" });
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator(".node.removed")).toBeInViewport();
  await expect(page.locator(".zoom").first()).toContainText("100%");
  await expect(page.locator(".node.argument").first()).not.toBeInViewport();
});

test("both sides of a large function collapse, open and centre as one", async ({ view, page }) => {
  const viewer = await view(chain(2000, [300, 1500]), { pipeline: "cse" });
  await page.getByRole("tab", { name: "Graph" }).click();
  const hidden = page.locator(".graph-hidden");
  await expect(hidden).toContainText("Before: 2,003 of 2,003 ops are collapsed. After: 2,001 of");
  const groups = await placesIn(pane(page, "Before"));
  expect(Object.keys(groups)).toHaveLength(10);
  expect(await placesIn(pane(page, "After"))).toEqual(groups);

  await pane(page, "Before").locator(".node.changed").first().click();
  await expect(pane(page, "After").locator(".node.group")).toHaveCount(19);

  await viewer.search.fill("link = 1501 ");
  await viewer.press("Enter");
  await expect(hidden).toContainText("nearest");
  await expectOnePlace(page, "link = 1501 ");
  await expect(page.locator(".node[aria-current=true]").first()).toBeInViewport();
});

test("says which side lacks the function", async ({ view, page }) => {
  const viewer = await view(TWICE.replace("@", "private @") + BRANCHES, { pipeline: "symbol-dce" });
  await viewer.select("arith.muli");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByText("The IR after this step has no function twice.")).toBeVisible();
  await expect(pane(page, "Before").locator(".node.removed")).toHaveCount(4);
});

test("a constant is in its users' labels, and selecting it marks those", async ({ view, page }) => {
  const viewer = await view(LOOP);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator(".node", { hasText: "scf.for" })).toContainText("(0, 8, 1)");
  await expect(viewer.graph.locator(".node.constant")).toHaveCount(0);
  await viewer.search.fill("constant 8");
  await viewer.press("Enter");
  await expect(viewer.graph.locator(".node[aria-current=true] text")).toHaveText([
    ...["scf.for", "(0, 8, 1)"],
    ...["arith.addi", "(%i, 8) → %j"],
  ]);
});

test("a changed constant has a node, and LLVM's shows its value", async ({ view, page }) => {
  const viewer = await view(
    `func.func @f(%x: i32) -> i32 {
      %c = arith.constant 256 : i32
      %sum = arith.addi %x, %c : i32
      return %sum : i32
    }`,
    { pipeline: "convert-arith-to-llvm" },
  );
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator(".node.constant text")).toHaveText(["− %c = 256", "+ %c = 256"]);
  await expect(viewer.graph.locator(".node.op.added text")).toHaveText([
    "+ llvm.add",
    /^\(%x, 256\) → %\d$/,
  ]);
});

test("control flow shows the order, branches and back edges of scf", async ({ view, page }) => {
  const viewer = await view(STRUCTURED);
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.getByRole("button", { name: "Control flow" }).click();
  await expect(viewer.graph.locator(".edge text")).toHaveText(["body", "done", "then", "else"]);
  await expect(viewer.graph.locator(".edge")).toHaveCount(6);
  await expect(viewer.graph.locator(".edge.back")).toHaveCount(1);
  const loop = await viewer.graph.locator(".cluster").first().boundingBox();
  const exit = await viewer.graph.locator(".node", { hasText: "return" }).boundingBox();
  expect(exit?.y).toBeGreaterThan((loop?.y ?? Infinity) + (loop?.height ?? 0));
});

test("characters that XML forbids do not break a graph", async ({ view, page }) => {
  const viewer = await view(
    `func.func @f() {\n %0 = x.constant "\uFFFF\uFFFE\u0001&#1;&b;😀"\n x.use %0 {a = "&#xFFFF;&b;\uFFFF"}\n}`,
  );
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator("text").last()).toHaveText(`("\uFFFD\uFFFD &#1;&b;😀")`);
  await expect(viewer.graph.locator(".node title")).toHaveText(
    `x.use %0 {a = "&#xFFFF;&b;\uFFFD"}`,
  );
});

test("colours both sides by the diff, and shares the selection with the text", async ({
  view,
  page,
}) => {
  const viewer = await view(TWICE, { pipeline: "convert-arith-to-llvm" });
  await page.getByRole("tab", { name: "Graph" }).click();
  const before = page.getByRole("region", { name: "Before" });
  await expect(before.locator(".node.removed")).toHaveCount(3);
  await viewer.graph.locator(".node.added", { hasText: "llvm.mul" }).click();
  await expect(before.locator(".node[aria-current=true]")).toContainText("arith.muli");
  await viewer.press("g");
  await expect(viewer.selectedLines).toContainText(["arith.muli", "llvm.mul"]);
});

test("the selected node holds its place from one step to the next", async ({ view, page }) => {
  const viewer = await view(TWICE, { pipeline: "canonicalize,convert-arith-to-llvm,cse" });
  await viewer.choose("convert-arith-to-llvm");
  await page.getByRole("tab", { name: "Graph" }).click();
  await viewer.graph.locator(".node", { hasText: "llvm.mul" }).click();
  const selected = viewer.graph.locator(".node[aria-current=true]");
  await expect(viewer.history).toBeVisible();
  const place = await selected.boundingBox();
  await viewer.press("ArrowDown");
  await expect(viewer.graph.locator(".node", { hasText: "llvm.add" })).toHaveCount(1);
  await expect.poll(async () => (await selected.boundingBox())?.y).toBeCloseTo(place?.y ?? 0, -0.5);
});

test("a large function opens collapsed, says so, and expands on a click", async ({
  view,
  page,
}) => {
  const viewer = await view(chain(300));
  await page.getByRole("tab", { name: "Graph" }).click();
  const hidden = page.locator(".graph-hidden");
  await expect(hidden).toContainText("301 of 301 ops are collapsed");
  await viewer.graph.locator(".node.group").first().click();
  await expect(hidden).toContainText("271 of 301 ops are collapsed");
  await expect(viewer.graph.locator(".node.op").first()).toBeInViewport();
});

test("opening a group by keyboard keeps the focus there", async ({ view, page }) => {
  const viewer = await view(chain(2000, [5]), { pipeline: "cse" });
  await page.getByRole("tab", { name: "Graph" }).click();
  const focused = pane(page, "Before").locator(".node:focus");
  await pane(page, "Before").locator(".node.group").nth(1).press("Enter");
  await expect(focused).toContainText("▸ 21 ops");
  await viewer.press("Enter");
  await expect(focused).toContainText("link = 200 ");
  await expect(focused).toBeInViewport();
  await viewer.press("Tab");
  await expect(focused).toContainText("lines 224 to 244");
});

test("a search leads to an op's neighbourhood, which can be widened", async ({ view, page }) => {
  const viewer = await view(chain(2000));
  await page.getByRole("tab", { name: "Graph" }).click();
  const hidden = page.locator(".graph-hidden");
  await expect(hidden).toContainText("collapsed");
  await viewer.search.fill("link = 1500 ");
  await viewer.press("Enter");
  await expect(hidden).toContainText("the nearest 24 of 2,001 ops");
  const selected = viewer.graph.locator(".node[aria-current=true]");
  await expect(selected).toContainText("%v1500");
  await expect(selected).toBeInViewport();

  await viewer.graph.locator(".node.group").first().press("Enter");
  await expect(hidden).toContainText("the nearest 25 of");
  await page.getByRole("button", { name: "Show the whole function" }).click();
  await expect(hidden).toContainText("collapsed");
});

test("saves a graph as SVG, PNG and DOT", async ({ view, page }) => {
  const viewer = await view(TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  const save = (name: string): Promise<string> =>
    viewer.download(page.getByRole("button", { name }));
  expect(await save("SVG")).toMatch(/<svg[^]*arith\.muli/);
  expect(await save("PNG")).toMatch(/^\x89PNG/);
  expect(await save("DOT")).toMatch(/^digraph[^]*arith\.muli/);
});

test("a saved graph is of one side, and is named for what it shows", async ({ view, page }) => {
  const viewer = await view(TWICE.replace("@twice", '@"../a b/<c>"'), {
    pipeline: "cse",
    fileName: "größe.mlir",
  });
  await page.getByRole("tab", { name: "Graph" }).click();
  async function save(side: "Before" | "After", name: string): Promise<[string, string]> {
    const started = page.waitForEvent("download");
    const text = await viewer.download(pane(page, side).getByRole("button", { name }));
    return [(await started).suggestedFilename(), text];
  }
  const [name, dot] = await save("Before", "DOT");
  expect(name).toBe("größe-1-cse-_a_b_c_-before-dataflow.dot");
  expect(dot.match(/label="[^"]*arith.addi/g)).toHaveLength(2);
  expect((await save("After", "DOT"))[1].match(/label="[^"]*arith.addi/g)).toHaveLength(1);
  await viewer.press("c");
  await expect(viewer.graph).toContainText("entry:");
  expect((await save("After", "SVG"))[0]).toBe("größe-1-cse-_a_b_c_-after-control-flow.svg");
});

test("says that a huge PNG was shrunk", async ({ view, page }) => {
  const calls = Array.from(
    { length: 100 },
    (_, i) => `func.call @${"f".repeat(60)}() {i = ${i}} : () -> ()`,
  );
  const viewer = await view(`func.func @${"f".repeat(60)}() {\n${calls.join("\n")}\nreturn\n}`);
  await page.getByRole("tab", { name: "Graph" }).click();
  expect(await viewer.download(page.getByRole("button", { name: "PNG" }))).toMatch(/^\x89PNG/);
  await expect(page.getByText(/too large for a PNG, and was shrunk to 32,76\d × /)).toBeVisible();
});

test("says when there is no function to draw", async ({ view, page }) => {
  await view("module {}");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByText("Nothing to draw")).toBeVisible();
});

test("labels have the names that the diff has", async ({ view }) => {
  const viewer = await view(LOOP, { pipeline: "cse" });
  await expect(viewer.diff).toContainText("%square");
  await viewer.press("g");
  await expect(viewer.graph).toContainText("(%i, 8) → %j");
  await viewer.press("c");
  await expect(viewer.graph).toContainText("%sum = arith.addi %square, %square");
});
