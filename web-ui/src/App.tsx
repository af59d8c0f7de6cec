import "./App.css";

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useServer } from "./connection/connection";
import { Notice, Placeholder, ProblemList } from "./messages";
import { PipelineBar } from "./pipeline/PipelineBar";
import type { ServerEvent, State } from "./protocol";
import { usePendingCursor } from "./steps/editorCursor";
import { TraceView } from "./steps/TraceView";

export function App(): JSX.Element {
  const connection = useServer();
  const [state, setState] = useState<State | null>(null);
  const [loss, setLoss] = useState<{ reason: string | undefined } | null>(null);
  const isLost = loss !== null;
  const cursor = usePendingCursor(state);

  useEffect(
    () =>
      connection.listen({
        onEvent(event) {
          if (event.event === "state") document.title = `${event.data.name} – MLIR Lens`;
          setState((current) => applyEvent(current, event));
          setLoss(null);
        },
        onLost: (reason) => setLoss({ reason }),
      }),
    [connection],
  );

  if (loss?.reason) return <Placeholder title="Cannot open the file">{loss.reason}</Placeholder>;
  if (!state) {
    return isLost ? (
      <Placeholder title="Cannot reach the server">{connection.adviceWhenLost}</Placeholder>
    ) : (
      <Placeholder title="Connecting…" busy />
    );
  }

  return (
    <>
      <PipelineBar state={state} />
      {state.trace ? (
        <TraceView state={state} trace={state.trace} isLost={isLost} cursor={cursor} />
      ) : (
        <WithoutTrace state={state} />
      )}
      {/* Notices come and go as the user types. At the bottom they shift nothing. */}
      {state.trace && state.problems.length > 0 && (
        <Notice title={`${failureOf(state)}.`}>
          {!state.trace.capabilities.isParsed
            ? "It is shown as it is written."
            : "The steps above are stale: they are from its last good version."}
          <ProblemList problems={state.problems} />
        </Notice>
      )}
      {isLost && (
        <Notice title="Lost the connection to the server.">{connection.adviceWhenLost}</Notice>
      )}
    </>
  );
}

function applyEvent(state: State | null, { event, data }: ServerEvent): State | null {
  if (event === "state") return { trace: null, ...state, ...data };
  if (event === "cursor") return state && { ...state, cursor: data };
  if (!state?.trace) return state;
  const steps = state.trace.steps.toSpliced(data.first, data.steps.length, ...data.steps);
  return { ...state, trace: { ...state.trace, steps } };
}

function failureOf({ name, chunk, tool }: State): string {
  return `${chunk === null ? name : `Chunk ${chunk} of ${name}`} cannot be traced${tool && ` by ${tool}`}`;
}

function WithoutTrace({ state }: { state: State }): JSX.Element {
  if (state.problems.length > 0) {
    return (
      <Placeholder title={failureOf(state)}>
        <ProblemList problems={state.problems} />
      </Placeholder>
    );
  }
  if (state.pipelineError) {
    return <Placeholder title="No steps yet">Correct the pipeline and press Enter.</Placeholder>;
  }
  return <Placeholder title={`Reading ${state.name}…`} busy />;
}
