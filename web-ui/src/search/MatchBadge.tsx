import type { JSX } from "preact";
import { countOf, formatCount } from "../format";
import { isPartlyKnown, type ListedStep } from "../steps/listedSteps";

interface MatchBadgeProps {
  step: ListedStep;
  count: number;
  before: number;
}

/** Marks a step at which the number of matching lines changes. */
export function MatchBadge({ step, count, before }: MatchBadgeProps): JSX.Element | null {
  if (count === before) return null;
  const doubt = isPartlyKnown(step) ? ". A pass that the log does not show may have done that" : "";
  const title = `${countOf(count, "matching line")}${step.number > 0 ? `, from ${formatCount(before)}` : ""}`;
  return (
    <span class="badge matches" title={title + doubt}>
      {describe(step, count, before) + (doubt && "?")}
    </span>
  );
}

function describe({ number }: ListedStep, count: number, before: number): string {
  if (number === 0) return `${formatCount(count)} found`;
  if (before === 0) return `${formatCount(count)} ${count === 1 ? "appears" : "appear"}`;
  return count === 0 ? "all gone" : `${formatCount(before)} → ${formatCount(count)}`;
}
