/** `cse` removes one addition, and `symbol-dce` finds nothing to do. */
export const TWICE = `func.func @twice(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %product = arith.muli %a, %b : i32
  return %product : i32
}
`;

/** A chain of ops tagged `link = N`. Before each link in `deadAt` is an op that `cse` removes. */
export function chain(links: number, deadAt: number[] = []): string {
  const lines = ["func.func @chain(%v0: i32) -> i32 {"];
  for (let link = 1; link <= links; link++) {
    if (deadAt.includes(link))
      lines.push(`%dead${link} = arith.subi %v0, %v0 {dead = ${link}} : i32`);
    lines.push(`%v${link} = arith.addi %v${link - 1}, %v${link - 1} {link = ${link}} : i32`);
  }
  return [...lines, `return %v${links} : i32`, "}"].join("\n");
}

/** `cse` removes one product, and the other does not depend on the loop. */
export const LOOP = `func.func @loop(%m: memref<16xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %j = arith.addi %i, %c8 : index
    %square = arith.muli %x, %x : i32
    %again = arith.muli %x, %x : i32
    %sum = arith.addi %square, %again : i32
    memref.store %sum, %m[%j] : memref<16xi32>
  }
  return
}
`;

/** A dump log. The first module is the input, and each other is the result of the pass it names. */
export function logOf(input: string, ...steps: [pass: string, result: string][]): string {
  const banner = (when: string, pass: string): string =>
    `// -----// IR Dump ${when} Pass (${pass}) ('builtin.module' operation) //----- //\n`;
  let before = input;
  return steps
    .map(([pass, result]) => {
      const text = `${banner("Before", pass)}${before}\n\n${banner("After", pass)}${result}\n\n`;
      before = result;
      return text;
    })
    .join("");
}

/** The lines as the body of `@kernel(%x: i32)`. */
export function kernel(lines: string[]): string {
  const body = lines.map((line) => `    ${line}\n`).join("");
  return `module {\n  func.func @kernel(%x: i32) {\n${body}    return\n  }\n}`;
}
