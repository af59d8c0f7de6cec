import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { messageOf } from "../format";
import type { Edit } from "../protocol";
import { useReading } from "./reading";
import type { Stage } from "./stages";

/** Makes an edit, given the stage that is chosen when its turn has come. */
export type Intent = (chosen: Stage) => Edit | null;

export interface Arranging {
  arrange: (intent: Intent) => void;
  /** Why the last edit was refused. */
  error: string | null;
}

/**
 * Edits the pipeline's entries, each in the trace that the edit before it has led to. When that
 * comes, the entry that was edited is chosen. `isStuck` says that none will come.
 */
export function useArranging(isStuck: boolean): Arranging {
  const server = useServer();
  const { trace, stages, chosen, navigate } = useReading();
  const [failure, setFailure] = useState<{ trace: number; message: string } | null>(null);
  const [turn, setTurn] = useState(0);
  const queue = useRef<Intent[]>([]);
  const awaited = useRef<{ after: number; entry: number } | null>(null);

  useLayoutEffect(() => {
    if (awaited.current && awaited.current.after !== trace) {
      const { entry } = awaited.current;
      awaited.current = null;
      navigate({ step: (stages.findLast((stage) => stage.entry <= entry) ?? stages[0]).key });
      setTurn(turn + 1);
      return;
    }
    if (isStuck) awaited.current = null;
    while (!awaited.current && queue.current.length > 0) {
      const edit = queue.current.shift()?.(chosen);
      if (!edit) continue;
      awaited.current = { after: trace, entry: entryToChoose(edit, chosen.entry) };
      server.request("arrange", { trace, edit }).catch((error: unknown) => {
        awaited.current = null;
        queue.current = [];
        setFailure({ trace, message: messageOf(error) });
      });
    }
  }, [turn, trace, isStuck, navigate, stages, chosen, server]);

  return {
    arrange(intent) {
      queue.current.push(intent);
      setTurn((count) => count + 1);
    },
    error: failure?.trace === trace ? failure.message : null,
  };
}

function entryToChoose(edit: Edit, chosen: number): number {
  if (edit.action === "move") return edit.to;
  if (edit.action === "insert") return edit.index;
  return edit.action === "remove" && edit.index <= chosen ? chosen - 1 : chosen;
}
