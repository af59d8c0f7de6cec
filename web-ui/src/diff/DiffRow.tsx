import "./DiffRow.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { countOf } from "../format";
import { Icon } from "../Icon";
import type { Row, SideName } from "../protocol";
import type { RowRange } from "./folding";
import { drawSpans, plainBeyond } from "./spans";

/** Side by side, one side above the other, or plain text where there is nothing to compare. */
export type Layout = "split" | "unified" | "listing";

/** The value or the block whose occurrences on one side are highlighted. */
export interface HighlightedName {
  side: SideName;
  definition: number;
}

const ROWS_PER_CLICK = 20;

interface DiffRowProps {
  /** Undefined until it has been fetched. */
  row: Row | undefined;
  layout: Layout;
  /** Whether to mark each side as the selected op, or as its ancestor or descendant. */
  marksBefore: boolean;
  marksAfter: boolean;
  /** Beyond this column a line is out of sight, and is drawn as plain text. */
  lastColumn: number;
  highlighted: HighlightedName | null;
  searched: string;
  isCurrentMatch: boolean;
}

export function DiffRow({ row, layout, ...look }: DiffRowProps): JSX.Element {
  const { marksBefore, marksAfter, lastColumn, highlighted, searched, isCurrentMatch } = look;
  // Preact skips an element that it has seen before, which keeps scrolling cheap.
  return useMemo(() => {
    const names = row ? sidesOf(row, layout) : [];
    const marks = { before: marksBefore, after: marksAfter };
    return (
      <div class="row" data-kind={row?.kind ?? "loading"}>
        {names.map((name) => {
          const side = row?.[name];
          if (!side) return <div class="line absent" data-side={name} />;
          const definition = highlighted?.side === name ? highlighted.definition : null;
          return (
            <div
              class="line"
              aria-current={names.length === 1 ? marksBefore || marksAfter : marks[name]}
              data-side={name}
              data-line={side.line}
              data-line-before={row.before?.line ?? 0}
            >
              <span class="gutter" data-number={side.line} />
              <code>
                {drawSpans(
                  plainBeyond(side.spans, lastColumn),
                  definition,
                  searched,
                  isCurrentMatch,
                )}
              </code>
            </div>
          );
        })}
      </div>
    );
  }, [row, layout, marksBefore, marksAfter, lastColumn, highlighted, searched, isCurrentMatch]);
}

export function lineCountOf(row: Row | undefined, layout: Layout): number {
  return row && layout === "unified" ? sidesOf(row, layout).length : 1;
}

function sidesOf(row: Row, layout: Layout): SideName[] {
  if (layout === "split" || row.kind === "changed" || row.kind === "replaced")
    return ["before", "after"];
  return [row.after ? "after" : "before"];
}

interface FoldRowProps {
  range: RowRange;
  /** Of the whole diff. */
  rowCount: number;
  onUnfold: (range: RowRange) => void;
}

export function FoldRow({ range, rowCount, onUnfold }: FoldRowProps): JSX.Element {
  const [begin, end] = range;
  const isLong = end - begin > 2 * ROWS_PER_CLICK;
  return (
    <div class="fold">
      <button title="Show them all" onClick={() => onUnfold(range)}>
        {`⋯ ${countOf(end - begin, "unchanged line")}`}
      </button>
      {isLong && begin > 0 && (
        <button onClick={() => onUnfold([begin, begin + ROWS_PER_CLICK])}>
          <Icon name="down" /> first {ROWS_PER_CLICK}
        </button>
      )}
      {isLong && end < rowCount && (
        <button onClick={() => onUnfold([end - ROWS_PER_CLICK, end])}>
          <Icon name="up" /> last {ROWS_PER_CLICK}
        </button>
      )}
    </div>
  );
}
