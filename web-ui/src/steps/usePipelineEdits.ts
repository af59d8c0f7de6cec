import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { messageOf } from "../format";
import type { PipelineEdit } from "../protocol";
import { useViewState } from "./viewState";
import type { ListedStep } from "./listedSteps";

/** Makes an edit from the step that is chosen when the edit leaves the queue. */
export type MakeEdit = (chosen: ListedStep) => PipelineEdit | null;

export interface PipelineEdits {
  queueEdit: (makeEdit: MakeEdit) => void;
  /** Why the last edit was refused. */
  error: string | null;
}

/**
 * Queues edits of the pipeline. Each waits for the trace that results from the one before, in which
 * the edited entry is then chosen. `isStuck` says that an error keeps that trace from coming.
 */
export function usePipelineEdits(isStuck: boolean): PipelineEdits {
  const server = useServer();
  const { trace, steps, chosen, navigate } = useViewState();
  const [failure, setFailure] = useState<{ trace: number; message: string } | null>(null);
  const [turn, setTurn] = useState(0);
  const queue = useRef<MakeEdit[]>([]);
  const awaited = useRef<{ after: number; entry: number } | null>(null);

  useLayoutEffect(() => {
    if (awaited.current && awaited.current.after !== trace) {
      const { entry } = awaited.current;
      awaited.current = null;
      navigate({ step: (steps.findLast((step) => step.entry <= entry) ?? steps[0]).key });
      setTurn(turn + 1);
      return;
    }
    if (isStuck) awaited.current = null;
    while (!awaited.current && queue.current.length > 0) {
      const edit = queue.current.shift()?.(chosen);
      if (!edit) continue;
      awaited.current = { after: trace, entry: entryToChoose(edit, chosen.entry) };
      server.request("editPipeline", { trace, edit }).catch((error: unknown) => {
        awaited.current = null;
        queue.current = [];
        setFailure({ trace, message: messageOf(error) });
      });
    }
  }, [turn, trace, isStuck, navigate, steps, chosen, server]);

  return {
    queueEdit(makeEdit) {
      queue.current.push(makeEdit);
      setTurn((count) => count + 1);
    },
    error: failure?.trace === trace ? failure.message : null,
  };
}

function entryToChoose(edit: PipelineEdit, chosen: number): number {
  if (edit.action === "move") return edit.to;
  if (edit.action === "insert") return edit.index;
  return edit.action === "remove" && edit.index <= chosen ? chosen - 1 : chosen;
}
