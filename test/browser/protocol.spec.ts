import { expect } from "@playwright/test";
import type { Method, Params } from "../../web-ui/src/connection/connection";
import { test } from "./fixtures";
import { LOOP } from "./inputs";
import { METHODS, mismatches } from "./schema";

const trace = 1;
const step = { trace, step: 1 };
const diff = { ...step, base: 0, function: "" };
const source = { ...diff, file: "input.mlir", allowed: [] };
const op = { step: 0, line: 9 };
const graph = { functionToDraw: "", controlFlow: false, centres: [], opened: [] };

/** The methods that replace the trace come last. */
const EXAMPLES: { [M in Method]: Params<M> } = {
  complete: { before: "" },
  check: { pipeline: "no-such-pass" },
  offers: step,
  left: { trace },
  finish: { trace },
  cancelFinish: { trace },
  command: { trace },
  statistics: { trace, function: "", first: 0 },
  functions: step,
  reproducer: step,
  diff,
  rows: { ...diff, rows: [0, 8] },
  locate: { ...diff, op, source: null, anchor: op },
  search: { ...diff, text: "muli", from: 0, skip: 1 },
  searchSteps: { trace, function: "", text: "muli" },
  source: { ...diff, file: "", op },
  sourceText: source,
  openSource: { ...source, line: 1 },
  line: { ...diff, side: "after", line: 2, offset: 0 },
  value: { ...diff, side: "after", name: 3, result: 0 },
  alias: { ...diff, side: "after", name: 3 },
  graph: { ...diff, ...graph, side: "after", format: "svg" },
  types: { ...step, function: "" },
  follow: { trace, op, mark: "" },
  patterns: { trace, op, first: 1, last: 2 },
  copies: { trace, op },
  expand: { trace, parent: "2", at: 1 },
  innerSteps: { trace, parent: "2", group: 0, first: 0, count: 5 },
  opOfSource: { trace, line: 7 },
  reveal: { line: 1 },
  cursor: { line: 7, view: "dataflow" },
  editPipeline: { trace, edit: { action: "switch", index: 0 } },
  setCompilation: { compilation: 1 },
  setChunk: { chunk: null },
  restore: {
    choices: {
      pipeline: "symbol-dce,cse",
      runLine: null,
      edited: null,
      chunk: null,
      compilation: 1,
    },
  },
  setPipeline: { pipeline: "cse" },
};

test("the server answers each method of protocol.ts as that says", async ({ view }) => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(METHODS);
  const viewer = await view(LOOP.replace("return", 'return loc("input.mlir":1:1)'), {
    pipeline: "cse,convert-arith-to-llvm",
  });
  await viewer.finished(2);
  for (const [method, params] of Object.entries(EXAMPLES)) {
    const result = await viewer.request(method, params);
    // lsp/test_viewer.py tries these with an editor.
    if (method === "reveal" || method === "openSource")
      expect(result).toEqual({ error: "the file is not open in an editor" });
    else expect(mismatches(["Requests", method, "result"], result)).toEqual([]);
    if (method === "cursor") await expect(viewer.history).toContainText("input.mlir:7");
  }
  await viewer.finished(1);
});

test("the server has no other methods", async ({ view }) => {
  const viewer = await view(LOOP);
  const { error } = (await viewer.request("absent", {})) as { error: string };
  expect(error.split("There are: ")[1]?.split(", ").sort()).toEqual(METHODS);
});
