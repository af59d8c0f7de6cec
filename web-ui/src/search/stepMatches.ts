// How many lines of each step match the search.

import { useRequest } from "../hooks/useAnswer";
import { useDebounced } from "../hooks/useDebounced";
import { hasIR, type ListedStep } from "../steps/listedSteps";
import type { ViewState } from "../steps/viewState";
import { asPrinted } from "./matching";

/** So that the step on screen is searched first. */
const DELAY_MILLISECONDS = 120;

export interface StepMatches {
  isComplete: boolean;
  /** After a step and before it. Null if it has not been searched. */
  of: (step: ListedStep) => { count: number; before: number } | null;
}

/** Null while nothing is searched for, or known. */
export function useStepMatches(view: ViewState, isLost: boolean): StepMatches | null {
  const { trace, steps, address } = view;
  const asked = {
    trace,
    function: address.function,
    asPrinted: address.asPrinted,
    text: asPrinted(address.find),
  };
  const answer = useRequest(
    "searchSteps",
    useDebounced(asked.text === "" || isLost ? null : asked, DELAY_MILLISECONDS),
    steps.filter(hasIR).length,
  );
  if (!answer.value || JSON.stringify(answer.asked) !== JSON.stringify(asked)) return null;
  const { counts, isComplete } = answer.value;
  return {
    isComplete: isComplete && answer.isCurrent,
    of(step) {
      const count = hasIR(step) ? counts[step.label] : undefined;
      const previous = step.label.replace(/\d+$/, (last) => String(Number(last) - 1));
      return count === undefined ? null : { count, before: counts[previous] ?? 0 };
    },
  };
}
