import type { OpCounts, Step, StepStatistics, StepStatus, Trace } from "../protocol";

/** An item of the step list: the input, a step of the trace, or a pass that is switched off. */
export interface ListedStep {
  /** 0 is the input. A pass that is off has the number of the step before it. */
  number: number;
  /** Names "the second cse" in any trace, so it outlives edits of the file and the pipeline. */
  key: string;
  name: string;
  status: "input" | "off" | "running" | "waiting" | "skipped" | Exclude<StepStatus, "pending">;
  /** Its index in the pipeline's entries; -1 for the input, and in a log. */
  entry: number;
  counts: OpCounts;
  /** Null for the input, and for a pass that is off. */
  record: Step | null;
}

export type ListedSteps = [input: ListedStep, ...passes: ListedStep[]];

const NO_COUNTS: OpCounts = { ops: 0, added: 0, removed: 0, changed: 0, moved: 0 };

export function listSteps(trace: Trace, isBusy: boolean): ListedSteps {
  const [counts = NO_COUNTS, ...records] = trace.steps;
  const steps: ListedSteps = [
    { number: 0, key: "input", name: "Input", status: "input", entry: -1, counts, record: null },
  ];
  const occurrences = new Map<string, number>();
  let number = 0;
  function add(name: string, status: ListedStep["status"], entry: number, record?: Step): void {
    const occurrence = (occurrences.get(name) ?? 0) + 1;
    occurrences.set(name, occurrence);
    const key = occurrence === 1 ? name : `${name}.${occurrence}`;
    const counts = record ?? NO_COUNTS;
    steps.push({ number, key, name, status, entry, counts, record: record ?? null });
  }

  let statusIfPending: ListedStep["status"] = isBusy ? "running" : "skipped";
  let nextEntry = 0;
  // A tool may take its passes in another order than the entries have.
  function addSwitchedOffBefore(end: number): void {
    for (let entry; nextEntry < end && (entry = trace.entries[nextEntry]); ++nextEntry)
      if (entry.isOff) add(entry.name, "off", nextEntry);
  }
  for (const record of records) {
    addSwitchedOffBefore(record.entry);
    const status: ListedStep["status"] =
      record.status === "pending" ? statusIfPending : record.status;
    ++number;
    add(record.pass, status, record.entry, record);
    if (status === "running") statusIfPending = "waiting";
    if (status === "failed" || status === "crashed") statusIfPending = "skipped";
  }
  addSwitchedOffBefore(trace.entries.length);
  return steps;
}

/** Gives the steps the op counts of one function. */
export function withFunctionCounts(steps: ListedSteps, statistics: StepStatistics[]): ListedSteps {
  return steps.map((step) => {
    const counts = hasIR(step) ? statistics[step.number] : undefined;
    if (!counts) return step;
    const isUntouched = counts.added + counts.removed + counts.changed + counts.moved === 0;
    const status = step.status === "changed" && isUntouched ? "unchanged" : step.status;
    return { ...step, counts, status };
  }) as ListedSteps;
}

export function stepNumbered(steps: ListedSteps, number: number): ListedStep {
  return steps.find((step) => step.number === number) ?? steps[0];
}

/** As in `step 3, cse`. */
export function labelOf({ status, number, name }: ListedStep): string {
  if (status === "off") return name;
  return status === "input" ? "the input" : `step ${number}, ${name}`;
}

export function hasIR({ status }: ListedStep): boolean {
  return status === "input" || status === "changed" || status === "unchanged";
}

export function hasFailed({ status }: ListedStep): boolean {
  return status === "failed" || status === "crashed";
}

export function isPending({ status }: ListedStep): boolean {
  return status === "running" || status === "waiting";
}

export function hasMessages({ record }: ListedStep): boolean {
  return record !== null && (record.output !== "" || record.problems.length > 0);
}

/** The arrow keys skip the other steps. */
export function hasSomethingToShow(step: ListedStep): boolean {
  if (step.status === "unchanged") return hasMessages(step);
  return step.status !== "skipped" && step.status !== "off";
}
