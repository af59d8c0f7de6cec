import { execFileSync, execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { example, ROOT } from "../browser/fixtures";
import { kernel, logOf } from "../browser/inputs";
import { test } from "./code-server";

const OPT = join(ROOT, "build/bin/mlir-lens-opt");
const LOOP = `// RUN: mlir-opt %s --canonicalize --convert-scf-to-cf
func.func @fill(%out: memref<64xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  scf.for %i = %c0 to %c32 step %c1 {
    %twice = arith.addi %i, %i : index
    %again = arith.addi %i, %i : index
    memref.store %again, %out[%twice] : memref<64xindex>
  }
  return
}
`;

test("a bound, a pass with its undo, and a panel that follows", async ({ launch, page }) => {
  const code = await launch({ files: { "loop.mlir": LOOP } });
  await code.open("loop.mlir");
  await expect(code.status).toHaveAttribute("aria-label", /running/);
  await code.expectHover("%twice", "[0, 62]");
  await expect(code.text).toContainText("[0, 31]");

  await test.step("apply a pass, after a preview", async () => {
    await code.token("%twice").click();
    await code.run("MLIR Lens: Apply pass…");
    await expect(code.picker).toContainText("Apply pass to @fill");
    await code.pick("common sub", "cse");
    await expect(page.locator(".monaco-diff-editor .line-delete").first()).toBeVisible();
    await page.getByRole("button", { name: /^Apply\b/ }).click();
    await expect(page.locator(".monaco-diff-editor")).toHaveCount(0);
    await expect(code.text).not.toContainText("%again");
    await page.keyboard.press("Control+z");
    await expect(code.text).toContainText("%again = arith.addi");
    await expect(code.text).toContainText("store %again");

    await code.run("MLIR Lens: Apply pass…");
    await expect(code.picker.locator(".monaco-list-row").first()).toContainText(/^cse/);
    await code.pick("cse,nonsense");
    await expect(code.notices).toContainText("unknown pass 'nonsense'");
    await code.run("Notifications: Clear All Notifications");

    await code.run("MLIR Lens: Apply pass…");
    await expect(code.picker).toContainText("Apply pass to @fill");
    await page.keyboard.type("cse ");
    await expect(code.picker.locator(".monaco-list-row.focused")).toContainText(/^cse/);
    await code.pick("canonicalize cse", "canonicalize,cse");
    await expect(code.tab("loop.mlir after canonicalize,cse")).toBeVisible();
    await page.getByRole("button", { name: /^Discard\b/ }).click();
  });

  await test.step("the panel follows the text and the cursor, and leads back", async () => {
    await code.run("MLIR Lens: Show lowering");
    const diff = code.panel.getByRole("region", { name: "Diff" });
    await expect(diff).toContainText("cf.cond_br");
    await code.text.getByText("32", { exact: true }).first().dblclick();
    await page.keyboard.type("17");
    await code.panel.getByRole("button", { name: "All lines" }).click();
    await expect(diff).toContainText("arith.constant 17");

    await code.token("memref.store").click();
    await expect(code.panel.getByRole("heading", { name: "memref.store" })).toBeVisible();
    await diff.locator(".line", { hasText: "cf.br ^bb1(%4" }).last().locator(".gutter").click();
    await code.panel.getByRole("button", { name: "loop.mlir:6" }).click();
    await expect(page.locator(".statusbar")).toContainText("Ln 6,");

    await code.run("MLIR Lens: Show graph");
    await expect(code.panel.getByRole("img", { name: "Graph" }).last()).toContainText("arith.addi");
  });

  await test.step("after a restart, the panel still follows", async () => {
    await code.restartServer();
    await expect(code.panel.getByRole("tab", { selected: true })).toHaveText("Graph");
    await code.panel.getByRole("tab", { name: "Diff" }).click();
    await code.panel.getByRole("button", { name: "All lines" }).click();
    await code.text.getByText("17", { exact: true }).first().dblclick();
    await page.keyboard.type("23");
    await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("%c23");
  });

  await code.token("%twice").click();
  await code.run("MLIR Lens: Why was this op not rewritten?");
  await code.picker.locator("input[type=text]").fill("convert-scf-to-cf");
  await page.keyboard.press("Enter");
  const answer = code.panel.locator(".markdown-body").first();
  await expect(answer).toContainText("No pattern applied to it");

  await code.token("return").click();
  await code.run("Quick Fix...");
  // The menu takes no click before the mouse has moved.
  const question = page.locator(".action-widget").getByText("not rewritten by");
  await question.hover({ force: true });
  await question.click({ force: true });
  await expect(answer).toContainText("No pattern was tried on it by canonicalize");

  await expect(code.text).toContainText("[0, 22]");
  code.configure({ "mlirLens.inlayHints": false });
  await expect(code.text).not.toContainText("[0, 22]");
});

test("bytecode, dump logs, settings and the official extension", async ({ launch, page }) => {
  const bytecode = execFileSync(OPT, ["--emit-bytecode"], { input: LOOP });
  const code = await launch({
    files: {
      "loop.mlirbc": bytecode,
      "build.log": execSync(`'${OPT}' --cse --convert-scf-to-cf --mlir-print-ir-after-all 2>&1`, {
        input: LOOP,
      }),
      "cut.mlirbc": bytecode.subarray(0, 60),
      "weight.ttir": await example("tally/example.mlir"),
    },
    neighbour: { publisher: "llvm-vs-code-extensions", name: "vscode-mlir" },
  });
  await code.open("weight.ttir");
  await expect(code.notices).toContainText("each runs a server");
  await code.run("Notifications: Clear All Notifications");
  await code.expectHover("tally.count", "'tally' is not known");
  await code.run("MLIR Lens: Show graph");
  await expect(code.panel.getByRole("img", { name: "Graph" }).last()).toContainText("tally.count");
  await code.run("View: Close All Editors");
  await code.open("weight.ttir");
  const plugin = join(ROOT, "build/test/tally/libTallyPlugin.so");
  code.configure({ "mlirLens.dialectPlugins": plugin });
  await code.expectHover("%sum", "[0, 64]");

  await code.open("cut.mlirbc");
  await expect(code.text).toContainText("// the file has an error");
  writeFileSync(join(code.folder, "cut.mlirbc"), bytecode);
  await expect(code.text).toContainText("func.func @fill");
  await code.run("MLIR Lens: Apply pass…");
  await expect(code.notices).toContainText("read-only");
  await code.run("View: Close All Editors");
  await code.open("loop.mlirbc");
  await expect(code.text).toContainText("func.func @fill");
  await code.expectHover("%arg1", "[0, 31]");

  await code.run("MLIR Lens: Open dump log");
  await expect(code.picker).toContainText("build.log");
  await code.picker.locator("input[type=text]").fill(join(code.folder, "build.log"));
  await page.keyboard.press("Enter");
  await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("cf.cond_br");
  await code.reload();
  await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("cf.cond_br");
});

test("advice leads to the settings, and a tool is named", async ({ launch, page }) => {
  const code = await launch({
    files: {
      "weight.mlir": await example("tally/example.mlir"),
      "test.mlir": "// RUN: mlir-opt %s --test-absent\n",
    },
    settings: { "mlirLens.passPlugins": ["/no/such.so"] },
  });
  const settings = page.locator(".settings-editor .setting-item-label");
  async function expectSettings(names: string[]): Promise<void> {
    await expect(settings).toHaveText(names);
    await code.run("View: Close Editor");
  }
  await code.open("weight.mlir");
  await expect(code.notices).toContainText("see mlirLens.passPlugins");
  await code.notices.getByRole("button", { name: "Open settings" }).click();
  await expectSettings(["Pass Plugins"]);

  await code.open("test.mlir");
  await code.clickLens(code.lens("set mlirLens.opt to"), code.tab("Settings"));
  await expectSettings(["Opt"]);
  await code.run("View: Close Editor");

  await code.expectHover("tally.count", "set mlirLens.opt to your own tool");
  await page.locator(".monaco-hover:visible").getByText("Open settings").click();
  await expectSettings(["Dialect Plugins", "Opt"]);

  await code.run("MLIR Lens: Show lowering");
  await expect(code.panel.getByRole("alert")).toContainText("set mlirLens.opt to your tool");
  await code.panel.getByRole("alert").getByRole("button", { name: "Open settings" }).click();
  await expectSettings(["Dialect Plugins", "Opt"]);

  code.configure({ "mlirLens.opt": join(ROOT, "build/test/tally/tally-opt") });
  await expect(code.panel.getByRole("alert")).toHaveCount(0);
  await code.token("tally.count").dblclick();
  await page.keyboard.type("oops");
  await page.keyboard.press("Escape");
  await code.expectHover("oops", "tally-opt");
  await expect(code.panel.getByRole("alert")).toContainText("cannot be traced by tally-opt");
});

test("an untrusted workspace names no program", async ({ launch }, { outputDir }) => {
  const [spy, mark] = [join(outputDir, "spy"), join(outputDir, "ran")];
  const settings = {
    "mlirLens.serverPath": spy,
    "mlirLens.opt": spy,
    "mlirLens.inlayHints": false,
  };
  const code = await launch({
    files: { "loop.mlir": LOOP, ".vscode/settings.json": JSON.stringify(settings) },
    isTrusted: false,
  });
  writeFileSync(spy, `#!/bin/sh\ntouch '${mark}'\n`, { mode: 0o755 });
  await code.open("loop.mlir");
  await code.expectHover("%twice", "[0, 62]");
  await expect(code.text).not.toContainText("[0, 31]");
  expect(existsSync(mark)).toBe(false);
});

test("a server that is missing, or keeps dying, is told of", async ({ launch }, { outputDir }) => {
  const [server, starts] = [join(outputDir, "server"), join(outputDir, "starts")];
  const code = await launch({
    files: { "loop.mlir": LOOP },
    settings: { "mlirLens.serverPath": server },
  });
  await code.open("loop.mlir");
  await expect(code.notices).toContainText("cannot run its server");
  await expect(code.status).toContainText("no server");

  writeFileSync(server, `#!/bin/sh\nexec '${ROOT}/build/bin/mlir-lens' --time-limit=soon "$@"\n`, {
    mode: 0o755,
  });
  await code.run("MLIR Lens: Restart server");
  await expect(code.notices.filter({ hasText: "'soon' value invalid" })).toBeVisible();

  const dying = `echo "$*" >> '${starts}'; exec timeout 3 '${ROOT}/build/bin/mlir-lens' "$@"`;
  writeFileSync(server, `#!/bin/sh\n${dying}\n`, { mode: 0o755 });
  await code.status.click();
  await code.pick("Restart server");
  await expect(code.notices.filter({ hasText: "will not be restarted" })).toBeVisible({
    timeout: 90_000,
  });
  await expect(code.status).toContainText("stopped");
  expect(readFileSync(starts, "utf8").match(/^(?!.*--version).+/gm)).toHaveLength(5);
});

test("a growing log shows its source, and a click opens the real file", async ({
  launch,
  page,
}) => {
  const module = (op: string): string => kernel([`toy.${op} loc("kernels/tile.py":2:4)`]);
  const log = logOf(module("a"), ["first", module("b")]);
  const code = await launch({
    files: { "logs/build.log": log, "kernels/tile.py": "def tile():\n    copy()\n" },
  });
  await expect(page.getByRole("treeitem", { name: "kernels", exact: true })).toBeVisible();
  await code.run("MLIR Lens: Open dump log");
  await expect(code.picker).toContainText("logs");
  await code.picker.locator("input[type=text]").fill(join(code.folder, "logs/build.log"));
  await code.picker.getByRole("option", { name: "build.log" }).click();
  await expect(code.panel.getByRole("region", { name: "Diff" })).toContainText("toy.b");
  await code.panel.getByRole("button", { name: "Source", exact: true }).click();
  await code.panel.getByText("copy()").click();
  await expect(code.tab("tile.py")).toBeVisible();
  await expect(page.locator(".active-line-number")).toHaveText("2");
  await expect(code.panel.locator(".line[aria-current=true]").last()).toContainText("toy.b");

  writeFileSync(
    join(code.folder, "logs/build.log"),
    log + logOf(module("b"), ["second", module("c")]),
  );
  await expect(code.panel.getByRole("option", { name: "second" })).toBeVisible();
});
