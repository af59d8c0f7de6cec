import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { messageOf } from "../format";
import type { Edit } from "../protocol";
import { useReading } from "./reading";

export interface Arranging {
  arrange: (edit: Edit) => void;
  /** Why the last edit was refused. */
  error: string | null;
}

/** Edits the pipeline's entries. When the new trace comes, the one that was edited is chosen. */
export function useArranging(): Arranging {
  const server = useServer();
  const { trace, stages, chosen, navigate } = useReading();
  const [failure, setFailure] = useState<{ trace: number; message: string } | null>(null);
  const awaited = useRef<{ after: number; entry: number } | null>(null);

  useLayoutEffect(() => {
    if (!awaited.current || awaited.current.after === trace) return;
    const { entry } = awaited.current;
    awaited.current = null;
    navigate({ step: (stages.findLast((stage) => stage.entry <= entry) ?? stages[0]).key });
  });

  function arrange(edit: Edit): void {
    awaited.current = { after: trace, entry: entryToChoose(edit, chosen.entry) };
    server.request("arrange", { trace, edit }).catch((error: unknown) => {
      awaited.current = null;
      setFailure({ trace, message: messageOf(error) });
    });
  }
  return { arrange, error: failure?.trace === trace ? failure.message : null };
}

function entryToChoose(edit: Edit, chosen: number): number {
  if (edit.action === "move") return edit.to;
  if (edit.action === "insert") return edit.index;
  return edit.action === "remove" && edit.index <= chosen ? chosen - 1 : chosen;
}
