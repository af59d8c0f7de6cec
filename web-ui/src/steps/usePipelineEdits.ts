import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { messageOf } from "../format";
import type { PipelineEdit } from "../protocol";
import { useViewState } from "./viewState";
import { keyOfEntry, type ListedStep, type ListedSteps } from "./listedSteps";

/** Makes an edit from the step that is chosen when the edit leaves the queue. */
export type MakeEdit = (chosen: ListedStep) => PipelineEdit | null;

export interface PipelineEdits {
  queueEdit: (makeEdit: MakeEdit) => void;
  /** Why the last edit was refused. */
  error: string | null;
}

/**
 * Queues edits of the pipeline. Each waits for the trace that results from the one before. In that,
 * the chosen step stays chosen, unless a pass was added. `isStuck` says that an error keeps that trace from coming.
 */
export function usePipelineEdits(isStuck: boolean): PipelineEdits {
  const server = useServer();
  const { trace, steps, chosen, address, navigate } = useViewState();
  const [failure, setFailure] = useState<{ trace: number; message: string } | null>(null);
  const [turn, setTurn] = useState(0);
  const queue = useRef<MakeEdit[]>([]);
  const awaited = useRef<{ after: ListedStep; edit: PipelineEdit } | null>(null);

  useLayoutEffect(() => {
    if (awaited.current && awaited.current.after.trace.id !== trace) {
      const { key } = stepToChoose(steps, awaited.current.after, awaited.current.edit);
      awaited.current = null;
      if (!address.step.startsWith(`${key}/`)) navigate({ step: key });
      setTurn(turn + 1);
      return;
    }
    if (isStuck) awaited.current = null;
    while (!awaited.current && queue.current.length > 0) {
      const edit = queue.current.shift()?.(chosen);
      if (!edit) continue;
      awaited.current = { after: chosen, edit };
      server.request("editPipeline", { trace, edit }).catch((error: unknown) => {
        awaited.current = null;
        queue.current = [];
        setFailure({ trace, message: messageOf(error) });
      });
    }
  }, [turn, trace, isStuck, navigate, steps, chosen, address.step, server]);

  return {
    queueEdit(makeEdit) {
      queue.current.push(makeEdit);
      setTurn((count) => count + 1);
    },
    error: failure?.trace === trace ? failure.message : null,
  };
}

/** `chosen` is of the trace before the edit. If its entry is gone, the one before it takes over. */
function stepToChoose(steps: ListedSteps, chosen: ListedStep, edit: PipelineEdit): ListedStep {
  const lastUpTo = (index: number): ListedStep =>
    steps.findLast(({ entry }) => entry <= index) ?? steps[0];
  if (edit.action === "insert") return lastUpTo(edit.index);
  const same = steps.find(({ key }) => key === chosen.key);
  if (same) return same;
  // A registered pipeline has other steps when it is off than when it is on.
  const key = chosen.trace.entries.map(keyOfEntry)[chosen.entry];
  const index = steps[0].trace.entries.findIndex((entry) => keyOfEntry(entry) === key);
  return lastUpTo(index < 0 ? chosen.entry - 1 : index);
}
