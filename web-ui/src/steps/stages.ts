import type { Step, StepStatus, Trace } from "../protocol";

/** An entry in the list of steps: the input, or a pass and the IR that it left. */
export interface Stage {
  /** As in requests: 0 is the input. */
  number: number;
  /** Names "the second cse" in any trace, so it outlives edits of the file and the pipeline. */
  key: string;
  name: string;
  status: "input" | "running" | "waiting" | "skipped" | Exclude<StepStatus, "pending">;
  ops: number;
  step: Step | null;
}

export type Stages = [input: Stage, ...passes: Stage[]];

export function stagesOf(trace: Trace, isBusy: boolean): Stages {
  const stages: Stages = [
    { number: 0, key: "input", name: "Input", status: "input", ops: trace.inputOps, step: null },
  ];
  const occurrences = new Map<string, number>();
  let statusIfPending: Stage["status"] = isBusy ? "running" : "skipped";
  for (const step of trace.steps) {
    const occurrence = (occurrences.get(step.pass) ?? 0) + 1;
    occurrences.set(step.pass, occurrence);
    const stage: Stage = {
      number: stages.length,
      key: `${step.pass}#${occurrence}`,
      name: step.pass,
      status: step.status === "pending" ? statusIfPending : step.status,
      ops: step.ops,
      step,
    };
    stages.push(stage);
    if (stage.status === "running") statusIfPending = "waiting";
    if (hasFailed(stage)) statusIfPending = "skipped";
  }
  return stages;
}

export function hasIR({ status }: Stage): boolean {
  return status === "input" || status === "changed" || status === "unchanged";
}

export function hasFailed({ status }: Stage): boolean {
  return status === "failed" || status === "crashed";
}

export function isAwaited({ status }: Stage): boolean {
  return status === "running" || status === "waiting";
}

export function hasMessages({ step }: Stage): boolean {
  return step !== null && (step.output !== "" || step.problems.length > 0);
}

/** The arrow keys pass over the stages that are not. */
export function isWorthAStop(stage: Stage): boolean {
  if (stage.status === "unchanged") return hasMessages(stage);
  return stage.status !== "skipped";
}
