import "./DiffRow.css";

import type { ComponentChild, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { countOf } from "../format";
import { Icon } from "../Icon";
import type { NameIds, Row, SideName } from "../protocol";
import type { RowRange } from "./folding";
import type { Piece } from "../lines/lineLayout";
import { drawLine } from "../lines/VirtualList";
import type { RowLayout } from "./rowLayout";

/** An occurrence of a value, a block or an alias. */
export interface NameOnSide {
  side: SideName;
  ids: NameIds;
}

const ROWS_PER_CLICK = 20;

interface DiffRowProps {
  index: number;
  row: Row;
  layout: RowLayout;
  /** Whether to mark each side as the selected op, or as its ancestor or descendant. */
  marksBefore: boolean;
  marksAfter: boolean;
  /** The name whose occurrences on that side are highlighted. */
  highlighted: NameOnSide | null;
  isCurrentMatch: boolean;
}

export function DiffRow({ index, row, layout, ...look }: DiffRowProps): JSX.Element {
  const { marksBefore, marksAfter, highlighted, isCurrentMatch } = look;
  // Preact skips an element that it has seen before, which keeps scrolling cheap.
  return useMemo(() => {
    const marks = { before: marksBefore, after: marksAfter };
    return (
      <div class="row" data-kind={row.kind} data-row={index}>
        {layout.sides.map(([name, text]) => {
          if (!text) return <div class="line absent" data-side={name} />;
          const lit = highlighted?.side === name ? highlighted.ids : null;
          return (
            <div
              class="line"
              aria-current={layout.sides.length === 1 ? marksBefore || marksAfter : marks[name]}
              data-side={name}
              data-line={row[name]?.line}
              data-line-before={row.before?.line ?? 0}
            >
              <span class="gutter" data-number={row[name]?.line} />
              {drawLine(text, (piece) => drawPiece(piece, lit, isCurrentMatch))}
            </div>
          );
        })}
      </div>
    );
  }, [index, row, layout, marksBefore, marksAfter, highlighted, isCurrentMatch]);
}

function drawPiece(piece: Piece, lit: NameIds | null, isCurrentMatch: boolean): ComponentChild {
  const { text, style, isMarked, name, cut } = piece;
  if (cut !== undefined) {
    return (
      <span class="cut" title="Show the rest of the line">
        <span>{cut}</span>
      </span>
    );
  }
  const matchClass = isCurrentMatch ? "match current" : "match";
  const content = piece.isMatch ? <span class={matchClass}>{text}</span> : text;
  if (style === "plain" && !isMarked) return content;

  const Tag = isMarked ? "mark" : "span";
  return (
    <Tag
      class={`token-${style}${name && lit && isSameName(name, lit) ? " highlighted" : ""}`}
      title={style === "elided" ? "Show the whole line" : undefined}
      data-name={name && JSON.stringify(name)}
    >
      {content}
    </Tag>
  );
}

/** The definition of a group goes with the uses of each of its results. */
function isSameName([, definition, result]: NameIds, lit: NameIds): boolean {
  return definition === lit[1] && (result === null || result === (lit[2] ?? 0));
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
