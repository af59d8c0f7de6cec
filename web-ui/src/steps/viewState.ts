// The chosen step, the diff and the selection, worked out from the address and the trace.

import { createContext } from "preact";
import { useCallback, useContext, useRef, useState } from "preact/hooks";
import { useAddress, type Address, type Navigate } from "../address";
import type { Capabilities, DiffRef, LineRef, Trace } from "../protocol";
import { hasFailed, hasIR, isPending, stepNumbered } from "./listedSteps";
import type { ListedStep, ListedSteps } from "./listedSteps";

export interface ViewState {
  trace: number;
  capabilities: Capabilities;
  address: Address;
  navigate: Navigate;
  steps: ListedSteps;
  chosen: ListedStep;
  /** The step that the user has picked to compare others with. */
  pinned: ListedStep | null;
  /** Null while there is no IR to fetch. */
  diffRef: DiffRef | null;
  selection: LineRef | null;
  /** Grows whenever the selection is to be brought into view. */
  revealCount: number;
  /** Selects an op, and with `step` also goes to that. */
  select: (op: LineRef, step?: number) => void;
}

export const ViewStateContext = createContext<ViewState | null>(null);

export function useViewState(): ViewState {
  const view = useContext(ViewStateContext);
  if (!view) throw new Error("There is no trace.");
  return view;
}

export function useViewStateOf(trace: Trace, steps: ListedSteps, isLost: boolean): ViewState {
  const [revealCount, setRevealCount] = useState(1);
  const reveal = useCallback(() => setRevealCount((count) => count + 1), []);
  const [address, navigate] = useAddress(reveal);

  const stepWithKey = (key: string | undefined): ListedStep | null =>
    steps.find((step) => step.key === key) ?? null;
  const initial = useInitialStep(steps);
  const chosen = stepWithKey(address.step) ?? initial;
  const base = stepWithKey(address.base);
  const pinned = base && hasIR(base) ? base : null;
  const opStep = stepOfSelection(stepWithKey(address.op?.stepKey), steps, chosen);
  const selection = address.op && opStep && { step: opStep.number, line: address.op.line };

  const other = pinned && pinned !== chosen ? pinned.number : Math.max(chosen.number - 1, 0);
  const diffRef =
    isLost || !(hasIR(chosen) || hasFailed(chosen))
      ? null
      : {
          trace: trace.id,
          base: Math.min(other, chosen.number),
          step: Math.max(other, chosen.number),
          function: address.function,
        };

  const select: ViewState["select"] = ({ step, line }, target) => {
    navigate({
      op: { stepKey: stepNumbered(steps, step).key, line, mark: "" },
      step: (target === undefined ? chosen : stepNumbered(steps, target)).key,
    });
    reveal();
  };
  return {
    ...{ trace: trace.id, capabilities: trace.capabilities, address, navigate, steps },
    ...{ chosen, pinned, diffRef, selection, revealCount, select },
  };
}

/** If the selection's own step has left the pipeline, its mark is looked up in another. */
function stepOfSelection(
  own: ListedStep | null,
  steps: ListedSteps,
  chosen: ListedStep,
): ListedStep | null {
  const wanted = own ?? chosen;
  if (isPending(wanted)) return null;
  return steps.findLast((step) => step.number <= wanted.number && hasIR(step)) ?? null;
}

function lacksInput({ number, entry, record }: ListedStep): boolean {
  return number === 1 && entry < 0 && record?.problems[0]?.severity === "remark";
}

/** The step that failed, or else the first that changed the IR. It stays during a rerun. */
function useInitialStep(steps: ListedSteps): ListedStep {
  const previous = useRef<{ passes: string; index: number } | null>(null);
  const passes = steps.map(({ name }) => name).join();

  const failure = steps.find(hasFailed);
  const kept = previous.current?.passes === passes ? steps[previous.current.index] : undefined;
  if (!failure && kept && kept.status !== "skipped") return kept;

  // A log may lack the input of its first step, which then has nothing to show.
  const changed = steps.filter(({ status }) => status === "changed");
  const first = failure ?? changed.find((step) => !lacksInput(step)) ?? changed[0];
  previous.current = first ? { passes, index: steps.indexOf(first) } : null;
  return first ?? steps.find(isPending) ?? steps[0];
}
