// The chosen step, the diff and the selection, worked out from the address and the trace.

import { createContext } from "preact";
import { useCallback, useContext, useRef, useState } from "preact/hooks";
import { useAddress, type Address, type Navigate } from "../address";
import type { Capabilities, DiffRef, LineRef, SourceLine } from "../protocol";
import { hasFailed, hasIR, isPartlyKnown, isPending, stepNumbered, isInside } from "./listedSteps";
import type { ListedStep, ListedSteps } from "./listedSteps";

export interface ViewState {
  trace: number;
  capabilities: Capabilities;
  address: Address;
  navigate: Navigate;
  steps: ListedSteps;
  /** The step that `steps` are inside of. */
  parent: ListedStep | null;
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
  /** Selects the ops that have a location on the line. */
  selectSource: (source: SourceLine) => void;
}

export const ViewStateContext = createContext<ViewState | null>(null);

export function useViewState(): ViewState {
  const view = useContext(ViewStateContext);
  if (!view) throw new Error("There is no trace.");
  return view;
}

/** The address, and how often the selection was to be brought into view. */
export function usePageState(isLost: boolean): PageState {
  const [revealCount, setRevealCount] = useState(1);
  const reveal = useCallback(() => setRevealCount((count) => count + 1), []);
  const [address, navigate] = useAddress(reveal);
  return { address, navigate, revealCount, reveal, isLost };
}

/** The two differ if an inner step is chosen. For `outer`, the step around it is the chosen one. */
export function useViewStates(
  page: PageState,
  steps: ListedSteps,
): { outer: ViewState; innermost: ViewState } {
  const holdsChosen = (step: ListedStep): boolean =>
    step.key === page.address.step || isInside(page.address.step, step);
  const initial = useInitialStep(steps);
  const outer = viewStateOf(page, steps, null, steps.find(holdsChosen) ?? initial);
  let innermost = outer;
  for (let child; (child = innermost.chosen.children.find(holdsChosen));) {
    innermost = viewStateOf(page, innermost.chosen.inner ?? steps, innermost.chosen, child);
  }
  return { outer, innermost };
}

interface PageState extends Pick<ViewState, "address" | "navigate" | "revealCount"> {
  reveal: () => void;
  isLost: boolean;
}

function viewStateOf(
  page: PageState,
  steps: ListedSteps,
  parent: ListedStep | null,
  chosen: ListedStep,
): ViewState {
  const { navigate, revealCount } = page;
  const { id: trace, capabilities } = chosen.trace;
  const stepWithKey = (key: string | undefined): ListedStep | null =>
    steps.find((step) => step.key === key) ?? null;
  const base = stepWithKey(page.address.base);
  const pinned = base && hasIR(base) ? base : null;

  // An op is followed only among the steps of the trace that it was selected in.
  const opKey = page.address.op?.stepKey;
  const own = stepWithKey(opKey);
  const isElsewhere = !own && (parent !== null || steps.some((step) => isInside(opKey, step)));
  const address = isElsewhere ? { ...page.address, op: null } : page.address;
  const opStep = stepOfSelection(own, steps, chosen);
  const selection = address.op && opStep && { step: opStep.number, line: address.op.line };

  const other = pinned && pinned !== chosen ? pinned.number : Math.max(chosen.number - 1, 0);
  const isLoadable = !page.isLost && (parent === null || capabilities.holdsAllIR);
  const diffRef =
    isLoadable && (hasIR(chosen) || hasFailed(chosen))
      ? {
          trace,
          base: Math.min(other, chosen.number),
          step: Math.max(other, chosen.number),
          function: address.function,
          asPrinted: address.asPrinted,
        }
      : null;

  const select: ViewState["select"] = ({ step, line }, target) => {
    const { key } = target === undefined ? chosen : stepNumbered(steps, target);
    navigate({
      op: { stepKey: stepNumbered(steps, step).key, line, mark: "" },
      source: null,
      // Text that does not parse has only its input, which must not replace the user's step.
      ...(capabilities.isParsed && { step: key }),
    });
    page.reveal();
  };
  const selectSource: ViewState["selectSource"] = (source) => {
    navigate({ op: null, source });
    page.reveal();
  };
  return {
    ...{ trace, capabilities, address, navigate, steps, parent },
    ...{ chosen, pinned, diffRef, selection, revealCount, select, selectSource },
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

/** The step that failed, or else the first that changed the IR. It stays during a rerun. */
function useInitialStep(steps: ListedSteps): ListedStep {
  const previous = useRef<{ passes: string; index: number } | null>(null);
  const passes = steps.map(({ name }) => name).join();

  const failure = steps.find(hasFailed);
  const kept = previous.current?.passes === passes ? steps[previous.current.index] : undefined;
  if (!failure && kept && kept.status !== "skipped") return kept;

  const changed = steps.filter(({ status }) => status === "changed");
  const first = failure ?? changed.find((step) => !isPartlyKnown(step)) ?? changed[0];
  previous.current = first ? { passes, index: steps.indexOf(first) } : null;
  return first ?? steps.find(isPending) ?? steps[0];
}
