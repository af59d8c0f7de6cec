import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useServer } from "../connection/connection";
import { OpPanel } from "../follow/OpPanel";
import { useRequest } from "../hooks/useAnswer";
import type { State, Trace } from "../protocol";
import { ReadingContext, useReadingOf, type Reading } from "./reading";
import { hasFailed, hasIR, narrowed, stagesOf } from "./stages";
import { StepList } from "./StepList";
import { StepView } from "./StepView";

interface TraceViewProps {
  state: State;
  trace: Trace;
  isLost: boolean;
}

export function TraceView({ state, trace, isLost }: TraceViewProps): JSX.Element {
  const stages = stagesOf(trace, state.busy && !isLost);
  const reading = useReadingOf(trace, stages, isLost);
  const wanted = reading.address.function;

  const finished = stages.filter(hasIR).length;
  const census = useRequest(
    "census",
    isLost ? null : { trace: trace.id, function: wanted },
    finished,
  );
  const censuses = census.value ?? [];
  const isNarrowed = wanted !== "" && census.asked?.function === wanted;

  const followedLine = useRef<number | null>(null);
  useEditorCursor(state, reading, followedLine);
  useOpeningOnFailure(state, reading);
  return (
    <ReadingContext.Provider value={reading}>
      <main class="trace">
        <StepList
          stages={isNarrowed ? narrowed(stages, censuses) : stages}
          censuses={censuses}
          entries={trace.entries}
          isBusy={state.busy}
          isStale={
            trace.kind !== "text" && (state.problems.length > 0 || state.pipelineError !== null)
          }
        />
        <section class="step-view" aria-label="Chosen step">
          <StepView isLost={isLost} />
          {reading.address.op && (
            <OpPanel fileName={state.name} hasEditor={state.hasEditor} sourceLine={followedLine} />
          )}
        </section>
      </main>
    </ReadingContext.Provider>
  );
}

/** Goes to the step at which a new pipeline fails. An edit of the file leaves the reader alone. */
function useOpeningOnFailure({ pipeline, busy }: State, { stages, navigate }: Reading): void {
  const lastPipeline = useRef(pipeline);
  useEffect(() => {
    if (busy || pipeline === lastPipeline.current) return;
    lastPipeline.current = pipeline;
    const failure = stages.find(hasFailed);
    if (failure) navigate({ step: failure.key });
  });
}

/** Selects the op that the editor's cursor goes to, once the trace is of the editor's text. */
function useEditorCursor(
  { cursor, busy, problems }: State,
  { trace, kind, select, navigate }: Reading,
  followedLine: { current: number | null },
): void {
  const server = useServer();
  const lastMove = useRef(cursor?.view ? undefined : cursor?.move);
  useEffect(() => {
    if (!cursor || cursor.move === lastMove.current || busy) return;
    // The lines of a stale trace are not the editor's.
    const isStale = problems.length > 0 && kind !== "text";
    if (isStale && !cursor.view) return;
    lastMove.current = cursor.move;
    if (cursor.view) navigate({ view: cursor.view });
    if (isStale) return;
    // A jump to the source of the selected op must not replace that op.
    if (cursor.line === followedLine.current) return;
    server.request("opOfSource", { trace, line: cursor.line }).then(
      (op) => {
        if (op && lastMove.current === cursor.move) {
          select({ step: 0, line: op.printedLine });
        }
      },
      () => undefined,
    );
  });
}
