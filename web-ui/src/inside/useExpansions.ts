// Loads the inner steps that need a replay, for the steps that are unfolded.

import { useRef } from "preact/hooks";
import { useServer } from "../connection/connection";
import { messageOf } from "../format";
import { useAnswer } from "../hooks/useAnswer";
import type { Expansion } from "../protocol";
import { isInside, type ListedStep } from "../steps/listedSteps";

/** A step that is unfolded, and the inner step whose window it shows. */
export interface Unfolded {
  key: string;
  parent: string;
  at: number;
}

/** A string says why there are no inner steps. */
export type Expanded = Expansion | string;

export interface Expansions {
  /** By the key of the step around. */
  wanted: Map<string, Unfolded>;
  loaded: Map<string, Expanded>;
}

/** The key of a replayed step is its parent's, and its number. A summary has a `~` before that. */
export function useExpansions(
  trace: number | null,
  steps: ListedStep[],
  chosenKey: string,
  openKeys: string[],
): Expansions {
  const server = useServer();
  const lastAt = useRef(new Map<string, number>()).current;
  const wanted = new Map<string, Unfolded>();
  for (const step of steps.filter(({ canExpand }) => canExpand)) {
    for (const key of openKeys.filter((key) => key === step.key || isInside(key, step))) {
      const parent = step.label + key.slice(step.key.length).replaceAll("/", ".");
      wanted.set(key, { key, parent, at: lastAt.get(key) ?? 1 });
    }
    let { key, label: parent } = step;
    for (const part of isInside(chosenKey, step)
      ? chosenKey.slice(key.length + 1).split("/")
      : []) {
      const at = Number(/^~?(\d+)$/.exec(part)?.[1] ?? 1);
      wanted.set(key, { key, parent, at });
      lastAt.set(key, at);
      [key, parent] = [`${key}/${at}`, `${parent}.${at}`];
    }
  }

  async function load(asked: { trace: number; all: Unfolded[] }): Promise<Map<string, Expanded>> {
    const known = answer.asked?.trace === asked.trace ? answer.value : undefined;
    const loaded = new Map<string, Expanded>();
    for (const { key, parent, at } of asked.all) {
      const earlier = known?.get(key);
      loaded.set(
        key,
        earlier && covers(earlier, at)
          ? earlier
          : await server.request("expand", { trace: asked.trace, parent, at }).catch(messageOf),
      );
    }
    return loaded;
  }
  const answer = useAnswer(
    trace === null || wanted.size === 0 ? null : { trace, all: [...wanted.values()] },
    load,
  );
  const isOfTrace = answer.asked?.trace === trace;
  const loaded = [...(isOfTrace ? (answer.value ?? []) : [])];
  // What has failed for one inner step says nothing of the next.
  return {
    wanted,
    loaded: new Map(loaded.filter(([, each]) => answer.isCurrent || typeof each !== "string")),
  };
}

export function covers(expanded: Expanded, at: number): boolean {
  if (typeof expanded === "string") return false;
  const { window, count } = expanded;
  const number = Math.min(Math.max(at, 1), count);
  return !window || (number >= window.first && number < window.first + window.rows.length);
}
