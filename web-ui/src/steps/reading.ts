// What the reader is looking at, worked out from the address and the trace.

import { createContext } from "preact";
import { useCallback, useContext, useRef, useState } from "preact/hooks";
import { useAddress, type Address, type Navigate } from "../address";
import type { Comparison, LineRef, Trace, TraceKind } from "../protocol";
import { hasFailed, hasIR, isAwaited, stageNumbered, type Stage, type Stages } from "./stages";

export interface Reading {
  trace: number;
  kind: TraceKind;
  address: Address;
  navigate: Navigate;
  stages: Stages;
  chosen: Stage;
  /** The stage that the reader has picked to compare others with. */
  pinned: Stage | null;
  /** Null while there is no IR to fetch. */
  comparison: Comparison | null;
  selection: LineRef | null;
  /** Grows whenever the selection is to be brought into view. */
  reveals: number;
  /** Selects an op, and with `step` also goes to that. */
  select: (op: LineRef, step?: number) => void;
}

export const ReadingContext = createContext<Reading | null>(null);

export function useReading(): Reading {
  const reading = useContext(ReadingContext);
  if (!reading) throw new Error("There is no trace to read.");
  return reading;
}

export function useReadingOf(trace: Trace, stages: Stages, isLost: boolean): Reading {
  const [reveals, setReveals] = useState(1);
  const reveal = useCallback(() => setReveals((count) => count + 1), []);
  const [address, navigate] = useAddress(reveal);

  const stageOf = (key: string | undefined): Stage | null =>
    stages.find((stage) => stage.key === key) ?? null;
  const opening = useOpeningStage(stages);
  const chosen = stageOf(address.step) ?? opening;
  const base = stageOf(address.base);
  const pinned = base && hasIR(base) ? base : null;
  const home = homeOf(stageOf(address.op?.stage), stages, chosen);
  const selection = address.op && home && { step: home.number, line: address.op.line };

  const other = pinned && pinned !== chosen ? pinned.number : Math.max(chosen.number - 1, 0);
  const comparison =
    isLost || !(hasIR(chosen) || hasFailed(chosen))
      ? null
      : {
          trace: trace.id,
          base: Math.min(other, chosen.number),
          step: Math.max(other, chosen.number),
          function: address.function,
        };

  const select: Reading["select"] = ({ step, line }, target) => {
    navigate({
      op: { stage: stageNumbered(stages, step).key, line, mark: "" },
      step: (target === undefined ? chosen : stageNumbered(stages, target)).key,
    });
    reveal();
  };
  return {
    ...{ trace: trace.id, kind: trace.kind, address, navigate, stages, chosen, pinned },
    ...{ comparison, selection, reveals, select },
  };
}

/** If the selection's own stage is out of the pipeline, its mark finds it in another. */
function homeOf(own: Stage | null, stages: Stages, chosen: Stage): Stage | null {
  const wanted = own ?? chosen;
  if (isAwaited(wanted)) return null;
  return stages.findLast((stage) => stage.number <= wanted.number && hasIR(stage)) ?? null;
}

function isBlind({ number, entry, step }: Stage): boolean {
  return number === 1 && entry < 0 && step?.problems[0]?.severity === "remark";
}

/** One that failed, or the first that did something. It holds still while an edit is traced. */
function useOpeningStage(stages: Stages): Stage {
  const settled = useRef<{ passes: string; index: number } | null>(null);
  const passes = stages.map(({ name }) => name).join();

  const failure = stages.find(hasFailed);
  const kept = settled.current?.passes === passes ? stages[settled.current.index] : undefined;
  if (!failure && kept && kept.status !== "skipped") return kept;

  // A log may lack the input of its first step, which then has nothing to show.
  const changed = stages.filter(({ status }) => status === "changed");
  const first = failure ?? changed.find((stage) => !isBlind(stage)) ?? changed[0];
  settled.current = first ? { passes, index: stages.indexOf(first) } : null;
  return first ?? stages.find(isAwaited) ?? stages[0];
}
