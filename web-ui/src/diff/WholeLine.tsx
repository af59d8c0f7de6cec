import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../Dialog";
import { formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import type { DiffRef, SideName } from "../protocol";

interface WholeLineProps {
  diffRef: DiffRef;
  side: SideName;
  line: number;
  onClose: () => void;
}

/** A line with nothing elided. It may have megabytes, and so comes in pages. */
export function WholeLine({ diffRef, side, line, onClose }: WholeLineProps): JSX.Element {
  const [offsets, setOffsets] = useState([0]);
  const offset = offsets.at(-1) ?? 0;
  const { value: piece, isCurrent, error } = useRequest("line", { ...diffRef, side, line, offset });
  return (
    <Dialog title={`Line ${line}`} onClose={onClose}>
      <pre class="whole-line">{error ?? piece?.text}</pre>
      {piece && (offset > 0 || piece.end < piece.size) && (
        <div class="toolbar">
          {`Bytes ${formatCount(offset + 1)} to ${formatCount(piece.end)} of ${formatCount(piece.size)}`}
          <span class="spacer" />
          <button disabled={offset === 0} onClick={() => setOffsets(offsets.slice(0, -1))}>
            Previous
          </button>
          <button
            disabled={!isCurrent || piece.end === piece.size}
            onClick={() => setOffsets([...offsets, piece.end])}
          >
            Next
          </button>
        </div>
      )}
    </Dialog>
  );
}
