import "./StepView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Connection } from "../connection/connection";
import { DiffView } from "../diff/DiffView";
import { Places } from "../diff/places";
import { FIRST_GRAPH, GraphView } from "../graph/GraphView";
import { useKeys } from "../hooks/useKeys";
import { Placeholder, ProblemList } from "../messages";
import type { Step, StepRef } from "../protocol";
import { hasFailed, hasMessages, isAwaited, type Stage } from "./stages";

interface StepViewProps {
  connection: Connection;
  stage: Stage;
  /** Null while the stage's IR cannot be fetched. */
  source: StepRef | null;
  isLost: boolean;
}

export function StepView({ connection, stage, source, isLost }: StepViewProps): JSX.Element {
  const [showsGraph, setShowsGraph] = useState(false);
  // These two live here so that they outlast the views that use them.
  const [places] = useState(() => new Places());
  const [graphChoice, setGraphChoice] = useState(FIRST_GRAPH);
  useKeys({ g: () => setShowsGraph(!showsGraph) });

  // While a stage is traced again, or the server is away, what it last showed stays on screen.
  const shownKey = useRef<string | null>(null);
  const keepsView = shownKey.current === stage.key && (isAwaited(stage) || isLost);
  const hasView = source !== null || keepsView;
  shownKey.current = hasView ? stage.key : null;

  const { step } = stage;
  return (
    <section class="step-view" aria-label="Chosen step">
      <header>
        <h2>{stage.name}</h2>
        {step && <Configuration step={step} />}
        <div class="tabs" role="tablist">
          <button role="tab" aria-selected={!showsGraph} onClick={() => setShowsGraph(false)}>
            Diff
          </button>
          <button role="tab" aria-selected={showsGraph} onClick={() => setShowsGraph(true)}>
            Graph
          </button>
        </div>
      </header>
      {step && hasMessages(stage) && !hasFailed(stage) && (
        <details class="step-messages" open>
          <summary>Output</summary>
          <Messages step={step} />
        </details>
      )}
      {!hasView ? (
        <WithoutIR stage={stage} />
      ) : showsGraph ? (
        <GraphView
          connection={connection}
          source={source}
          stageKey={stage.key}
          choice={graphChoice}
          onChoose={setGraphChoice}
        />
      ) : (
        <DiffView connection={connection} source={source} place={places.of(stage.key)} />
      )}
    </section>
  );
}

function Configuration({ step }: { step: Step }): JSX.Element {
  const text = [step.anchor && `on ${step.anchor}`, step.options].filter(Boolean).join(" · ");
  return (
    <span class="step-configuration" title={text}>
      {text}
    </span>
  );
}

function Messages({ step }: { step: Step }): JSX.Element {
  return (
    <>
      <ProblemList problems={step.problems} />
      {step.output && <pre aria-label="What the pass printed">{step.output}</pre>}
    </>
  );
}

function WithoutIR({ stage }: { stage: Stage }): JSX.Element {
  if (stage.step && hasFailed(stage)) {
    return (
      <div class="step-failure" role="alert">
        <h3 class="error">{`This pass ${stage.status}`}</h3>
        <p class="muted">The trace ends here. The step before holds the IR that it was given.</p>
        <Messages step={stage.step} />
      </div>
    );
  }
  if (stage.status === "running") return <Placeholder title={`Running ${stage.name}…`} busy />;
  if (stage.status === "waiting") return <Placeholder title="Waiting for earlier steps…" busy />;
  if (stage.status === "skipped") {
    return <Placeholder title="Not run">The trace ended before this step.</Placeholder>;
  }
  return <Placeholder title="Not loaded">Showing this step takes the server.</Placeholder>;
}
