import type {
  EntryId,
  InnerStep,
  OpCounts,
  Step,
  Statistics,
  StepStatus,
  Trace,
} from "../protocol";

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
    | "more"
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
  /** All steps of the trace that the steps inside it count in. */
  inner: ListedSteps | null;
  /** What the list shows under it. */
  children: ListedStep[];
  /** Whether a replay may find steps inside it. */
  canExpand?: boolean;
  /** What a replay has found of it. */
  replayed?: InnerStep;
  /** It stands for the inner steps before those that are loaded, and is listed only if chosen. */
  isSummary?: boolean;
  /** Shown under it while it is unfolded. */
  notes?: string[];
}

export type ListedSteps = [input: ListedStep, ...passes: ListedStep[]];

/** Only an inner trace has a `parent`, which is one of the `outer` steps. */
export function listSteps(
  trace: Trace,
  pending: PendingStatus,
  parent?: ListedStep,
  outer: ListedStep[] = [],
): ListedSteps {
  const shared = outerStepsOf(trace, outer);
  const records = trace.steps.slice(shared.length > 0 ? 0 : 1);
  const offset = Math.max(trace.outerSteps - 1, 0);
  let number = offset;
  function make(key: string, name: string, status: ListedStep["status"], known?: Step): ListedStep {
    return {
      ...{ number, name, status, trace, entry: -1, record: null, inner: null, children: [] },
      label: parent ? `${parent.label}.${number - offset}` : `${number}`,
      key: parent ? `${parent.key}/${key}` : key,
      counts: known && !known.isPartlyKnown && trace.capabilities.holdsAllIR ? known : null,
    };
  }

  const [input = make("input", "Input", "input", trace.steps[0]), ...earlier] = shared;
  const steps: ListedSteps = [input, ...earlier];
  const occurrences = new Map<string, number>();
  function add(name: string, status: ListedStep["status"], entry: number, record?: Step): void {
    const stem = stemOfKey(name, trace.entries[entry]);
    const occurrence = (occurrences.get(stem) ?? 0) + 1;
    occurrences.set(stem, occurrence);
    const key = occurrence === 1 ? stem : `${stem}${entry < 0 ? "." : "~"}${occurrence}`;
    const step = { ...make(key, name, status, record), entry, record: record ?? null };
    if (record?.inner) {
      step.inner = listSteps(record.inner, "skipped", step, steps);
      step.children = step.inner.slice(Math.max(record.inner.outerSteps, 1));
    } else if (record && record.status !== "pending") {
      step.canExpand = trace.capabilities.canReplay;
    }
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

/** The steps that an inner trace shares with the one around it. */
export function outerStepsOf(trace: Trace, outer: ListedStep[]): ListedStep[] {
  return outer
    .filter(({ number, status }) => number < trace.outerSteps && status !== "off")
    .map((step) => ({ ...step, trace, inner: null, children: [] }));
}

/** Whether `key` is that of a step inside `parent`, at any depth. */
export function isInside(key: string | undefined, parent: ListedStep): boolean {
  return key?.startsWith(`${parent.key}/`) ?? false;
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
  return steps.flatMap((step) => [step, ...withInnerSteps(step.children)]);
}

/** Gives the steps the op counts of one function. Those are not known for inner steps. */
export function withFunctionCounts(steps: ListedSteps, statistics: Statistics): ListedSteps {
  return steps.map((step) => {
    const children = withoutCounts(step.children);
    const counts = hasIR(step) ? statistics[step.number] : undefined;
    if (!counts) return { ...step, children };
    const isUntouched = counts.added + counts.removed + counts.changed + counts.moved === 0;
    const status = step.status === "changed" && isUntouched ? "unchanged" : step.status;
    return { ...step, counts, status, children };
  }) as ListedSteps;
}

function withoutCounts(steps: ListedStep[]): ListedStep[] {
  return steps.map((step) => ({ ...step, counts: null, children: withoutCounts(step.children) }));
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
export function depthOf({ key }: ListedStep): number {
  return key.split("/").length - 1;
}

export function hasFailed({ status }: Pick<ListedStep, "status">): boolean {
  return FAILURES.some((failure) => failure === status);
}

export function isPending({ status }: ListedStep): boolean {
  return ["running", "waiting", "more"].includes(status);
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
