import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../format";
import { useKeys } from "../hooks/useKeys";
import type { Comparison, Kin, Row, SideName } from "../protocol";
import { useReading } from "../steps/reading";
import { ChangeNavigator } from "./ChangeNavigator";
import { DiffRow, FoldRow, lineCountOf, type Layout } from "./DiffRow";
import { around, Folding, type RowRange } from "./folding";
import type { Place } from "./place";
import type { RowCache } from "./RowCache";
import { usePointing } from "./usePointing";
import { useRows } from "./useRows";
import { LINE_HEIGHT, useScrolling, useScrollKeys } from "./useScrolling";
import type { Search } from "./useSearch";

const NARROWEST_SPLIT = 760;
/** In pixels, in any font of ours. */
const NARROWEST_COLUMN = 6.5;

export interface OpenDiff {
  comparison: Comparison;
  /** Those of the two stages. */
  keys: Record<SideName, string>;
  cache: RowCache;
  /** That of the selection, when the diff was opened. */
  kin: Kin;
  /** What the reader has unfolded, and what had to be for their place to be seen. */
  unfolded: RowRange[];
  needed: RowRange[];
  folding: Folding;
  topSlot: number;
}

interface DiffPaneProps {
  open: OpenDiff;
  place: Place;
  /** Null while it is on its way. */
  kin: Kin | null;
  search: Search;
  /** False if another diff is on its way. */
  isCurrent: boolean;
}

/**
 * Holds only the rows on screen. An empty extent gives the scroll bars their range, one line per
 * slot, and a sheet that sticks to the corner draws from the top slot down. So a row may be two
 * lines high without our knowing that of the rows that were never fetched.
 */
export function DiffPane({ open, place, kin, search, isCurrent }: DiffPaneProps): JSX.Element {
  const { cache, comparison } = open;
  const { diff } = cache;
  const { reveals, selection, chosen } = useReading();
  const fold = (): Folding =>
    new Folding(diff, place.showsAllRows ? null : [...open.unfolded, ...open.needed]);
  const [folding, setFolding] = useState(open.folding);
  const [isSplit, setSplit] = useState(place.isSplit);
  const scrolling = useScrolling(open.topSlot, place.scrollLeft);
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

  const lastKin = useRef(open.kin);
  lastKin.current = kin ?? lastKin.current;
  const isKin = (row: Row | undefined, side: SideName): boolean =>
    lastKin.current[side].includes(row?.[side]?.line ?? 0);

  /** Keeps the top row where it is, or else brings a row into view that is not. */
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

  // The place is that of the opening until the reader scrolls or selects.
  const opening = useRef({ topSlot, reveals });
  const hasMoved = useRef(false);
  hasMoved.current ||= topSlot !== opening.current.topSlot || reveals !== opening.current.reveals;
  useLayoutEffect(() => {
    if (!isCurrent || slotsOnScreen <= 1) return;
    place.scrollLeft = scrolling.left;
    if (search.match && place.jumps !== search.jumps) {
      place.jumps = search.jumps;
      reveal(search.match[0]);
      scrolling.showSideways(".match.current");
    } else if (kin && selection && place.reveals !== reveals) {
      place.reveals = reveals;
      hasMoved.current = true;
      const isShown = (row: number): boolean =>
        items.slice(0, slotsPerPage + 1).some((item) => !item.isFold && item.begin === row);
      const row = kin.rows.find(isShown) ?? kin.rows.at(-1);
      if (row !== undefined) reveal(row);
    } else if (hasMoved.current) {
      Object.assign(place, anchorAmong(rows, topSlot, open.keys, isKin));
    }
  });

  function toggleSplit(): void {
    setSplit((place.isSplit = layout !== "split"));
  }
  function toggleFolds(): void {
    place.showsAllRows = !place.showsAllRows;
    refold();
  }
  useKeys({ u: toggleSplit, z: toggleFolds });
  const pointing = usePointing(open, lastKin.current, items[0]?.begin ?? 0, scrolling.top);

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
              aria-pressed={place.showsAllRows}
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
          <span>{describeListing(comparison, diff.rows, chosen.step?.leftNoIR ?? false)}</span>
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
        {...pointing.attributes}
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
                  isKinBefore={isKin(rows[index], "before")}
                  isKinAfter={isKin(rows[index], "after")}
                  lastColumn={lastColumn}
                  lit={pointing.lit}
                  searched={search.printed}
                  isCurrentMatch={isCurrent && search.match?.[0] === begin}
                />
              ),
            )}
          </div>
        </div>
      </div>
      {pointing.overlay}
    </>
  );
}

/** The selected op if it is on screen, and otherwise the top row. Nothing if no row is loaded. */
function anchorAmong(
  rows: (Row | undefined)[],
  topSlot: number,
  keys: OpenDiff["keys"],
  isKin: (row: Row | undefined, side: SideName) => boolean,
): Partial<Place> {
  const tests = [isKin, (row: Row | undefined, side: SideName) => topSlot > 0 && !!row?.[side]];
  for (const fits of tests) {
    for (const [slotsAbove, row] of rows.entries()) {
      const side = (["after", "before"] as const).find((name) => fits(row, name));
      if (side) return { anchor: { stage: keys[side], line: row?.[side]?.line ?? 1 }, slotsAbove };
    }
  }
  return topSlot === 0 ? { anchor: null } : {};
}

function chooseLayout(hasChanges: boolean, isSplit: boolean): Layout {
  if (!hasChanges) return "listing";
  return isSplit ? "split" : "unified";
}

function describeListing(
  { step, function: name }: Comparison,
  rows: number,
  leftNoIR: boolean,
): string {
  if (rows === 0 && name !== "") return `There is no function ${name} at this step`;
  return `${step === 0 || leftNoIR ? "" : "No line changed · "}${countOf(rows, "line")}`;
}

function columnsOf(row: Row | undefined): number {
  const lengths = [row?.before, row?.after].map(
    (side) => side?.spans.reduce((sum, [text]) => sum + text.length, 0) ?? 0,
  );
  return Math.max(...lengths);
}
