import type { EntryId, OpCounts, Step, Statistics, StepStatus, Trace } from "../protocol";

/** What has become of the first step that has not ended. `lost` is with the server. */
export type PendingStatus = "running" | "skipped" | "lost";

const STATUS_AT_LIMIT = {
  time: "timed out",
  memory: "ran out of memory",
  output: "printed too much",
} as const;
const FAILURES = ["failed", "crashed", ...Object.values(STATUS_AT_LIMIT)] as const;

/** An item of the step list: the input, a step of the trace, or a pass that is switched off. */
export interface ListedStep {
  /** 0 is the input. A pass that is off has the number of the step before it. */
  number: number;
  /** As it is shown: `7`, or `7.3` for an inner step. */
  label: string;
  /** Stays with its entry through edits of the file and the pipeline, as `cse` or `cse.2`. */
  key: string;
  name: string;
  status:
    | "input"
    | "off"
    | "waiting"
    | PendingStatus
    | Exclude<StepStatus, "pending">
    | (typeof FAILURES)[number];
  /** Its index in the pipeline's entries; -1 for the input, and in a log. */
  entry: number;
  /** Null if they are not known. */
  counts: OpCounts | null;
  /** Null for the input, and for a pass that is off. */
  record: Step | null;
  /** The trace that `number` counts in. */
  trace: Trace;
  /** The steps of `record.inner`. */
  inner: ListedSteps | null;
}

export type ListedSteps = [input: ListedStep, ...passes: ListedStep[]];

export function listSteps(trace: Trace, pending: PendingStatus, parent?: ListedStep): ListedSteps {
  const [input, ...records] = trace.steps;
  let number = 0;
  function make(key: string, name: string, status: ListedStep["status"], known?: Step): ListedStep {
    return {
      ...{ number, name, status, trace, entry: -1, record: null, inner: null },
      label: parent ? `${parent.label}.${number}` : `${number}`,
      key: parent ? `${parent.key}/${key}` : key,
      counts: known && !known.isPartlyKnown && trace.capabilities.holdsAllIR ? known : null,
    };
  }

  const steps: ListedSteps = [make("input", "Input", "input", input)];
  const occurrences = new Map<string, number>();
  function add(name: string, status: ListedStep["status"], entry: number, record?: Step): void {
    const stem = stemOfKey(name, trace.entries[entry]);
    const occurrence = (occurrences.get(stem) ?? 0) + 1;
    occurrences.set(stem, occurrence);
    const key = occurrence === 1 ? stem : `${stem}${entry < 0 ? "." : "~"}${occurrence}`;
    const step = { ...make(key, name, status, record), entry, record: record ?? null };
    if (record?.inner) step.inner = listSteps(record.inner, "skipped", step);
    steps.push(step);
  }

  let statusIfPending: ListedStep["status"] = pending;
  let nextEntry = 0;
  // A tool may take its passes in another order than the entries have.
  function addSwitchedOffBefore(end: number): void {
    for (let entry; nextEntry < end && (entry = trace.entries[nextEntry]); ++nextEntry)
      if (entry.isOff) add(entry.name, "off", nextEntry);
  }
  for (const record of records) {
    addSwitchedOffBefore(record.entry);
    const status: ListedStep["status"] =
      record.status === "pending"
        ? statusIfPending
        : record.limit
          ? STATUS_AT_LIMIT[record.limit]
          : record.status;
    ++number;
    add(record.pass, status, record.entry, record);
    if (status === "running") statusIfPending = "waiting";
    if (hasFailed({ status })) statusIfPending = "skipped";
  }
  addSwitchedOffBefore(trace.entries.length);
  return steps;
}

export function keyOfEntry({ name, ordinal }: EntryId): string {
  return ordinal === 1 ? name : `${name}.${ordinal}`;
}

/** A step of a registered pipeline is named within that. A log has no entries. */
function stemOfKey(pass: string, entry: EntryId | undefined): string {
  if (!entry) return pass;
  return pass === entry.name ? keyOfEntry(entry) : `${keyOfEntry(entry)}~${pass}`;
}

/** Each step, followed by the steps inside it. */
export function withInnerSteps(steps: ListedStep[]): ListedStep[] {
  return steps.flatMap((step) => [step, ...withInnerSteps(step.inner?.slice(1) ?? [])]);
}

/** Gives the steps the op counts of one function. Those are not known for inner steps. */
export function withFunctionCounts(steps: ListedSteps, statistics: Statistics): ListedSteps {
  return steps.map((step) => {
    const inner = step.inner && withoutCounts(step.inner);
    const counts = hasIR(step) ? statistics[step.number] : undefined;
    if (!counts) return { ...step, inner };
    const isUntouched = counts.added + counts.removed + counts.changed + counts.moved === 0;
    const status = step.status === "changed" && isUntouched ? "unchanged" : step.status;
    return { ...step, counts, status, inner };
  }) as ListedSteps;
}

function withoutCounts(steps: ListedSteps): ListedSteps {
  return steps.map((step) => ({
    ...step,
    counts: null,
    inner: step.inner && withoutCounts(step.inner),
  })) as ListedSteps;
}

export function stepNumbered(steps: ListedSteps, number: number): ListedStep {
  return steps.find((step) => step.number === number) ?? steps[0];
}

/** As in `step 3, cse`. */
export function labelOf({ status, label, name }: ListedStep): string {
  if (status === "off") return name;
  return status === "input" ? "the input" : `step ${label}, ${name}`;
}

export function hasIR({ status }: ListedStep): boolean {
  return ["input", "changed", "unchanged", "unknown"].includes(status);
}

export function isPartlyKnown({ record }: ListedStep): boolean {
  return record?.isPartlyKnown ?? false;
}

/** 0 unless it is an inner step. */
export function depthOf({ label }: ListedStep): number {
  return label.split(".").length - 1;
}

export function hasFailed({ status }: Pick<ListedStep, "status">): boolean {
  return FAILURES.some((failure) => failure === status);
}

export function isPending({ status }: ListedStep): boolean {
  return status === "running" || status === "waiting";
}

/** The step's record, if it has messages. The input has those of the chunks that do not parse. */
export function messagesOf({ record, status, trace }: ListedStep): Step | null {
  const [input] = trace.steps;
  if (status === "input") return input?.failedChunks ? input : null;
  if (!record) return null;
  return record.output !== "" || record.problems.length > 0 || record.failedChunks ? record : null;
}

/** The arrow keys skip the other steps. */
export function hasSomethingToShow(step: ListedStep): boolean {
  if (step.status === "unchanged") return messagesOf(step) !== null;
  return !["skipped", "off", "lost"].includes(step.status);
}
