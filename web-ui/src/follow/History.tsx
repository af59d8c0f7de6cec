import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { countOf } from "../format";
import type { OpHistory, HistoryEntry, Op } from "../protocol";
import { useViewState } from "../steps/viewState";
import { SCROLLABLE } from "./scrolling";
import { hasIR, isPartlyKnown, stepNumbered } from "../steps/listedSteps";

interface HistoryProps {
  history: OpHistory;
  fileName: string;
  /** Null where there is no editor to show it in. */
  showSource: (() => void) | null;
}

export function History({ history, fileName, showSource }: HistoryProps): JSX.Element {
  const { capabilities, steps, parent, chosen, navigate } = useViewState();
  const entries = [...history.past, ...history.future];
  // A log may lack the input of the op's maker, which then has no entry.
  const { maker } = history;
  const numbers = [...new Set([maker, ...entries].map(({ step }) => step))]
    .filter((number) => number > 0)
    .sort((left, right) => left - right);
  const hasGapsLater = steps.some((step) => step.number > history.op.step && isPartlyKnown(step));
  const lastStep = steps.findLast(hasIR)?.number ?? 0;
  // The steps of an inner trace end before the pipeline does.
  const end = parent && stepNumbered(steps, lastStep).label;
  const line = history.op.line ?? "";
  const source =
    parent && chosen.trace.outerSteps === 0
      ? `Input of step ${parent.label}, line ${line}`
      : `${capabilities.hasPipeline ? fileName : "Input"}:${line}`;
  const unlisted = history.descendantCount - history.descendants.length;
  const isPartial = !capabilities.holdsAllIR;

  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const current = list.current?.querySelector("[aria-current=true]");
    if (current) current.scrollIntoView({ block: "nearest" });
    else if (chosen.number === 0) list.current?.scrollTo({ top: 0 });
  }, [history, chosen.number]);

  return (
    <ol ref={list} class="history" aria-label="History" {...SCROLLABLE}>
      <TimelineItem
        title={
          history.op.line === null ? (
            isPartial ? (
              "The log is large, so only nearby steps are followed"
            ) : (
              "It has no source line in the file"
            )
          ) : showSource ? (
            <button class="link" title="Show it in the editor (s)" onClick={showSource}>
              {source}
            </button>
          ) : (
            source
          )
        }
      >
        {history.sourceText && history.link === "inferred" && <span class="muted">inferred</span>}
        {history.sourceText && <code title={history.sourceText}>{history.sourceText}</code>}
      </TimelineItem>
      {numbers.map((number) => {
        const step = stepNumbered(steps, number);
        const omitted = history.omitted[number];
        return (
          <TimelineItem
            isCurrent={number === chosen.number}
            title={
              <button class="link" onClick={() => navigate({ step: step.key })}>
                {`${step.label} ${step.name}`}
              </button>
            }
          >
            {isPartlyKnown(step) && (
              <p class="warning">Not established: the log does not show what this step did</p>
            )}
            {entries.filter(({ step }) => step === number).map(drawEntry)}
            {omitted !== undefined && <p class="detail">{`and ${countOf(omitted, "more op")}`}</p>}
          </TimelineItem>
        );
      })}
      {history.op.step < lastStep && !isPartial && (
        <TimelineItem title={describeResult(history, hasGapsLater, end)}>
          {history.future.length > 0 &&
            history.descendants.map((op) => (
              <p>
                <span class="fate" />
                <OpLink op={op} step={op.step} />
              </p>
            ))}
          {unlisted > 0 && <p class="detail">{`and ${countOf(unlisted, "more op")}`}</p>}
        </TimelineItem>
      )}
    </ol>
  );
}

function describeResult(history: OpHistory, hasGaps: boolean, end: string | null): string {
  const { future, descendantCount } = history;
  const steps = end ? `later step up to ${end}` : "later step";
  if (future.length === 0) return `No ${steps} ${hasGaps ? "is known to touch" : "touches"} it`;
  const when = end ? `After step ${end}` : "In the end";
  if (descendantCount === 0) return `${when} nothing is left of it`;
  return `${when} it is ${countOf(descendantCount, "op")}`;
}

interface TimelineItemProps {
  title: ComponentChildren;
  isCurrent?: boolean;
  children: ComponentChildren;
}

function TimelineItem({ title, isCurrent = false, children }: TimelineItemProps): JSX.Element {
  return (
    <li aria-current={isCurrent}>
      <h3>{title}</h3>
      {children}
    </li>
  );
}

function detailOf({ patterns, link }: HistoryEntry): string {
  const details = [
    patterns.length > 0 && `by ${patterns.join(", then ")}`,
    link === "inferred" && "its source is inferred",
    link === "lost" && "its source is unknown",
  ];
  return details.filter(Boolean).join("; ");
}

/** Consecutive entries with the same detail show it only once. */
function drawEntry(entry: HistoryEntry, index: number, ofStep: HistoryEntry[]): JSX.Element {
  const { step, fate, op, merged } = entry;
  const next = ofStep[index + 1];
  const detail = next && detailOf(next) === detailOf(entry) ? "" : detailOf(entry);
  return (
    <>
      <p>
        <span class="fate" data-fate={fate}>
          {fate}
        </span>
        <OpLink op={op} step={step} />
      </p>
      {detail && <p class="detail">{detail}</p>}
      {merged.map((other) => (
        <p>
          <span class="fate">took over</span>
          <OpLink op={other} step={step} />
        </p>
      ))}
    </>
  );
}

/** Selects the op, and shows it in the diff of `step`. */
export function OpLink({ op, step }: { op: Op; step: number }): JSX.Element {
  const { select } = useViewState();
  const onClick = (): void => select({ step: op.step, line: op.printedLine }, step);
  return (
    <button class="link op-link" title={op.text} onClick={onClick}>
      <code>{op.text}</code>
    </button>
  );
}
