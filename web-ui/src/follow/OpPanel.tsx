import "./OpPanel.css";

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useSettled } from "../hooks/useSettled";
import { IconButton } from "../Icon";
import type { Biography, LineRef, TraceKind } from "../protocol";
import { useReading } from "../steps/reading";
import { hasFailed, hasIR, isAwaited, isLog, stageNumbered } from "../steps/stages";
import { Findings } from "./Findings";
import { History } from "./History";

/** A step that the reader only passes through is not run again. */
const MILLISECONDS_BEFORE_A_REPLAY = 150;

interface OpPanelProps {
  fileName: string;
  hasEditor: boolean;
  /** Is kept at the line of the file that the selected op stems from. */
  sourceLine: { current: number | null };
}

/** The history of the selected op, and the patterns that were tried on it. */
export function OpPanel({ fileName, hasEditor, sourceLine }: OpPanelProps): JSX.Element {
  const server = useServer();
  const { trace, kind, stages, address, navigate, selection } = useReading();
  const { op: selected } = address;
  const answer = useRequest(
    "follow",
    selection && { trace, op: selection, mark: selected?.mark ?? "" },
    stages.filter(hasIR).length,
  );
  const life = answer.error === null ? answer.value : undefined;

  // The address gets the op's first line and its mark, by which it is found again after an edit.
  useLayoutEffect(() => {
    sourceLine.current = life?.op.line ?? null;
    // Whatever has come to stand on its line must not look selected.
    if (selected && selected.line > 0 && answer.error?.includes("is gone")) {
      navigate({ op: { ...selected, line: 0 } }, true);
    }
    if (life && selected && answer.isCurrent) {
      const stage = stageNumbered(stages, life.op.step).key;
      navigate({ op: { stage, line: life.op.printedLine, mark: life.mark } }, true);
    }
    return () => void (sourceLine.current = null);
  });

  const close = (): void => navigate({ op: null });
  const line = life?.op.line ?? null;
  const showSource =
    hasEditor && line !== null && !isLog(kind)
      ? () => void server.request("reveal", { line }).catch(() => undefined)
      : null;
  const [asksAll, setAsksAll] = useState(false);
  const toggleAll = (): void => setAsksAll(!asksAll);
  useKeys({ Escape: close, s: () => showSource?.(), w: toggleAll });

  const problem = answer.error;
  return (
    <aside class="op-panel" aria-label="Selected op" aria-busy={!answer.isCurrent}>
      <header>
        <h2>{life?.op.op ?? "Selected op"}</h2>
        <span>{life && describeOrigin(life, kind)}</span>
        <IconButton icon="close" label="Drop the selection" shortcut="Esc" onClick={close} />
      </header>
      {problem !== null && <p class="muted">Cannot follow it: {problem}. Click another line.</p>}
      {problem === null && life && (
        <div class="op-columns">
          <History life={life} fileName={fileName} showSource={showSource} />
          {kind !== "live" ? (
            <NoPatterns />
          ) : (
            <Patterns
              op={answer.isCurrent ? selection : null}
              asksAll={asksAll}
              onToggle={toggleAll}
            />
          )}
        </div>
      )}
    </aside>
  );
}

function describeOrigin({ past }: Biography, kind: TraceKind): string {
  const birth = past.findLast(({ fate }) => fate === "created");
  if (!birth) return kind === "large log" ? "" : "is in the input";
  const pattern = birth.patterns.at(-1);
  return `was made in step ${birth.step}, ${birth.pass}${pattern ? `, by ${pattern}` : ""}`;
}

function NoPatterns(): JSX.Element {
  return (
    <section class="patterns" aria-label="Patterns">
      <div class="op-heading">
        <h3>Patterns</h3>
      </div>
      <p class="muted">
        These passes ran in another program, so the history is inferred from the text. For patterns
        and their reasons, load the passes as a plugin.
      </p>
    </section>
  );
}

interface PatternsProps {
  op: LineRef | null;
  asksAll: boolean;
  onToggle: () => void;
}

function Patterns({ op, asksAll, onToggle }: PatternsProps): JSX.Element {
  const { trace, stages, chosen } = useReading();
  const hasRun = chosen.step !== null && (hasIR(chosen) || hasFailed(chosen));
  const last = stages.at(-1)?.number ?? 0;
  const steps = asksAll ? { first: 1, last } : { first: chosen.number, last: chosen.number };
  const canAsk = asksAll ? !stages.some(isAwaited) : hasRun;
  const findings = useRequest(
    "patterns",
    useSettled(op && canAsk ? { trace, op, ...steps } : null, MILLISECONDS_BEFORE_A_REPLAY),
  );
  return (
    <section class="patterns" aria-label="Patterns">
      <div class="op-heading">
        <h3>{asksAll || !hasRun ? "Patterns" : `Patterns of ${chosen.name}`}</h3>
        <button
          title="Ask every step why it left this op (w)"
          aria-pressed={asksAll}
          onClick={onToggle}
        >
          All steps
        </button>
      </div>
      {asksAll || hasRun ? (
        <Findings answer={findings} spansSteps={asksAll} />
      ) : (
        <p class="muted">Choose a pass to see what it tried on this op, or ask all steps.</p>
      )}
    </section>
  );
}
