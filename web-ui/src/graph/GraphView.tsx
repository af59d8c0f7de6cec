import "./GraphView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Answer } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import type { Comparison, Kin, SideName } from "../protocol";
import { useReading } from "../steps/reading";
import { GraphPane } from "./GraphPane";

const NARROWEST_PAIR = 760;

export function GraphView({ kin }: { kin: Answer<Comparison, Kin> }): JSX.Element {
  const { address, navigate, comparison, chosen, pinned } = useReading();
  const frame = useRef<HTMLDivElement>(null);
  const isWide = useSize(frame).width >= NARROWEST_PAIR;

  const [wantsBoth, setWantsBoth] = useState<boolean | null>(null);
  const leftNoIR = chosen.step?.leftNoIR ?? false;
  const hasTwoSides = !leftNoIR && (chosen.step !== null || (pinned !== null && pinned !== chosen));
  const differs = pinned !== null || chosen.status !== "unchanged";
  const showsBoth = hasTwoSides && (wantsBoth ?? (isWide && differs));
  const sides: SideName[] = showsBoth ? ["before", "after"] : [leftNoIR ? "before" : "after"];

  // The function of the last selection stays when that is dropped.
  const followed = useRef("");
  if (kin.isCurrent && kin.value?.function) followed.current = kin.value.function;

  const controlFlow = address.view === "control-flow";
  const toggleKind = (): void => navigate({ view: controlFlow ? "dataflow" : "control-flow" });
  const toggleBoth = (): void => setWantsBoth(!showsBoth);
  useKeys({ c: toggleKind, u: toggleBoth });

  const isReady = comparison !== null && kin.isCurrent && frame.current !== null;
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
            comparison={isReady ? comparison : null}
            subject={address.function || followed.current}
            controlFlow={controlFlow}
            kin={kin.value ?? null}
          />
        ))}
      </div>
    </div>
  );
}
