import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useServer } from "../connection/connection";
import { Dialog } from "../Dialog";
import { countOf, formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import type { Finish, PipelineEdit } from "../protocol";
import { useViewState } from "../steps/viewState";

interface FinishLoweringProps {
  onEdit: (edit: PipelineEdit) => void;
  onClose: () => void;
}

/** Shows the search as it goes. Passes that reach the LLVM dialect are added at once. */
export function FinishLowering({ onEdit, onClose }: FinishLoweringProps): JSX.Element {
  const server = useServer();
  const { trace } = useViewState();
  const { value: finish, error } = useRequest("finish", { trace });
  const isSearching = error === null && !finish?.isComplete;
  const passes = finish?.passes ?? [];
  const left = Object.entries(finish?.left ?? {});

  function add({ index }: Finish): void {
    onClose();
    onEdit({ action: "insert", index, passes: passes.join(",") });
  }
  function cancel(): void {
    onClose();
    // If the trace has been replaced, its search has ended with it.
    if (isSearching) server.request("cancelFinish", { trace }).catch(() => undefined);
  }
  useEffect(() => {
    if (finish?.isComplete && left.length === 0 && passes.length > 0) add(finish);
  });

  return (
    <Dialog title="Finish the lowering" onClose={cancel}>
      <div class="finish-lowering">
        <p role="status">
          {isSearching && <span class="spinner" />} {error ?? describe(finish)}
        </p>
        {left.length > 0 && (
          <p class="muted">
            {"Left: "}
            {left.map(([op, count]) => `${op}\u00a0×${formatCount(count)}`).join(", ")}
          </p>
        )}
        <ol aria-label="Passes found">
          {passes.map((pass) => (
            <li>
              <code>{pass}</code>
            </li>
          ))}
        </ol>
        <footer>
          {finish?.isComplete && passes.length > 0 && (
            <button onClick={() => add(finish)}>Add these passes anyway</button>
          )}
          <button onClick={cancel}>{isSearching ? "Cancel" : "Leave as it is"}</button>
        </footer>
      </div>
    </Dialog>
  );
}

function describe(finish: Finish | undefined): string {
  if (!finish?.isComplete) return "Trying passes…";
  const kinds = Object.keys(finish.left).length;
  if (kinds === 0) return "Nothing is left to lower.";
  return `The search is stuck: no pass was found for ${countOf(kinds, "kind")} of op.`;
}
