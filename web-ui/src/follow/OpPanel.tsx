import "./OpPanel.css";

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useDebounced } from "../hooks/useDebounced";
import { IconButton } from "../Icon";
import type { LineRef, OpHistory } from "../protocol";
import { useViewState, type ViewState } from "../steps/viewState";
import { hasFailed, hasIR, isPending, labelOf, stepNumbered } from "../steps/listedSteps";
import { CopyReasons } from "./CopyReasons";
import { Explanations } from "./Explanations";
import { History } from "./History";
import { focusNextPart, SCROLLABLE } from "./scrolling";

/** A step that the user only passes through is not run again. */
const REPLAY_DELAY_MILLISECONDS = 150;

interface OpPanelProps {
  fileName: string;
  hasEditor: boolean;
  /** Is set to the line of the user's file that the selected op comes from. */
  sourceLine: { current: number | null };
}

/** The history of the selected op, and the patterns that were tried on it. */
export function OpPanel({ fileName, hasEditor, sourceLine }: OpPanelProps): JSX.Element {
  const server = useServer();
  const view = useViewState();
  const { trace, capabilities, steps, address, navigate, selection } = view;
  const { op: selected, asPrinted } = address;
  const answer = useRequest(
    "follow",
    selection && { trace, asPrinted, op: selection, mark: selected?.mark ?? "" },
    steps.filter(hasIR).length,
  );
  const history = answer.error === null ? answer.value : undefined;
  const isGone = answer.isCurrent && history === null;

  // The address gets the op's first line and its mark, by which it is found again after an edit.
  useLayoutEffect(() => {
    sourceLine.current = history?.op.line ?? null;
    // Another op that is now on its line must not look selected.
    if (selected && selected.line > 0 && isGone) {
      navigate({ op: { ...selected, line: 0 } }, true);
    }
    if (history && selected && answer.isCurrent) {
      const stepKey = stepNumbered(steps, history.op.step).key;
      navigate({ op: { stepKey, line: history.op.printedLine, mark: history.mark } }, true);
    }
    return () => void (sourceLine.current = null);
  });

  const close = (): void => navigate({ op: null });
  const line = history?.op.line ?? null;
  const showSource =
    hasEditor && line !== null && capabilities.hasPipeline
      ? () => void server.request("reveal", { line }).catch(() => undefined)
      : null;
  const [showsAll, setShowsAll] = useState(false);
  const toggleAll = (): void => setShowsAll(!showsAll);
  const panel = useRef<HTMLElement>(null);
  useKeys({
    Escape: close,
    s: () => showSource?.(),
    w: toggleAll,
    d: () => panel.current && focusNextPart(panel.current),
  });

  const problem = isGone ? "it is gone since the last edit" : answer.error;
  return (
    <aside ref={panel} class="op-panel" aria-label="Selected op" aria-busy={!answer.isCurrent}>
      <header>
        <h2>{history?.op.op ?? "Selected op"}</h2>
        <span>{history && describeOrigin(history, view)}</span>
        <IconButton icon="close" label="Clear the selection" shortcut="Esc" onClick={close} />
      </header>
      {problem !== null && <p class="muted">Cannot follow it: {problem}. Click another line.</p>}
      {history && <CopyReasons op={{ step: history.op.step, line: history.op.printedLine }} />}
      {history && (
        <div class="op-columns">
          <History history={history} fileName={fileName} showSource={showSource} />
          {!capabilities.hasPatterns ? (
            capabilities.isParsed && <NoPatterns />
          ) : (
            <Patterns
              op={answer.isCurrent ? selection : null}
              showsAll={showsAll}
              onToggle={toggleAll}
            />
          )}
        </div>
      )}
    </aside>
  );
}

function describeOrigin(
  { maker, past }: OpHistory,
  { steps, parent, chosen, capabilities }: ViewState,
): string {
  if (maker.step === 0) {
    if (parent && chosen.trace.outerSteps === 0) return `is in the input of ${labelOf(parent)}`;
    return capabilities.holdsAllIR ? "is in the input" : "";
  }
  const made = stepNumbered(steps, maker.step);
  const label = labelOf(made);
  if (maker.link === "lost") return `is first seen after ${label}; its maker is not established`;
  const pattern = past.find(({ step }) => step === maker.step)?.patterns.at(-1);
  return `was made in ${label}${pattern && pattern !== made.name ? `, by ${pattern}` : ""}`;
}

function NoPatterns(): JSX.Element {
  const { parent } = useViewState();
  return (
    <section class="patterns" aria-label="Patterns" {...SCROLLABLE}>
      <div class="op-heading">
        <h3>Patterns</h3>
      </div>
      <p class="muted">
        {parent?.canExpand
          ? "For the patterns that declined, choose the step of the pipeline that this is inside."
          : parent
            ? "These passes ran inside another, so the history is inferred from the text."
            : "These passes ran in another program, so the history is inferred from the text. " +
              "For patterns and their reasons, load the passes as a plugin."}
      </p>
    </section>
  );
}

interface PatternsProps {
  op: LineRef | null;
  showsAll: boolean;
  onToggle: () => void;
}

function Patterns({ op, showsAll, onToggle }: PatternsProps): JSX.Element {
  const { trace, steps, chosen, address } = useViewState();
  const hasRun = chosen.record !== null && (hasIR(chosen) || hasFailed(chosen));
  const last = steps.at(-1)?.number ?? 0;
  const range = showsAll ? { first: 1, last } : { first: chosen.number, last: chosen.number };
  const canAsk = showsAll ? !steps.some(isPending) : hasRun;
  const explanations = useRequest(
    "patterns",
    useDebounced(
      op && canAsk ? { trace, asPrinted: address.asPrinted, op, ...range } : null,
      REPLAY_DELAY_MILLISECONDS,
    ),
  );
  return (
    <section class="patterns" aria-label="Patterns" {...SCROLLABLE}>
      <div class="op-heading">
        <h3>{showsAll || !hasRun ? "Patterns" : `Patterns of ${chosen.name}`}</h3>
        <button
          title="Show the patterns that every step tried on this op (w)"
          aria-pressed={showsAll}
          onClick={onToggle}
        >
          All steps
        </button>
      </div>
      {showsAll || hasRun ? (
        <Explanations answer={explanations} spansSteps={showsAll} />
      ) : (
        <p class="muted">Choose a pass to see what it tried on this op, or press All steps.</p>
      )}
    </section>
  );
}
