// Which steps the list shows.

import { hasFailed, messagesOf, withInnerSteps, type ListedStep } from "./listedSteps";

export interface StepFilter {
  /** A part of a pass's name, in any case. */
  name: string;
  onlyChanged: boolean;
  /** The keys of the steps that the user has unfolded or folded. */
  isOpen: Record<string, boolean>;
  /** The keys of steps that are shown in any case. */
  kept: string[];
}

/** Each step that passes the filter or holds one that does, followed by those that it shows. */
export function visibleSteps(steps: ListedStep[], filter: StepFilter): ListedStep[] {
  const name = filter.name.trim().toLowerCase();
  const isKept = ({ key }: ListedStep): boolean => filter.kept.includes(key);
  const passes = (step: ListedStep): boolean =>
    !step.isSummary &&
    (step.status === "more" || step.name.toLowerCase().includes(name)) &&
    !(filter.onlyChanged && step.status === "unchanged" && !messagesOf(step)?.failedChunks);

  return steps.flatMap((step) => {
    const { children } = step;
    const inside = withInnerSteps(children);
    const holdsWanted =
      name !== "" && inside.some((inner) => inner.status !== "more" && passes(inner));
    if (
      inside.some(isKept) ||
      (filter.isOpen[step.key] ?? (holdsWanted || inside.some(hasFailed)))
    ) {
      const shown = visibleSteps(children, filter);
      if (shown.length > 0) return [step, ...shown];
    }
    return isKept(step) || passes(step) || holdsWanted ? [step] : [];
  });
}
