import "./App.css";

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Connection } from "./connection/connection";
import { Notice, Placeholder, ProblemList } from "./messages";
import { PipelineBox } from "./pipeline/PipelineBox";
import type { State } from "./protocol";
import { TraceView } from "./steps/TraceView";

export function App({ connection }: { connection: Connection }): JSX.Element {
  const [state, setState] = useState<State | null>(null);
  const [isLost, setLost] = useState(false);

  useEffect(
    () =>
      connection.listen({
        onState(next) {
          document.title = `${next.name} – MLIR Lens`;
          setState(next);
          setLost(false);
        },
        onLost: () => setLost(true),
      }),
    [connection],
  );

  if (!state) {
    return isLost ? (
      <Placeholder title="Cannot reach the server">{connection.adviceWhenLost}</Placeholder>
    ) : (
      <Placeholder title="Connecting…" busy />
    );
  }

  return (
    <>
      <PipelineBox connection={connection} state={state} />
      {isLost && (
        <Notice title="Lost the connection to the server.">{connection.adviceWhenLost}</Notice>
      )}
      {state.problems.length > 0 && <FileProblems state={state} />}
      {state.trace ? (
        <TraceView
          connection={connection}
          trace={state.trace}
          isBusy={state.busy && !isLost}
          isOutdated={state.problems.length > 0 || state.pipelineError !== null}
          isLost={isLost}
        />
      ) : state.busy && !isLost ? (
        <Placeholder title={`Reading ${state.name}…`} busy />
      ) : (
        <Placeholder title="Nothing to show yet">
          The steps appear as soon as the error above is fixed.
        </Placeholder>
      )}
    </>
  );
}

function FileProblems({ state }: { state: State }): JSX.Element {
  return (
    <Notice title={`${state.name} cannot be traced.`}>
      {state.trace && "Below is the last version that could."}
      <ProblemList problems={state.problems} />
    </Notice>
  );
}
