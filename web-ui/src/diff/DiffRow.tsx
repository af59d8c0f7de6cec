import "./DiffRow.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { countOf } from "../format";
import { Icon } from "../Icon";
import type { Row, Span } from "../protocol";
import type { RowRange } from "./folding";

/** Side by side, one side above the other, or plain text where there is nothing to compare. */
export type Layout = "split" | "unified" | "listing";

type SideName = "before" | "after";

const ROWS_PER_CLICK = 20;

/** The row is undefined until it has been fetched. */
export function DiffRow({ row, layout }: { row: Row | undefined; layout: Layout }): JSX.Element {
  // Preact skips an element that it has seen before, which keeps scrolling cheap.
  return useMemo(
    () => (
      <div class="row" data-kind={row?.kind ?? "loading"}>
        {row && sidesOf(row, layout).map((name) => <Line row={row} name={name} />)}
      </div>
    ),
    [row, layout],
  );
}

export function lineCountOf(row: Row | undefined, layout: Layout): number {
  return row && layout === "unified" ? sidesOf(row, layout).length : 1;
}

function sidesOf(row: Row, layout: Layout): SideName[] {
  if (layout === "split" || row.kind === "changed") return ["before", "after"];
  return [row.after ? "after" : "before"];
}

function Line({ row, name }: { row: Row; name: SideName }): JSX.Element {
  const side = row[name];
  if (!side) return <div class="line absent" data-side={name} />;
  return (
    <div class="line" data-side={name}>
      <span class="gutter" data-line={side.line} />
      <code>{side.spans.map(drawSpan)}</code>
    </div>
  );
}

function drawSpan([text, style, marked]: Span): JSX.Element | string {
  if (marked) return <mark class={`token-${style}`}>{text}</mark>;
  return style === "plain" ? text : <span class={`token-${style}`}>{text}</span>;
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
