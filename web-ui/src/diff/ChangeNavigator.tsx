import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../format";
import { useKeys } from "../hooks/useKeys";
import { IconButton } from "../Icon";
import { CONTEXT_ROWS, lastIndexAtMost, type Folding, type RowRange } from "./folding";

/** A change is shown below its context and the fold before that. */
const LEADING_SLOTS = CONTEXT_ROWS + 1;

interface ChangeNavigatorProps {
  hunks: RowRange[];
  folding: Folding;
  topSlot: number;
  onScroll: (topSlot: number) => void;
}

export function ChangeNavigator(props: ChangeNavigatorProps): JSX.Element {
  const { hunks, folding, topSlot, onScroll } = props;
  const topSlotFor = ([begin]: RowRange): number =>
    Math.max(0, folding.slotOf(begin) - LEADING_SLOTS);

  // The first few changes may share a scroll position, so the last jump decides among them.
  const [lastJump, setLastJump] = useState({ index: 0, topSlot: 0 });
  const current =
    lastJump.topSlot === topSlot
      ? lastJump.index
      : Math.max(0, lastIndexAtMost(hunks, topSlot, topSlotFor));

  function jumpTo(index: number): void {
    const hunk = hunks[index];
    if (!hunk) return;
    setLastJump({ index, topSlot: topSlotFor(hunk) });
    onScroll(topSlotFor(hunk));
  }

  const currentHunk = hunks[current];
  const isPastItsStart = currentHunk !== undefined && topSlotFor(currentHunk) < topSlot;
  const previous = isPastItsStart ? current : current - 1;
  const next = current + 1;
  useKeys({ p: () => jumpTo(previous), n: () => jumpTo(next) });

  return (
    <>
      <IconButton
        icon="up"
        label="Previous change"
        shortcut="p"
        disabled={previous < 0}
        onClick={() => jumpTo(previous)}
      />
      <IconButton
        icon="down"
        label="Next change"
        shortcut="n"
        disabled={next === hunks.length}
        onClick={() => jumpTo(next)}
      />
      <span>{`Change ${formatCount(current + 1)} of ${formatCount(hunks.length)}`}</span>
    </>
  );
}
