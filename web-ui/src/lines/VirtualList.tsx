// A scrolled list of wrapped lines, with elements only for those on screen.

import "./VirtualList.css";

import type { ComponentChildren, HTMLAttributes, JSX, RefObject } from "preact";
import { useRef } from "preact/hooks";
import { useSize } from "../hooks/useSize";
import type { LineLayout, Piece } from "./lineLayout";
import { LINE_HEIGHT, type Scrolling } from "./useScrolling";

const FEWEST_COLUMNS = 16;
/** The width of `.list-ruler`. */
const RULER_COLUMNS = 100;

/** The size of a list. It is 0 until the list has been drawn once. */
export interface Viewport {
  scroller: RefObject<HTMLDivElement>;
  ruler: RefObject<HTMLDivElement>;
  width: number;
  linesOnScreen: number;
  /** How many characters fit into a width beside a gutter of some columns. */
  columnsIn: (width: number, gutter: number) => number;
}

export function useViewport(): Viewport {
  const scroller = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const columnWidth = useSize(ruler).width / RULER_COLUMNS || Infinity;
  return {
    ...{ scroller, ruler, width, linesOnScreen: height / LINE_HEIGHT },
    // One column is left as a margin.
    columnsIn: (room, gutter) =>
      Math.max(Math.floor(room / columnWidth) - gutter - 1, FEWEST_COLUMNS),
  };
}

interface VirtualListProps {
  viewport: Viewport;
  scrolling: Scrolling;
  slots: number;
  /** In columns. */
  gutter: number;
  attributes: HTMLAttributes<HTMLDivElement> & { class: string };
  /** One for each slot that is shown. */
  children: ComponentChildren;
}

/** The empty extent gives the scroll bar its range. The sticky sheet draws from the top slot down. */
export function VirtualList(props: VirtualListProps): JSX.Element {
  const { viewport, scrolling, attributes } = props;
  const geometry = {
    "--line-height": `${LINE_HEIGHT}px`,
    "--height": `${Math.round(viewport.linesOnScreen * LINE_HEIGHT)}px`,
    "--slots": props.slots,
    "--gutter": `${props.gutter}ch`,
    "--top": `${Math.round((scrolling.shown[0]?.linesAbove ?? 0) * LINE_HEIGHT)}px`,
  };
  return (
    <div
      ref={viewport.scroller}
      style={geometry}
      tabIndex={0}
      {...scrolling.attributes}
      {...attributes}
      class={`virtual-list ${attributes.class}`}
    >
      <div ref={viewport.ruler} class="list-ruler" />
      <div class="list-extent">
        <div class="list-sheet">{props.children}</div>
      </div>
    </div>
  );
}

export function drawLine(
  { lines, indentation }: LineLayout,
  drawPiece: (piece: Piece) => ComponentChildren,
): JSX.Element {
  return (
    <code>
      {lines.flatMap((pieces, number) => [
        number > 0 && <i class="wrap" style={{ "--indentation": indentation }} />,
        ...pieces.map(drawPiece),
      ])}
    </code>
  );
}
