import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../format";
import { useKeys } from "../hooks/useKeys";
import type { DiffRef, RelatedLines, Row, SideName, Step } from "../protocol";
import { useViewState } from "../steps/viewState";
import { ChangeNavigator } from "./ChangeNavigator";
import { DiffRow, FoldRow, lineCountOf, type Layout } from "./DiffRow";
import { around, Folding, type RowRange } from "./folding";
import type { DiffPosition } from "./position";
import type { RowCache } from "./RowCache";
import { usePointer } from "./usePointer";
import { useRows } from "./useRows";
import { LINE_HEIGHT, useScrolling, useScrollKeys } from "./useScrolling";
import type { Search } from "./useSearch";

const NARROWEST_SPLIT = 760;
/** The least width of a character in any of our fonts, in pixels. */
const NARROWEST_COLUMN = 6.5;

export interface OpenDiff {
  diffRef: DiffRef;
  /** The keys of the two steps. */
  keys: Record<SideName, string>;
  cache: RowCache;
  /** For the selection at the time when the diff was opened. */
  related: RelatedLines;
  /** The rows that the user has unfolded. */
  unfolded: RowRange[];
  /** The rows that were unfolded to show the selection and the anchor. */
  needed: RowRange[];
  folding: Folding;
  topSlot: number;
}

interface DiffPaneProps {
  open: OpenDiff;
  position: DiffPosition;
  /** Null while it is loading. */
  related: RelatedLines | null;
  search: Search;
  /** False if another diff is loading. */
  isCurrent: boolean;
}

/**
 * A virtual list, with elements only for the rows on screen. The empty `.diff-extent` gives the
 * scroll bars their range, at one line per slot. The sticky `.diff-sheet` draws from the top slot
 * down. So a row may be two lines high, and we need not know the height of rows not yet fetched.
 */
export function DiffPane({
  open,
  position,
  related,
  search,
  isCurrent,
}: DiffPaneProps): JSX.Element {
  const { cache, diffRef } = open;
  const { diff } = cache;
  const { revealCount, selection, chosen } = useViewState();
  const fold = (): Folding =>
    new Folding(diff, position.showsAllRows ? null : [...open.unfolded, ...open.needed]);
  const [folding, setFolding] = useState(open.folding);
  const [isSplit, setSplit] = useState(position.isSplit);
  const scrolling = useScrolling(open.topSlot, position.scrollLeft);
  const { topSlot, slotsOnScreen } = scrolling;

  const items = folding.items(topSlot, slotsOnScreen);
  const nearby = useMemo(
    () => folding.rows(topSlot - slotsOnScreen, 3 * slotsOnScreen),
    [folding, topSlot, slotsOnScreen],
  );
  const error = useRows(cache, nearby);
  const rows = items.map(({ isFold, begin }) => (isFold ? undefined : cache.get(begin)));

  const layout = chooseLayout(diff.hunks.length > 0, isSplit ?? scrolling.width >= NARROWEST_SPLIT);
  // A page is what fits when every row is as high as those on screen now.
  const linesPerRow = rows.reduce((sum, row) => sum + lineCountOf(row, layout), 0) / rows.length;
  const slotsPerPage = Math.max(1, Math.floor((slotsOnScreen - 3) / (linesPerRow || 1)));
  useScrollKeys(scrolling, slotsPerPage, folding.slots);

  const lastRelated = useRef(open.related);
  lastRelated.current = related ?? lastRelated.current;
  const isRelated = (row: Row | undefined, side: SideName): boolean =>
    lastRelated.current[side].includes(row?.[side]?.line ?? 0);

  /** Applies the folds. The top row stays in place, unless `wanted` must be scrolled into view. */
  function refold(wanted?: number): void {
    const next = fold();
    const top = next.slotOf(items[0]?.begin ?? 0);
    const slot = next.slotOf(wanted ?? 0);
    const isInView = wanted === undefined || (slot >= top && slot <= top + slotsPerPage);
    setFolding(next);
    scrolling.scrollToSlot(isInView ? top : Math.max(slot - Math.floor(slotsPerPage / 3), 0));
  }
  function reveal(row: number): void {
    if (folding.hides(row)) open.unfolded.push(around(row));
    refold(row);
  }

  // The saved position is not updated until the user scrolls or selects.
  const opening = useRef({ topSlot, revealCount });
  const hasMoved = useRef(false);
  hasMoved.current ||=
    topSlot !== opening.current.topSlot || revealCount !== opening.current.revealCount;
  useLayoutEffect(() => {
    if (!isCurrent || slotsOnScreen <= 1) return;
    position.scrollLeft = scrolling.left;
    if (search.match && position.jumpCount !== search.jumpCount) {
      position.jumpCount = search.jumpCount;
      reveal(search.match[0]);
      scrolling.showSideways(".match.current");
    } else if (related && selection && position.revealCount !== revealCount) {
      position.revealCount = revealCount;
      hasMoved.current = true;
      const isShown = (row: number): boolean =>
        items.slice(0, slotsPerPage + 1).some((item) => !item.isFold && item.begin === row);
      const row = related.rows.find(isShown) ?? related.rows.at(-1);
      if (row !== undefined) reveal(row);
    } else if (hasMoved.current) {
      Object.assign(position, anchorAmong(rows, topSlot, open.keys, isRelated));
    }
  });

  function toggleSplit(): void {
    setSplit((position.isSplit = layout !== "split"));
  }
  function toggleFolds(): void {
    position.showsAllRows = !position.showsAllRows;
    refold();
  }
  useKeys({ u: toggleSplit, z: toggleFolds });
  const pointer = usePointer(open, lastRelated.current, items[0]?.begin ?? 0, scrolling.top);

  const pixelsInSight = scrolling.left + scrolling.width / (layout === "split" ? 2 : 1);
  const lastColumn = Math.ceil(pixelsInSight / NARROWEST_COLUMN / 8) * 8;
  const geometry = {
    "--line-height": `${LINE_HEIGHT}px`,
    "--width": `${scrolling.width}px`,
    "--height": `${scrolling.height}px`,
    "--slots": folding.slots,
    "--digits": String(diff.lines).length,
    "--columns": Math.max(0, ...rows.map(columnsOf)),
    "--scroll-left": `${scrolling.left}px`,
    "--top-offset": `${scrolling.topOffset * lineCountOf(rows[0], layout)}px`,
  };
  return (
    <>
      <div class="toolbar">
        {diff.hunks.length > 0 ? (
          <>
            <ChangeNavigator
              hunks={diff.hunks}
              folding={folding}
              topSlot={topSlot}
              onScroll={scrolling.scrollToSlot}
            />
            <span class="spacer" />
            <button
              title="Show unchanged lines (z)"
              aria-pressed={position.showsAllRows}
              onClick={toggleFolds}
            >
              All lines
            </button>
            <button
              title="Side by side, or unified (u)"
              aria-pressed={layout === "split"}
              onClick={toggleSplit}
            >
              Side by side
            </button>
          </>
        ) : (
          <span>{describeListing(diffRef, diff.rows, chosen.record)}</span>
        )}
        {error !== null && <span class="error">{error}</span>}
      </div>
      <div
        ref={scrolling.scroller}
        class={`diff ${layout}`}
        style={geometry}
        role="region"
        aria-label="Diff"
        tabIndex={0}
        onScroll={scrolling.onScroll}
        {...pointer.attributes}
      >
        <div class="diff-extent">
          <div class="diff-sheet">
            {items.map(({ isFold, begin, end }, index) =>
              isFold ? (
                <FoldRow
                  key={`fold ${end}`}
                  range={[begin, end]}
                  rowCount={diff.rows}
                  onUnfold={(range) => {
                    open.unfolded.push(range);
                    setFolding(fold());
                  }}
                />
              ) : (
                <DiffRow
                  key={begin}
                  row={rows[index]}
                  layout={layout}
                  marksBefore={isRelated(rows[index], "before")}
                  marksAfter={isRelated(rows[index], "after")}
                  lastColumn={lastColumn}
                  highlighted={pointer.highlighted}
                  searched={search.printed}
                  isCurrentMatch={isCurrent && search.match?.[0] === begin}
                />
              ),
            )}
          </div>
        </div>
      </div>
      {pointer.overlay}
    </>
  );
}

/** The selected op if it is on screen, and otherwise the top row. Nothing if no row is loaded. */
function anchorAmong(
  rows: (Row | undefined)[],
  topSlot: number,
  keys: OpenDiff["keys"],
  isRelated: (row: Row | undefined, side: SideName) => boolean,
): Partial<DiffPosition> {
  const tests = [isRelated, (row: Row | undefined, side: SideName) => topSlot > 0 && !!row?.[side]];
  for (const fits of tests) {
    for (const [slotsAbove, row] of rows.entries()) {
      const side = (["after", "before"] as const).find((name) => fits(row, name));
      if (side)
        return { anchor: { stepKey: keys[side], line: row?.[side]?.line ?? 1 }, slotsAbove };
    }
  }
  return topSlot === 0 ? { anchor: null } : {};
}

function chooseLayout(hasChanges: boolean, isSplit: boolean): Layout {
  if (!hasChanges) return "listing";
  return isSplit ? "split" : "unified";
}

function describeListing(
  { step, function: name }: DiffRef,
  rows: number,
  record: Step | null,
): string {
  if (rows === 0 && name !== "") return `There is no function ${name} at this step`;
  const isUnchanged = step > 0 && !record?.leftNoIR && !record?.isPartlyKnown;
  return `${isUnchanged ? "No line changed · " : ""}${countOf(rows, "line")}`;
}

function columnsOf(row: Row | undefined): number {
  const lengths = [row?.before, row?.after].map(
    (side) => side?.spans.reduce((sum, [text]) => sum + text.length, 0) ?? 0,
  );
  return Math.max(...lengths);
}
