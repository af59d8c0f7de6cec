// The words for an inner step from a replay.

import { formatCount } from "../format";
import type { InnerGroup, InnerStep, OpTally } from "../protocol";

/** As in `on arith.addi in @f`. */
export function subjectOf(step: InnerStep | InnerGroup): string {
  return [step.op && `on ${step.op}`, step.function && `in @${step.function}`]
    .filter(Boolean)
    .join(" ");
}

/** As in `replaces arith.addi; makes 2 × llvm.add`. */
export function effectOf({ replaced, made, failure }: InnerStep): string {
  return [
    replaced.length > 0 && `${made.length > 0 ? "replaces" : "erases"} ${spell(replaced)}`,
    made.length > 0 && `makes ${spell(made)}`,
    failure,
  ]
    .filter(Boolean)
    .join("; ");
}

function spell(tally: OpTally[]): string {
  return tally
    .map(({ op, count }) => (count > 1 ? `${formatCount(count)} × ${op}` : op))
    .join(", ");
}
