import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { useAnswer, useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { Placeholder } from "../messages";
import type { Comparison, Graph, GraphParams, Kin, SideName } from "../protocol";
import { download, TaskButton } from "../saving";
import { useReading } from "../steps/reading";
import { hasIR, stageNumbered } from "../steps/stages";
import { Canvas } from "./Canvas";
import { readDrawing } from "./drawing";
import { nodesOnLines, opensInto, selectableLines } from "./nodes";

const CENTRES = 16;

interface GraphPaneProps {
  side: SideName;
  title: string;
  /** While null, the last graph stays. */
  comparison: Comparison | null;
  subject: string;
  controlFlow: boolean;
  kin: Kin | null;
}

/** Which part of a large function is drawn. It holds for one scene. */
interface Framing {
  scene: string;
  subject: string;
  /** The selection's lines when it was last drawn round them, or was asked not to be. */
  lines: number[];
  isOverview: boolean;
  opened: string[];
}

export function GraphPane(props: GraphPaneProps): JSX.Element {
  const { side, title, comparison, subject, controlFlow, kin } = props;
  const server = useServer();
  const { stages, select } = useReading();
  const [, redraw] = useState({});

  const nearest = kin?.nearest[side];
  const selected = kin?.[side] ?? [];
  const lines = selected.length > 0 ? selected.slice(-CENTRES) : nearest ? [nearest] : [];
  const framing = useRef<Framing>({ scene: "", subject, lines, isOverview: false, opened: [] });
  const drawn = useRef<Graph | null>(null);
  if (comparison) {
    const wanted = { scene: JSON.stringify([comparison, controlFlow]), subject, lines };
    framing.current = reframed(framing.current, wanted, drawn.current);
  }
  function reframe(change: Partial<Framing>): void {
    framing.current = { ...framing.current, ...change };
    redraw({});
  }

  const { isOverview, opened } = framing.current;
  const centres = isOverview ? [] : framing.current.lines;
  const params: GraphParams | null = comparison && {
    ...comparison,
    ...{ side, subject: framing.current.subject, controlFlow, centres, opened, format: "svg" },
  };
  const [typings, setTypings] = useState(0);
  const answer = useAnswer(params && { ...params, typings }, async (asked) => {
    const graph = await server.request("graph", asked);
    return graph && { ...graph, shapes: readDrawing(graph.drawing) };
  });
  const graph = answer.value;
  drawn.current = graph ?? null;

  const step = (side === "before" ? answer.asked?.base : answer.asked?.step) ?? 0;
  const types = useRequest(
    "types",
    comparison && answer.isCurrent && graph?.hasTypes === false
      ? { trace: comparison.trace, step, function: graph.function }
      : null,
    typings,
  );
  const haveTypesCome = types.isCurrent && types.value?.isComplete === true;
  useLayoutEffect(() => {
    if (haveTypesCome) setTypings((count) => count + 1);
  }, [haveTypesCome]);

  // While another step's graph is on its way, the selection's lines are not those of this one.
  const focus = useRef<string | undefined>(undefined);
  if (graph && comparison && isSameStep(answer.asked, comparison)) {
    focus.current = nodesOnLines(graph, lines).findLast((id) => !graph.nodes[id]?.opens);
  }

  function selectLine(line: number | undefined): void {
    if (line !== undefined && hasIR(stageNumbered(stages, step))) select({ step, line });
  }
  function activate(id: string): void {
    const node = graph?.nodes[id];
    if (node?.opens) reframe({ opened: [...opened, id] });
    else selectLine(node?.lines?.[0]);
  }
  const toggleOverview = (): void =>
    reframe({ isOverview: graph?.isNeighbourhood ?? false, lines, opened: [] });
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
    const what = subject === "" ? "no functions" : `no function ${subject}`;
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
        scene={JSON.stringify([
          stageNumbered(stages, step).key,
          graph.function,
          asked.controlFlow,
          asked.centres,
        ])}
        selected={comparison && isSameStep(asked, comparison) ? nodesOnLines(graph, selected) : []}
        focus={focus.current}
        pivot={lastOpened === undefined ? undefined : opensInto(graph, lastOpened)}
        onActivate={activate}
      />
      {(graph.hidden !== "" || !graph.hasTypes) && (
        <footer class="graph-hidden">
          {graph.hidden} {graph.hidden && "Click a ▸ to see more. "}
          {!graph.hasTypes && "Types are on their way. "}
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

function isSameStep(one: Comparison | undefined, other: Comparison): boolean {
  return one?.trace === other.trace && one.base === other.base && one.step === other.step;
}

/** A graph holds still while the selection is in it. */
function reframed(
  framing: Framing,
  wanted: Pick<Framing, "scene" | "subject" | "lines">,
  drawn: Graph | null,
): Framing {
  const { scene, subject, lines } = wanted;
  const isDrawn = drawn && nodesOnLines(drawn, lines).some((id) => !drawn.nodes[id]?.opens);
  const holds = lines.length === 0 || isDrawn || String(lines) === String(framing.lines);
  // The first selection names the function that is drawn already.
  const isDrawnFunction = framing.subject === "" && subject === drawn?.function;
  const isSame = scene === framing.scene && (subject === framing.subject || isDrawnFunction);
  return isSame && holds ? framing : { ...wanted, isOverview: false, opened: [] };
}
