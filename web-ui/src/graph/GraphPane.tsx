import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { useAnswer, useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { Placeholder } from "../messages";
import type { DiffRef, Graph, GraphParams, RelatedLines, SideName } from "../protocol";
import { download, TaskButton } from "../saving";
import { useViewState } from "../steps/viewState";
import { hasIR, stepNumbered } from "../steps/listedSteps";
import { Canvas } from "./Canvas";
import { readDrawing } from "./drawing";
import { nodesOnLines, opensInto, selectableLines } from "./nodes";

const MAX_CENTRES = 16;

interface GraphPaneProps {
  side: SideName;
  title: string;
  /** While null, the last graph stays. */
  diffRef: DiffRef | null;
  functionToDraw: string;
  controlFlow: boolean;
  related: RelatedLines | null;
}

/** Which part of a large function is drawn. It is reset when `identity` changes. */
interface GraphScope {
  identity: string;
  functionToDraw: string;
  /** The selection's lines when the scope was set. */
  lines: number[];
  isOverview: boolean;
  opened: string[];
}

const UNOPENED = { isOverview: false, opened: [] };

export function GraphPane(props: GraphPaneProps): JSX.Element {
  const { side, title, diffRef, functionToDraw, controlFlow, related } = props;
  const server = useServer();
  const { steps, select } = useViewState();
  const [, redraw] = useState({});

  const nearest = related?.nearest[side];
  const selected = related?.[side] ?? [];
  const lines = selected.length > 0 ? selected.slice(-MAX_CENTRES) : nearest ? [nearest] : [];
  const scope = useRef<GraphScope>({ identity: "", functionToDraw, lines, ...UNOPENED });
  const drawn = useRef<Graph | null>(null);
  if (diffRef) {
    const wanted = { identity: JSON.stringify([diffRef, controlFlow]), functionToDraw, lines };
    scope.current = updatedScope(scope.current, wanted, drawn.current);
  }
  function changeScope(change: Partial<GraphScope>): void {
    scope.current = { ...scope.current, ...change };
    redraw({});
  }

  const { isOverview, opened } = scope.current;
  const centres = isOverview ? [] : scope.current.lines;
  const params: GraphParams | null = diffRef && {
    ...diffRef,
    ...{ side, controlFlow, centres, opened, format: "svg" },
    functionToDraw: scope.current.functionToDraw,
  };
  const [typesVersion, setTypesVersion] = useState(0);
  const answer = useAnswer(
    params,
    async (asked) => {
      const graph = await server.request("graph", asked);
      return graph && { ...graph, shapes: readDrawing(graph.drawing) };
    },
    typesVersion,
  );
  const graph = answer.value;
  drawn.current = graph ?? null;

  const step = (side === "before" ? answer.asked?.base : answer.asked?.step) ?? 0;
  const types = useRequest(
    "types",
    diffRef && answer.isCurrent && graph?.hasTypes === false
      ? { trace: diffRef.trace, step, function: graph.function }
      : null,
    typesVersion,
  );
  const areTypesReady = types.isCurrent && types.value?.isComplete === true;
  useLayoutEffect(() => {
    if (areTypesReady) setTypesVersion((count) => count + 1);
  }, [areTypesReady]);

  // While another step's graph is loading, the selection's lines do not fit this one.
  const focus = useRef<string | undefined>(undefined);
  if (graph && diffRef && isSameStep(answer.asked, diffRef)) {
    focus.current = nodesOnLines(graph, lines).findLast((id) => !graph.nodes[id]?.opens);
  }

  function selectLine(line: number | undefined): void {
    if (line !== undefined && hasIR(stepNumbered(steps, step))) select({ step, line });
  }
  function activate(id: string): void {
    const node = graph?.nodes[id];
    if (node?.opens) changeScope({ opened: [...opened, id] });
    else selectLine(node?.lines?.[0]);
  }
  const toggleOverview = (): void =>
    changeScope({ isOverview: graph?.isNeighbourhood ?? false, lines, opened: [] });
  const all = graph ? selectableLines(graph) : [];
  useKeys({
    o: toggleOverview,
    ...((side === "after" || title === "") && {
      "[": () => selectLine(all.findLast((line) => line < (lines[0] ?? Infinity))),
      "]": () => selectLine(all.find((line) => line > (lines.at(-1) ?? 0))),
    }),
  });

  if (answer.error !== null) {
    return <Placeholder title="Cannot draw this graph">{answer.error}</Placeholder>;
  }
  if (graph === undefined || !answer.asked) return <Placeholder title="Drawing…" busy />;
  if (graph === null) {
    const what = functionToDraw === "" ? "no functions" : `no function ${functionToDraw}`;
    return (
      <Placeholder title="Nothing to draw">{`The IR ${side} this step has ${what}.`}</Placeholder>
    );
  }

  const { asked } = answer;
  async function save(format: GraphParams["format"]): Promise<string> {
    const { drawing = "" } = (await server.request("graph", { ...asked, format })) ?? {};
    const bytes =
      format === "png" ? Uint8Array.from(atob(drawing), (c) => c.charCodeAt(0)) : drawing;
    return download(`${graph?.function ?? "graph"}.${format}`, bytes);
  }

  const lastOpened = asked.opened.at(-1);
  return (
    <section class="graph-pane" aria-label={title || "Function"} aria-busy={!answer.isCurrent}>
      <header>
        <h3>{title}</h3>
        <code title={graph.function}>@{graph.function}</code>
        {(["svg", "png", "dot"] as const).map((format) => (
          <TaskButton title={`Save this graph as ${format.toUpperCase()}`} run={() => save(format)}>
            {format.toUpperCase()}
          </TaskButton>
        ))}
      </header>
      <Canvas
        drawing={graph.shapes}
        nodes={graph.nodes}
        identity={JSON.stringify([
          stepNumbered(steps, step).key,
          graph.function,
          asked.controlFlow,
          asked.centres,
        ])}
        selected={diffRef && isSameStep(asked, diffRef) ? nodesOnLines(graph, selected) : []}
        focus={focus.current}
        pivot={lastOpened === undefined ? undefined : opensInto(graph, lastOpened)}
        onActivate={activate}
      />
      {(graph.hidden !== "" || !graph.hasTypes) && (
        <footer class="graph-hidden">
          {graph.hidden} {graph.hidden && "Click a ▸ to see more. "}
          {!graph.hasTypes && "Loading the types… "}
          {graph.hidden && lines.length > 0 && (
            <button class="link" title="(o)" onClick={toggleOverview}>
              {graph.isNeighbourhood
                ? "Show the whole function"
                : "Show the selection's neighbours"}
            </button>
          )}
        </footer>
      )}
    </section>
  );
}

function isSameStep(one: DiffRef | undefined, other: DiffRef): boolean {
  return one?.trace === other.trace && one.base === other.base && one.step === other.step;
}

/** The scope stays as long as the selection is among the nodes that are drawn. */
function updatedScope(
  scope: GraphScope,
  wanted: Pick<GraphScope, "identity" | "functionToDraw" | "lines">,
  drawn: Graph | null,
): GraphScope {
  const { identity, functionToDraw, lines } = wanted;
  const isDrawn = drawn && nodesOnLines(drawn, lines).some((id) => !drawn.nodes[id]?.opens);
  const showsSelection = lines.length === 0 || isDrawn || String(lines) === String(scope.lines);
  // The first selection names the function that is drawn already.
  const isDrawnFunction = scope.functionToDraw === "" && functionToDraw === drawn?.function;
  const isSame =
    identity === scope.identity && (functionToDraw === scope.functionToDraw || isDrawnFunction);
  return isSame && showsSelection ? scope : { ...wanted, ...UNOPENED };
}
