import "./GraphView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Answer } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import { Placeholder } from "../messages";
import type { DiffRef, RelatedLines, SideName } from "../protocol";
import { AsPrintedToggle } from "../steps/AsPrintedToggle";
import { useViewState } from "../steps/viewState";
import { GraphPanes, NothingToDraw } from "./GraphPanes";
import { useGraph, type DrawnGraph } from "./useGraph";

const NARROWEST_PAIR = 760;
const MAX_CENTRES = 16;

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
  const side = showsBoth ? "both" : leftNoIR ? "before" : "after";

  // The graph stays on the function of the last selection after that is cleared.
  const followed = useRef("");
  if (related.isCurrent && related.value?.function) followed.current = related.value.function;

  const controlFlow = address.view === "control-flow";
  const toggleKind = (): void => navigate({ view: controlFlow ? "dataflow" : "control-flow" });
  const toggleBoth = (): void => setWantsBoth(!showsBoth);

  const isReady = diffRef !== null && related.isCurrent && frame.current !== null;
  const lines = {
    before: linesOn("before", related.value),
    after: linesOn("after", related.value),
  };
  const { answer, open, toggleOverview } = useGraph({
    ...{ side, controlFlow, lines },
    diffRef: isReady ? diffRef : null,
    functionToDraw: address.function || followed.current,
  });
  useKeys({ c: toggleKind, u: toggleBoth, o: toggleOverview });

  const { value: graph, asked, error } = answer;
  const fitsSelection = isReady && isSameStep(asked, diffRef);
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
        <AsPrintedToggle />
        {hasTwoSides && (
          <button title="Draw both sides (u)" aria-pressed={showsBoth} onClick={toggleBoth}>
            Before and after
          </button>
        )}
      </div>
      <div class={isWide ? "graphs" : "graphs stacked"}>
        {error !== null ? (
          <Placeholder title="Cannot draw this graph">{error}</Placeholder>
        ) : graph === undefined || !asked ? (
          <Placeholder title="Drawing…" busy />
        ) : graph === null ? (
          <NothingToDraw side={asked.side} functionToDraw={asked.functionToDraw} />
        ) : (
          <GraphPanes
            {...{ graph, asked }}
            isBusy={!answer.isCurrent}
            selection={fitsSelection ? { lines, related: related.value ?? null } : null}
            onOpen={open}
          />
        )}
      </div>
      {graph && error === null && (
        <Footer
          graph={graph}
          hasSelection={lines.before.length + lines.after.length > 0}
          onToggleOverview={toggleOverview}
        />
      )}
    </div>
  );
}

interface FooterProps {
  graph: DrawnGraph;
  hasSelection: boolean;
  onToggleOverview: () => void;
}

/** Says what the graph leaves out. */
function Footer({ graph, hasSelection, onToggleOverview }: FooterProps): JSX.Element | null {
  const [first = "", last = first] = graph.sides.map(({ hidden }) => hidden);
  const hidden =
    first === last
      ? last
      : [first && `Before: ${first}`, last && `After: ${last}`].filter(Boolean).join(" ");
  const hasTypes = graph.sides.every((side) => side.hasTypes);
  if (hidden === "" && hasTypes) return null;
  return (
    <footer class="graph-hidden">
      {hidden && `${hidden} Click a ▸ to see more. `}
      {!hasTypes && "Loading the types… "}
      {hidden && hasSelection && (
        <button class="link" title="(o)" onClick={onToggleOverview}>
          {graph.isNeighbourhood ? "Show the whole function" : "Show the selection's neighbours"}
        </button>
      )}
    </footer>
  );
}

/** The lines that stand for the selection, even on a side where it has no relatives. */
function linesOn(side: SideName, related: RelatedLines | undefined): number[] {
  const nearest = related?.nearest[side];
  const selected = related?.[side] ?? [];
  return selected.length > 0 ? selected.slice(-MAX_CENTRES) : nearest ? [nearest] : [];
}

function isSameStep(one: DiffRef | undefined, other: DiffRef): boolean {
  return one?.trace === other.trace && one.base === other.base && one.step === other.step;
}
