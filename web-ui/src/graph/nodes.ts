// Finds the nodes of a graph. Their ids are those of lib/Graph/Drawing.h.

import type { Graph } from "../protocol";

/** In the order of their lines, without the copies of distant values. */
export function nodesOnLines({ nodes }: Graph, wanted: number[]): string[] {
  return Object.entries(nodes)
    .filter(([id]) => !id.startsWith("copy"))
    .filter(([, { lines }]) => lines && wanted.some((line) => lines[0] <= line && line <= lines[1]))
    .sort(([, left], [, right]) => (left.lines?.[0] ?? 0) - (right.lines?.[0] ?? 0))
    .map(([id]) => id);
}

/** The first lines of the ops that are drawn, in order. */
export function selectableLines({ nodes }: Graph): number[] {
  return Object.values(nodes)
    .flatMap(({ lines, opens }) => (lines && !opens ? [lines[0]] : []))
    .sort((left, right) => left - right);
}

/** A node of the graph before `id` was opened, and the one that is to take its place on screen. */
export function opensInto({ nodes }: Graph, id: string): [before: string, after: string] {
  const vertex = /\d+/.exec(id)?.[0] ?? "";
  const first = Object.keys(nodes).find((other) => other.startsWith(`run${vertex}_`));
  return id.startsWith("run") ? [id, first ?? `v${vertex}`] : [`v${vertex}`, `v${vertex}`];
}
