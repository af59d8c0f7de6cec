import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

interface Manifest {
  contributes: { languages: [{ configuration: string }]; grammars: [{ path: string }] };
}

function readBuilt(name: string): unknown {
  const folder = `${test.info().config.rootDir}/../../build/extension`;
  return JSON.parse(readFileSync(`${folder}/${name}`, "utf8"));
}

test("the built extension holds the files that its manifest names", () => {
  const { languages, grammars } = (readBuilt("package.json") as Manifest).contributes;
  expect(readBuilt(languages[0].configuration)).toHaveProperty("comments.lineComment", "//");
  expect(readBuilt(grammars[0].path)).toHaveProperty("scopeName", "source.mlir");
});
