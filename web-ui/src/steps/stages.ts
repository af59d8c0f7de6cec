import type { Census, OpCounts, Step, StepStatus, Trace, TraceKind } from "../protocol";

/** An entry in the list of steps: the input, or a pass and the IR that it left. */
export interface Stage {
  /** As in requests: 0 is the input. One that is off has the number of the stage before it. */
  number: number;
  /** Names "the second cse" in any trace, so it outlives edits of the file and the pipeline. */
  key: string;
  name: string;
  status: "input" | "off" | "running" | "waiting" | "skipped" | Exclude<StepStatus, "pending">;
  /** Its place among the trace's entries; -1 for the input, and in a log. */
  entry: number;
  counts: OpCounts;
  step: Step | null;
}

export type Stages = [input: Stage, ...passes: Stage[]];

const NO_COUNTS: OpCounts = { ops: 0, added: 0, removed: 0, changed: 0, moved: 0 };

export function stagesOf(trace: Trace, isBusy: boolean): Stages {
  const counts = { ...NO_COUNTS, ops: trace.inputOps };
  const stages: Stages = [
    { number: 0, key: "input", name: "Input", status: "input", entry: -1, counts, step: null },
  ];
  const occurrences = new Map<string, number>();
  function add(stage: Omit<Stage, "key">): void {
    const occurrence = (occurrences.get(stage.name) ?? 0) + 1;
    occurrences.set(stage.name, occurrence);
    stages.push({ ...stage, key: occurrence === 1 ? stage.name : `${stage.name}.${occurrence}` });
  }

  let number = 0;
  let statusIfPending: Stage["status"] = isBusy ? "running" : "skipped";
  let nextEntry = 0;
  // A tool may take its passes in another order than the entries have.
  function addThoseOffBefore(end: number): void {
    for (let entry; nextEntry < end && (entry = trace.entries[nextEntry]); ++nextEntry)
      if (entry.isOff)
        add({
          number,
          name: entry.name,
          status: "off",
          entry: nextEntry,
          counts: NO_COUNTS,
          step: null,
        });
  }
  for (const step of trace.steps) {
    addThoseOffBefore(step.entry);
    const status: Stage["status"] = step.status === "pending" ? statusIfPending : step.status;
    add({ number: ++number, name: step.pass, status, entry: step.entry, counts: step, step });
    if (status === "running") statusIfPending = "waiting";
    if (status === "failed" || status === "crashed") statusIfPending = "skipped";
  }
  addThoseOffBefore(trace.entries.length);
  return stages;
}

export function isLog(kind: TraceKind | undefined): boolean {
  return kind === "log" || kind === "large log";
}

/** Gives the stages the figures of one function. */
export function narrowed(stages: Stages, censuses: Census[]): Stages {
  return stages.map((stage) => {
    const counts = hasIR(stage) ? censuses[stage.number] : undefined;
    if (!counts) return stage;
    const isUntouched = counts.added + counts.removed + counts.changed + counts.moved === 0;
    const status = stage.status === "changed" && isUntouched ? "unchanged" : stage.status;
    return { ...stage, counts, status };
  }) as Stages;
}

export function stageNumbered(stages: Stages, number: number): Stage {
  return stages.find((stage) => stage.number === number) ?? stages[0];
}

/** As in `step 3, cse`. */
export function labelOf({ status, number, name }: Stage): string {
  if (status === "off") return name;
  return status === "input" ? "the input" : `step ${number}, ${name}`;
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
  return stage.status !== "skipped" && stage.status !== "off";
}
