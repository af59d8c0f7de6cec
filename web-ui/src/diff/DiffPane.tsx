import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../format";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import type { Diff, Row } from "../protocol";
import { ChangeNavigator } from "./ChangeNavigator";
import { DiffRow, FoldRow, lineCountOf, type Layout } from "./DiffRow";
import { Folding, type RowRange } from "./folding";
import type { Place } from "./places";
import type { RowCache } from "./RowCache";
import { useRows } from "./useRows";

const LINE_HEIGHT = 19;
const NARROWEST_SPLIT = 760;

export interface OpenDiff {
  diff: Diff;
  cache: RowCache;
  place: Place;
  isInput: boolean;
}

/**
 * Holds only the rows on screen. An empty extent gives the scroll bars their range, one line per
 * slot, and a sheet that sticks to the corner draws from the top slot down. So a row may be two
 * lines high without our knowing that of the rows that were never fetched.
 */
export function DiffPane({ diff, cache, place, isInput }: OpenDiff): JSX.Element {
  const [folding, setFolding] = useState(() => new Folding(diff, place.unfolded));
  const [scroll, setScroll] = useState(() => ({
    top: folding.slotOf(place.row) * LINE_HEIGHT + place.rowOffset,
    left: place.scrollLeft,
  }));
  const [selectedSide, setSelectedSide] = useState<string | undefined>();

  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const openingScroll = useRef(scroll);
  useLayoutEffect(() => scroller.current?.scrollTo(openingScroll.current), []);

  // Half a pixel of slack, since a zoomed browser rounds scroll positions.
  const topSlot = Math.floor((Math.max(scroll.top, 0) + 0.5) / LINE_HEIGHT);
  const topOffset = scroll.top - topSlot * LINE_HEIGHT;
  const slotsOnScreen = Math.ceil(height / LINE_HEIGHT) + 1;
  const items = folding.items(topSlot, slotsOnScreen);
  const nearby = useMemo(
    () => folding.items(topSlot - slotsOnScreen, 3 * slotsOnScreen),
    [folding, topSlot, slotsOnScreen],
  );
  const error = useRows(cache, nearby);
  const rows = items.map(({ isFold, begin }) => (isFold ? undefined : cache.get(begin)));

  const topRow = items[0]?.begin ?? place.row;
  useLayoutEffect(() => {
    Object.assign(place, { row: topRow, rowOffset: topOffset, scrollLeft: scroll.left });
  });

  function readScroll(): void {
    const element = scroller.current;
    if (element) setScroll({ top: element.scrollTop, left: element.scrollLeft });
  }

  function scrollToSlot(slot: number): void {
    scroller.current?.scrollTo({ top: slot * LINE_HEIGHT });
    readScroll();
  }

  function unfold(range: RowRange): void {
    place.unfolded.push(range);
    setFolding(new Folding(diff, place.unfolded));
  }

  // A page is what fits when every row is as high as those on screen now.
  const layout = chooseLayout(diff, width);
  const linesPerRow = rows.reduce((sum, row) => sum + lineCountOf(row, layout), 0) / rows.length;
  const slotsPerPage = Math.max(1, Math.floor((slotsOnScreen - 3) / (linesPerRow || 1)));
  const scrollSideways = (direction: number): void =>
    scroller.current?.scrollBy({ left: (direction * width) / 8 });
  useKeys({
    ArrowLeft: () => scrollSideways(-1),
    ArrowRight: () => scrollSideways(1),
    h: () => scrollSideways(-1),
    l: () => scrollSideways(1),
    j: () => scrollToSlot(topSlot + 1),
    k: () => scrollToSlot(topSlot - 1),
    PageDown: () => scrollToSlot(topSlot + slotsPerPage),
    PageUp: () => scrollToSlot(topSlot - slotsPerPage),
    Home: () => scrollToSlot(0),
    End: () => scrollToSlot(folding.slots - slotsPerPage),
  });

  const geometry = {
    "--line-height": `${LINE_HEIGHT}px`,
    "--slots": folding.slots,
    "--digits": String(diff.rows).length,
    "--columns": Math.max(0, ...rows.map(columnsOf)),
    "--scroll-left": `${scroll.left}px`,
    "--top-offset": `${topOffset * lineCountOf(rows[0], layout)}px`,
  };
  return (
    <>
      <div class="toolbar">
        {diff.hunks.length > 0 ? (
          <ChangeNavigator
            hunks={diff.hunks}
            folding={folding}
            topSlot={topSlot}
            onScroll={scrollToSlot}
          />
        ) : (
          <span>{`${isInput ? "" : "No line changed · "}${countOf(diff.rows, "line")}`}</span>
        )}
        {error !== null && <span class="error">{error}</span>}
      </div>
      <div
        ref={scroller}
        class={`diff ${layout}`}
        style={geometry}
        role="region"
        aria-label="Diff"
        tabIndex={0}
        data-selected-side={selectedSide}
        onScroll={readScroll}
        onMouseDown={({ target }) => setSelectedSide(sideOf(target))}
      >
        <div class="diff-extent">
          <div class="diff-sheet">
            {items.map(({ isFold, begin, end }, index) =>
              isFold ? (
                <FoldRow
                  key={`fold ${end}`}
                  range={[begin, end]}
                  rowCount={diff.rows}
                  onUnfold={unfold}
                />
              ) : (
                <DiffRow key={begin} row={rows[index]} layout={layout} />
              ),
            )}
          </div>
        </div>
      </div>
    </>
  );
}

function chooseLayout(diff: Diff, width: number): Layout {
  if (diff.hunks.length === 0) return "listing";
  return width >= NARROWEST_SPLIT ? "split" : "unified";
}

function columnsOf(row: Row | undefined): number {
  const lengths = [row?.before, row?.after].map(
    (side) => side?.spans.reduce((sum, [text]) => sum + text.length, 0) ?? 0,
  );
  return Math.max(...lengths);
}

function sideOf(target: EventTarget | null): string | undefined {
  if (!(target instanceof Element)) return undefined;
  return target.closest<HTMLElement>("[data-side]")?.dataset.side;
}
