// Asks for the graph of the chosen step, and decides which part of a large function that shows.

import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { useAnswer, type Answer } from "../hooks/useAnswer";
import type { DiffRef, Graph, GraphParams, GraphSide, SideName } from "../protocol";
import { readDrawing, shapesOf, type Drawing } from "./drawing";
import { nodeToFocus } from "./nodes";

export interface DrawnSide extends GraphSide {
  side: SideName;
  step: number;
  shapes: ComponentChild[];
}

export interface DrawnGraph extends Pick<Graph, "function" | "isNeighbourhood"> {
  drawing: Drawing;
  /** Those that have the function, with the side before first. */
  sides: DrawnSide[];
}

export interface GraphSubject extends Pick<GraphParams, "side" | "functionToDraw" | "controlFlow"> {
  /** While null, the last graph stays. */
  diffRef: DiffRef | null;
  /** The selection's lines. */
  lines: Record<SideName, number[]>;
}

/** Which part of a large function is drawn. It is reset when `identity` changes. */
interface GraphScope {
  identity: string;
  functionToDraw: string;
  /** The selection's lines when the scope was set. */
  lines: GraphSubject["lines"];
  isOverview: boolean;
  opened: string[];
}

interface GraphState {
  answer: Answer<GraphParams, DrawnGraph | null>;
  open: (id: string) => void;
  toggleOverview: () => void;
}

const UNOPENED = { isOverview: false, opened: [] };

export function useGraph(subject: GraphSubject): GraphState {
  const { diffRef, side, functionToDraw, controlFlow, lines } = subject;
  const server = useServer();
  const [, redraw] = useState({});

  const scope = useRef<GraphScope>({ identity: "", functionToDraw, lines, ...UNOPENED });
  const drawn = useRef<DrawnGraph | null>(null);
  if (diffRef) {
    const identity = JSON.stringify([diffRef, controlFlow, side]);
    scope.current = updatedScope(scope.current, { identity, functionToDraw, lines }, drawn.current);
  }
  function changeScope(change: Partial<GraphScope>): void {
    scope.current = { ...scope.current, ...change };
    redraw({});
  }

  const { isOverview, opened } = scope.current;
  const centres = isOverview ? { before: [], after: [] } : scope.current.lines;
  const params: GraphParams | null = diffRef && {
    ...diffRef,
    ...{ side, controlFlow, opened, format: "svg" },
    functionToDraw: scope.current.functionToDraw,
    centres: centres[side === "both" ? "after" : side],
    ...(side === "both" && { centresBefore: centres.before }),
  };
  const [typesVersion, setTypesVersion] = useState(0);
  const answer = useAnswer(
    params,
    async (asked) => {
      const graph = await server.request("graph", asked);
      return graph && readGraph(graph, asked);
    },
    typesVersion,
  );
  const graph = (drawn.current = answer.value ?? null);

  const untyped = graph?.sides.filter(({ hasTypes }) => !hasTypes).map(({ step }) => step) ?? [];
  const types = useAnswer(
    diffRef && answer.isCurrent && graph && untyped.length > 0
      ? untyped.map((step) => ({ trace: diffRef.trace, step, function: graph.function }))
      : null,
    async (asked) => {
      const all = await Promise.all(asked.map((one) => server.request("types", one)));
      return { isComplete: all.every(({ isComplete }) => isComplete) };
    },
    typesVersion,
  );
  const areTypesReady = types.isCurrent && types.value?.isComplete === true;
  useLayoutEffect(() => {
    if (areTypesReady) setTypesVersion((count) => count + 1);
  }, [areTypesReady]);

  return {
    answer,
    open: (id) => changeScope({ opened: [...opened, id] }),
    toggleOverview: () =>
      changeScope({ isOverview: graph?.isNeighbourhood ?? false, lines, opened: [] }),
  };
}

export function sidesOf({ side }: Pick<GraphParams, "side">): SideName[] {
  return side === "both" ? ["before", "after"] : [side];
}

function readGraph(graph: Graph, asked: GraphParams): DrawnGraph {
  const drawing = readDrawing(graph.drawing);
  const sides = sidesOf(asked).flatMap((side) => {
    const own = graph.sides?.[side];
    if (graph.sides && !own) return [];
    const { nodes, hidden, hasTypes } = own ?? graph;
    const step = side === "before" ? asked.base : asked.step;
    return { side, step, nodes, hidden, hasTypes, shapes: shapesOf(drawing, own?.labels) };
  });
  return { function: graph.function, isNeighbourhood: graph.isNeighbourhood, drawing, sides };
}

/** The scope stays as long as the selection is among the nodes that are drawn. */
function updatedScope(
  scope: GraphScope,
  wanted: Pick<GraphScope, "identity" | "functionToDraw" | "lines">,
  drawn: DrawnGraph | null,
): GraphScope {
  const { identity, functionToDraw, lines } = wanted;
  const showsSelection =
    JSON.stringify(lines) === JSON.stringify(scope.lines) ||
    drawn?.sides.every(
      ({ side, nodes }) => lines[side].length === 0 || nodeToFocus(nodes, lines[side]),
    );
  // The first selection names the function that is drawn already.
  const isDrawnFunction = scope.functionToDraw === "" && functionToDraw === drawn?.function;
  const isSame =
    identity === scope.identity && (functionToDraw === scope.functionToDraw || isDrawnFunction);
  return isSame && showsSelection ? scope : { ...wanted, ...UNOPENED };
}
