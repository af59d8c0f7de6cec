import "./GraphView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Answer } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import type { DiffRef, RelatedLines, SideName } from "../protocol";
import { useViewState } from "../steps/viewState";
import { GraphPane } from "./GraphPane";

const NARROWEST_PAIR = 760;

export function GraphView({ related }: { related: Answer<DiffRef, RelatedLines> }): JSX.Element {
  const { address, navigate, diffRef, chosen, pinned } = useViewState();
  const frame = useRef<HTMLDivElement>(null);
  const isWide = useSize(frame).width >= NARROWEST_PAIR;

  const [wantsBoth, setWantsBoth] = useState<boolean | null>(null);
  const leftNoIR = chosen.record?.leftNoIR ?? false;
  const hasTwoSides =
    !leftNoIR && (chosen.record !== null || (pinned !== null && pinned !== chosen));
  const differs = pinned !== null || chosen.status !== "unchanged";
  const showsBoth = hasTwoSides && (wantsBoth ?? (isWide && differs));
  const sides: SideName[] = showsBoth ? ["before", "after"] : [leftNoIR ? "before" : "after"];

  // The graph stays on the function of the last selection after that is cleared.
  const followed = useRef("");
  if (related.isCurrent && related.value?.function) followed.current = related.value.function;

  const controlFlow = address.view === "control-flow";
  const toggleKind = (): void => navigate({ view: controlFlow ? "dataflow" : "control-flow" });
  const toggleBoth = (): void => setWantsBoth(!showsBoth);
  useKeys({ c: toggleKind, u: toggleBoth });

  const isReady = diffRef !== null && related.isCurrent && frame.current !== null;
  return (
    <div ref={frame} class="view">
      <div class="toolbar">
        <button
          title="Values and their uses (c)"
          aria-pressed={!controlFlow}
          onClick={() => controlFlow && toggleKind()}
        >
          Dataflow
        </button>
        <button
          title="Blocks and branches (c)"
          aria-pressed={controlFlow}
          onClick={() => controlFlow || toggleKind()}
        >
          Control flow
        </button>
        <span class="spacer" />
        {hasTwoSides && (
          <button title="Draw both sides (u)" aria-pressed={showsBoth} onClick={toggleBoth}>
            Before and after
          </button>
        )}
      </div>
      <div class={isWide ? "graphs" : "graphs stacked"}>
        {sides.map((side) => (
          <GraphPane
            key={side}
            side={side}
            title={showsBoth ? { before: "Before", after: "After" }[side] : ""}
            diffRef={isReady ? diffRef : null}
            functionToDraw={address.function || followed.current}
            controlFlow={controlFlow}
            related={related.value ?? null}
          />
        ))}
      </div>
    </div>
  );
}
