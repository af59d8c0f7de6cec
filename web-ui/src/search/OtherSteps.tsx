import type { JSX } from "preact";
import { countOf } from "../format";
import type { ListedStep } from "../steps/listedSteps";
import type { StepMatches } from "./stepMatches";

const RUNS_NAMED = 8;

/** Steps in a row that all have a match. */
export interface StepRun {
  first: ListedStep;
  last: ListedStep;
}

/** Inner steps count only where neither side of their parent has a match. */
export function findRuns(steps: ListedStep[], matches: StepMatches | null): StepRun[] {
  const runs: StepRun[] = [];
  let open: StepRun | null = null;
  for (const step of steps) {
    const found = matches?.of(step);
    if (!found) continue;
    if (found.count + found.before === 0) runs.push(...findRuns(step.children, matches));
    if (found.count === 0) open = null;
    else if (open) open.last = step;
    else runs.push((open = { first: step, last: step }));
  }
  return runs;
}

/** The next step with a match, or the previous. It wraps. */
export function nearestRun(
  runs: StepRun[],
  { label }: ListedStep,
  direction: 1 | -1,
): ListedStep | undefined {
  const ends =
    direction > 0 ? runs.map(({ first }) => first) : runs.map(({ last }) => last).reverse();
  const isOnward = (step: ListedStep): boolean =>
    step.label.localeCompare(label, "en", { numeric: true }) * direction > 0;
  return ends.find(isOnward) ?? ends[0];
}

interface OtherStepsProps {
  runs: StepRun[];
  isComplete: boolean;
  onChoose: (step: ListedStep) => void;
}

/** Tells where the matches are, when the chosen step has none. */
export function OtherSteps({ runs, isComplete, onChoose }: OtherStepsProps): JSX.Element {
  const rest = runs.length - RUNS_NAMED;
  return (
    <p class="other-steps" role="status" aria-label="Matches in other steps">
      {runs.length > 0 ? "No match here. Found in " : isComplete && "No step has a match."}
      {runs.slice(0, RUNS_NAMED).map((run, index) => (
        <>
          {index > 0 && ", "}
          <button class="link" onClick={() => onChoose(run.first)}>
            {describe(run)}
          </button>
        </>
      ))}
      {rest > 0 && `, and ${countOf(rest, "more run")} of steps`}
      {!isComplete && " Searching the other steps…"}
    </p>
  );
}

function describe({ first, last }: StepRun): string {
  if (first !== last) return `steps ${first.label} to ${last.label}`;
  return first.status === "input" ? "the input" : `step ${first.label}`;
}
