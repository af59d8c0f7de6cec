import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { TWICE } from "./inputs";

const MARKUP = "<img src=x onerror=alert(1)>";
const SCRIPT = "<script>alert('&amp;')</script>";

test("markup in a file's name, its IR and its errors stays text", async ({ view, page }) => {
  const viewer = await view(
    `func.func @"${MARKUP}"() {
      func.call @"${MARKUP}"() {note = "${SCRIPT}"} : () -> ()
      return
    }`,
    { fileName: `${MARKUP}.mlir` },
  );
  const injected = page.locator("body img, body script");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${MARKUP}.mlir`);
  await expect(viewer.diff).toContainText(SCRIPT);
  await expect(injected).toHaveCount(0);

  await viewer.press("g");
  await expect(page.getByRole("region", { name: "Function" })).toContainText(`@${MARKUP}`);
  await viewer.graph.locator(".node", { hasText: "<img src=x" }).click();
  await expect(viewer.history).toContainText(SCRIPT);
  await expect(injected).toHaveCount(0);

  await viewer.save(`"func.${SCRIPT}"() : () -> ()`);
  await expect(viewer.alert).toContainText(SCRIPT);
  await viewer.run(MARKUP);
  await expect(viewer.pipeline).toHaveAttribute("aria-invalid", "true");
  await expect(injected).toHaveCount(0);
});

test("quotes and backslashes stay text in a graph", async ({ view, page }) => {
  const viewer = await view(
    String.raw`func.func @"a\"] b\\"() { "x.constant"() {s = "\"];evil[label=\"\\N"} : () -> () return }`,
  );
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph.locator(".node")).toHaveCount(2);
  await expect(viewer.graph).toContainText(String.raw`"\22];evil[label=`);
});

test("only shapes and text are taken from a drawing", async ({ view, page }) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
      <script>alert(1)</script>
      <image href="picture.png"/>
      <foreignObject><p xmlns="http://www.w3.org/1999/xhtml">foreign</p></foreignObject>
      <a href="elsewhere"><text y="20" tabindex="0">label</text></a>
    </svg>`;
  await page.route("**/api/graph", (route) =>
    route.fulfill({
      json: {
        drawing: svg,
        function: "f",
        nodes: {},
        hidden: "",
        isNeighbourhood: false,
        hasTypes: true,
      },
    }),
  );
  const viewer = await view(TWICE);
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(viewer.graph).toHaveText("label");
  await expect(viewer.graph.locator("script, image, a, [tabindex]")).toHaveCount(0);
});

test("the page asks for nothing outside its own address", async ({ view, page }) => {
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url()));
  const viewer = await view(TWICE, { pipeline: "cse" });
  await expect(viewer.diff).toContainText("arith.muli");
  await viewer.press("g");
  await expect(viewer.graph).toContainText("arith.muli");

  const home = new URL(".", page.url()).href;
  expect(addresses).toContain(`${home}viewer.js`);
  expect(addresses.filter((address) => !address.startsWith(home))).toEqual([]);
});
