// Finds the nodes of a graph. Their ids are those of lib/Graph/Drawing.h.

import type { GraphSide } from "../protocol";

type Nodes = GraphSide["nodes"];

/** The users of the constants on those lines, and then the nodes of the ops there, in order. */
export function nodesOnLines(nodes: Nodes, wanted: number[]): string[] {
  const entries = Object.entries(nodes)
    .filter(([id]) => !id.startsWith("copy"))
    .sort(([, left], [, right]) => (left.lines?.[0] ?? 0) - (right.lines?.[0] ?? 0));
  const users = entries.filter(([, { constants }]) => constants?.some((l) => wanted.includes(l)));
  const own = entries.filter(
    ([, { lines }]) => lines && wanted.some((line) => lines[0] <= line && line <= lines[1]),
  );
  // A constant leads to its first user.
  return [...users.reverse(), ...own].map(([id]) => id);
}

/** The node that best stands for those lines, unless they are all hidden. */
export function nodeToFocus(nodes: Nodes, lines: number[]): string | undefined {
  return nodesOnLines(nodes, lines).findLast((id) => !nodes[id]?.opens);
}

/** The first lines of the ops that are drawn, in order. */
export function selectableLines(nodes: Nodes): number[] {
  return Object.values(nodes)
    .flatMap(({ lines, opens, constants }) =>
      lines && !opens ? [lines[0], ...(constants ?? [])] : [],
    )
    .sort((left, right) => left - right);
}

export function changedNodes(nodes: Nodes): string[] {
  return Object.keys(nodes).filter((id) => nodes[id]?.hasChanged);
}

/** A node of the graph before `id` was opened, and the one that is to take its place on screen. */
export function opensInto(nodes: Nodes, id: string): [before: string, after: string] {
  const vertex = vertexOf(id);
  if (!id.startsWith("run")) return [`v${vertex}`, `v${vertex}`];
  const [first = ""] = Object.keys(nodes)
    .filter((other) => /^(v|run)/.test(other) && vertexOf(other) >= vertex)
    .sort((left, right) => vertexOf(left) - vertexOf(right));
  return [id, first];
}

function vertexOf(id: string): number {
  return Number(/\d+/.exec(id)?.[0]);
}
