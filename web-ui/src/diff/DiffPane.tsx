import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { useViewport, VirtualList } from "../lines/VirtualList";
import type { DiffRef, RelatedLines, Row, SideName } from "../protocol";
import type { Search } from "../search/useSearch";
import { useViewState } from "../steps/viewState";
import { ChangeNavigator } from "./ChangeNavigator";
import { DiffRow, FoldRow } from "./DiffRow";
import { DiffToolbar, type DiffOptions } from "./DiffToolbar";
import { Folding, hasSorted, type RowRange } from "./folding";
import type { DiffPosition } from "./position";
import type { RowCache } from "./RowCache";
import { RowLayouts, type Extent, type Layout } from "./rowLayout";
import { usePointer } from "./usePointer";
import { useRows } from "./useRows";
import { useScrolling, type ScrollAnchor } from "../lines/useScrolling";

const NARROWEST_SPLIT = 760;
/** Those of the gutter besides its digits. */
const GUTTER_COLUMNS = 4;
/** An op with more relatives than this in the diff does not get more room for each. */
const MOST_ROWS_WIDENED = 2;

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
  opening: ScrollAnchor;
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

/** A row that is on the screen. */
interface ShownRow {
  index: number;
  row: Row | undefined;
  linesAbove: number;
}

export function DiffPane(props: DiffPaneProps): JSX.Element {
  const { open, position, related, search, isCurrent } = props;
  const { cache, diffRef } = open;
  const { diff } = cache;
  const { revealCount } = useViewState();
  const [folding, setFolding] = useState(open.folding);
  const [wholeRows, setWholeRows] = useState<number[]>([]);

  const lastRelated = useRef(open.related);
  const relatives = (lastRelated.current = related ?? lastRelated.current);
  const isRelated = (row: Row | undefined, side: SideName): boolean =>
    hasSorted(relatives[side], row?.[side]?.line ?? 0);

  const viewport = useViewport();
  const { scroller, width, linesOnScreen } = viewport;
  const gutter = String(diff.lines).length + GUTTER_COLUMNS;
  const layout = chooseLayout(diff.hunks.length > 0, position.isSplit ?? width >= NARROWEST_SPLIT);
  const columns = viewport.columnsIn(layout === "split" ? width / 2 : width, gutter);
  const layouts = useMemo(
    () => new RowLayouts(layout, columns, search.printed),
    [layout, columns, search.printed],
  );
  function extentOf(index: number): Extent {
    if (position.showsWholeLines || wholeRows.includes(index)) return "whole";
    const { rows } = relatives;
    return rows.length <= MOST_ROWS_WIDENED && rows.includes(index) ? "selected" : "usual";
  }
  function heightOf(slot: number): number {
    const [index = -1] = folding.rows(slot, 1);
    const row = cache.get(index);
    return row ? layouts.of(row, extentOf(index)).height : 1;
  }

  const list = { slots: folding.slots, linesOnScreen, heightOf };
  const scrolling = useScrolling(scroller, list, open.opening);
  const { topSlot, anchor } = scrolling;
  useKeys(scrolling.keys);
  const items = folding.items(topSlot, scrolling.shown.length);
  const shownRows = scrolling.shown.flatMap(({ slot, linesAbove }) =>
    folding.rows(slot, 1).map((index): ShownRow => ({ index, row: cache.get(index), linesAbove })),
  );
  const reach = Math.ceil(linesOnScreen) + 1;
  const nearby = useMemo(() => folding.rows(topSlot - reach, 3 * reach), [folding, topSlot, reach]);
  const error = useRows(cache, nearby);

  /** Applies the folds. The top row stays in place, unless `wanted` must be scrolled into view. */
  function refold(wanted?: number): void {
    const shown = position.showsAllRows ? null : [...open.unfolded, ...open.needed];
    const next = new Folding(diff, shown);
    setFolding(next);
    const kept = wanted ?? items[0]?.begin ?? 0;
    scrolling.scrollTo(
      next.slotOf(kept),
      wanted === undefined
        ? scrolling.shown[0]?.linesAbove
        : scrolling.linesAboveToShow(folding.slotOf(wanted)),
    );
  }
  function reveal(row: number | undefined): void {
    if (row === undefined) return;
    open.unfolded.push(...folding.toUnfold([row]));
    refold(row);
  }

  // The saved anchor is not updated until the user scrolls or selects.
  const hasMoved = anchor !== open.opening;
  useLayoutEffect(() => {
    if (!isCurrent || linesOnScreen === 0) return;
    const selected = shownRows.find(({ index }) => hasSorted(relatives.rows, index));
    position.rowsShown = shownRows.map(({ index }) => index);
    position.currentRow = selected?.index ?? items[0]?.begin ?? 0;
    if (search.match && position.jumpCount !== search.jumpCount) {
      position.jumpCount = search.jumpCount;
      reveal(search.match.row);
    } else if (related && related.rows.length > 0 && position.revealCount !== revealCount) {
      position.revealCount = revealCount;
      open.needed.push(...folding.toUnfold(related.rows));
      reveal(search.selectedRow ?? selected?.index ?? related.rows.at(-1));
    } else if (hasMoved) {
      Object.assign(position, anchorAmong(shownRows, topSlot, open.keys, isRelated));
    }
  });

  const { showsAllRows, showsWholeLines } = position;
  const options: DiffOptions = { isSplit: layout === "split", showsAllRows, showsWholeLines };
  const pointer = usePointer(open, relatives, {
    scroller,
    anchor,
    topRow: items[0]?.begin ?? 0,
    showWhole: (row) => setWholeRows([...wholeRows, row]),
  });

  function drawRow(index: number): JSX.Element {
    const row = cache.get(index);
    if (!row) return <div key={`loading ${index}`} class="row" data-kind="loading" />;
    return (
      <DiffRow
        key={index}
        index={index}
        row={row}
        layout={layouts.of(row, extentOf(index))}
        marksBefore={isRelated(row, "before")}
        marksAfter={isRelated(row, "after")}
        highlighted={pointer.highlighted}
        isCurrentMatch={isCurrent && search.match?.row === index}
      />
    );
  }
  return (
    <>
      <DiffToolbar
        diffRef={diffRef}
        rows={diff.rows}
        navigator={
          layout === "listing" ? null : (
            <ChangeNavigator
              hunks={diff.hunks}
              folding={folding}
              topSlot={topSlot}
              onScroll={scrolling.scrollTo}
            />
          )
        }
        options={options}
        onToggle={(option) => {
          position[option] = !options[option];
          refold();
        }}
        error={error}
      />
      <VirtualList
        {...{ viewport, scrolling, gutter }}
        slots={folding.slots}
        attributes={{
          ...pointer.attributes,
          class: `diff ${layout}`,
          role: "region",
          "aria-label": "Diff",
        }}
      >
        {items.map(({ isFold, begin, end }) =>
          isFold ? (
            <FoldRow
              key={`fold ${end}`}
              range={[begin, end]}
              rowCount={diff.rows}
              onUnfold={(range) => {
                open.unfolded.push(range);
                refold();
              }}
            />
          ) : (
            drawRow(begin)
          ),
        )}
      </VirtualList>
      {pointer.overlay}
    </>
  );
}

/** The selected op if it is on screen, and otherwise the top row. Nothing if no row is loaded. */
function anchorAmong(
  rows: ShownRow[],
  topSlot: number,
  keys: OpenDiff["keys"],
  isRelated: (row: Row | undefined, side: SideName) => boolean,
): Partial<DiffPosition> {
  const tests = [isRelated, (row: Row | undefined, side: SideName) => topSlot > 0 && !!row?.[side]];
  for (const fits of tests) {
    for (const { row, linesAbove } of rows) {
      const side = (["after", "before"] as const).find((name) => fits(row, name));
      if (!side) continue;
      const anchor = { stepKey: keys[side], line: row?.[side]?.line ?? 1 };
      return { anchor, linesAbove: Math.max(linesAbove, 0) };
    }
  }
  return topSlot === 0 ? { anchor: null } : {};
}

function chooseLayout(hasChanges: boolean, isSplit: boolean): Layout {
  if (!hasChanges) return "listing";
  return isSplit ? "split" : "unified";
}
