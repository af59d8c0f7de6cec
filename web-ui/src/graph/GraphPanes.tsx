import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import type { Size } from "../hooks/useSize";
import { Placeholder } from "../messages";
import type { GraphParams, RelatedLines, SideName } from "../protocol";
import { hasIR, stepNumbered } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";
import { Canvas } from "./Canvas";
import { changedNodes, nodesOnLines, nodeToFocus, opensInto, selectableLines } from "./nodes";
import { SaveButtons } from "./SaveButtons";
import { useCamera } from "./useCamera";
import { sidesOf, type DrawnGraph, type DrawnSide, type GraphSubject } from "./useGraph";

const TITLES = { before: "Before", after: "After" };

interface GraphPanesProps {
  graph: DrawnGraph;
  asked: GraphParams;
  isBusy: boolean;
  /** Null while another step's graph is loading, since the lines do not fit this one. */
  selection: { lines: GraphSubject["lines"]; related: RelatedLines | null } | null;
  onOpen: (id: string) => void;
}

/** A pane for each side, all of one drawing and with one camera. */
export function GraphPanes({
  graph,
  asked,
  isBusy,
  selection,
  onOpen,
}: GraphPanesProps): JSX.Element {
  const { steps, select } = useViewState();
  const { drawing, sides } = graph;

  const focus = useRef<string | undefined>(undefined);
  if (selection) {
    focus.current = sides
      .map(({ side, nodes }) => nodeToFocus(nodes, selection.lines[side]))
      .findLast((id) => id !== undefined);
  }
  const lastOpened = asked.opened.at(-1);
  const pivotIn = (nodes: DrawnSide["nodes"]): [string, string] | undefined =>
    lastOpened === undefined ? undefined : opensInto(nodes, lastOpened);
  const [screen, setScreen] = useState<Size>({ width: 0, height: 0 });
  const camera = useCamera(
    {
      drawing,
      identity: JSON.stringify([
        ...[stepNumbered(steps, asked.step).key, graph.function, asked.side, asked.controlFlow],
        ...[asked.centres, asked.centresBefore],
      ]),
      focus: focus.current,
      changed: sides.flatMap(({ nodes }) => changedNodes(nodes)),
      pivot: pivotIn({ ...sides[0]?.nodes, ...sides[1]?.nodes }),
    },
    screen,
  );

  function selectLine({ step }: DrawnSide, line: number | undefined): void {
    if (line !== undefined && hasIR(stepNumbered(steps, step))) select({ step, line });
  }
  function selectNeighbour(direction: "previous" | "next"): void {
    const last = sides.at(-1);
    if (!last || !selection) return;
    const lines = selection.lines[last.side];
    const all = selectableLines(last.nodes);
    selectLine(
      last,
      direction === "previous"
        ? all.findLast((line) => line < (lines[0] ?? Infinity))
        : all.find((line) => line > (lines.at(-1) ?? 0)),
    );
  }
  useKeys({ "[": () => selectNeighbour("previous"), "]": () => selectNeighbour("next") });

  function paneOf(side: SideName): JSX.Element {
    const drawn = sides.find((one) => one.side === side);
    if (!drawn) return <NothingToDraw key={side} side={side} functionToDraw={graph.function} />;
    const { nodes, shapes } = drawn;
    const title = asked.side === "both" ? TITLES[side] : "";
    return (
      <section key={side} class="graph-pane" aria-label={title || "Function"} aria-busy={isBusy}>
        <header>
          <h3>{title}</h3>
          <code title={graph.function}>@{graph.function}</code>
          <SaveButtons asked={asked} side={side} />
        </header>
        <Canvas
          {...{ shapes, nodes, camera }}
          selected={nodesOnLines(nodes, selection?.related?.[side] ?? [])}
          lastOpened={pivotIn(nodes)?.[1]}
          onActivate={(id) =>
            nodes[id]?.opens ? onOpen(id) : selectLine(drawn, nodes[id]?.lines?.[0])
          }
          onResize={setScreen}
        />
      </section>
    );
  }
  return <>{sidesOf(asked).map(paneOf)}</>;
}

export function NothingToDraw(props: Pick<GraphParams, "side" | "functionToDraw">): JSX.Element {
  const when = sidesOf(props).join(" and ");
  const what = props.functionToDraw === "" ? "no functions" : `no function ${props.functionToDraw}`;
  return (
    <Placeholder title="Nothing to draw">{`The IR ${when} this step has ${what}.`}</Placeholder>
  );
}
