import "./lowering.css";

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf, formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { Icon } from "../Icon";
import type { Left, LeftOp, PipelineEdit } from "../protocol";
import { hasFailed, isPending } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";
import { FinishLowering } from "./FinishLowering";

const CAST = "builtin.unrealized_conversion_cast";
const LINES_SHOWN = 4;
/** Below this, the step list is above the diff and has little room. */
const NARROW_WIDTH = 820;

interface LeftOpsProps {
  /** Null if the pipeline cannot be changed. */
  onEdit: ((edit: PipelineEdit) => void) | null;
}

/** The end of the step list: what a lowering has left, and the ways to lower it. */
export function LeftOps({ onEdit }: LeftOpsProps): JSX.Element | null {
  const { trace, steps } = useViewState();
  const hasEnded = !steps.some((step) => isPending(step) || hasFailed(step));
  const answer = useRequest("left", hasEnded ? { trace } : null);
  const [finishing, setFinishing] = useState<number | null>(null);
  const left = answer.value;
  if (!left || steps.some(hasFailed)) return null;

  // The last answer stays while the next is awaited, so that the list does not jump.
  const edit = hasEnded && answer.isCurrent ? onEdit : null;
  const hasOps = left.ops.length > 0;
  const canFinish = onEdit !== null && (left.target === null || (left.target === "LLVM" && hasOps));
  if (!hasOps && !canFinish) return null;
  return (
    <section class="left-ops" aria-label="What is left">
      {hasOps && (
        <details open={!left.isPartial && innerWidth >= NARROW_WIDTH}>
          <summary class={left.isPartial ? "muted" : "warning"}>{summarize(left)}</summary>
          <ul>
            {left.ops.map((op) => (
              <li key={op.op}>
                <Op op={op} />
                <Advice op={op} left={left} onEdit={edit} />
              </li>
            ))}
          </ul>
        </details>
      )}
      {canFinish && (
        <button
          class={hasOps ? "" : "link"}
          title="Search for the rest of a pipeline to the LLVM dialect"
          disabled={!edit}
          onClick={() => setFinishing(trace)}
        >
          Finish the lowering
        </button>
      )}
      {finishing === trace && edit && (
        <FinishLowering onEdit={edit} onClose={() => setFinishing(null)} />
      )}
    </section>
  );
}

function summarize({ ops, casts }: Left): string {
  const count = ops.reduce((sum, { op, count }) => sum + (op === CAST ? 0 : count), 0);
  const parts = [count > 0 && countOf(count, "op"), casts > 0 && countOf(casts, "cast")];
  return `${parts.filter(Boolean).join(" and ")} ${count + casts === 1 ? "is" : "are"} left`;
}

function Op({ op: { op, count, lines, printedLine, casts } }: { op: LeftOp }): JSX.Element {
  const { steps, select } = useViewState();
  const step = steps.at(-1)?.number ?? 0;
  const kept = op === CAST ? 0 : casts.reduce((sum, cast) => sum + cast.count, 0);
  const more = lines.length > LINES_SHOWN ? ` and ${lines.length - LINES_SHOWN} more` : "";
  return (
    <div>
      <button
        class="link"
        title="Show it in the last step"
        onClick={() => select({ step, line: printedLine }, step)}
      >
        <code>{op}</code>
      </button>
      <span class="muted">
        {count > 1 && ` ×${formatCount(count)}`}
        {lines.length > 0 &&
          ` ${lines.length > 1 ? "lines" : "line"} ${lines.slice(0, LINES_SHOWN).join(", ")}${more}`}
        {kept > 0 && (
          <span title={casts.map((cast) => `${cast.count} × ${cast.types}`).join("\n")}>
            {` · keeps ${countOf(kept, "cast")}`}
          </span>
        )}
      </span>
    </div>
  );
}

function Advice({ op, left, onEdit }: LeftOpsProps & { op: LeftOp; left: Left }): JSX.Element {
  const { hasPipeline } = useViewState().capabilities;
  const { index, before, leaves = [] } = op;
  if (index === undefined) {
    const isTrying = !left.isComplete && !left.isPartial && hasPipeline;
    return (
      <div class="muted">
        {isTrying && "Trying passes…"}
        {left.wasTried &&
          (left.isCut ? "No pass was found in time." : "No pass that was tried removes it.")}
      </div>
    );
  }
  const passes = op.try.join(",");
  return (
    <div>
      <button
        class="left-pass"
        aria-label={`Add ${passes}`}
        title="Add to the pipeline at this place"
        disabled={!onEdit}
        onClick={() => onEdit?.({ action: "insert", index, passes })}
      >
        <Icon name="plus" /> {op.try.join(", ")}
      </button>
      <div class="muted">
        {before ? `before step ${before.step}, ${before.pass}` : "at the end"}
        {leaves.length > 0 && `. That leaves ${leaves.join(", ")}`}
        {op.triedOn === "sample" && " (tried on a sample)"}
      </div>
    </div>
  );
}
