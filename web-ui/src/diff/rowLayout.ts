// Decides how much of each row is shown, and so how high it is.

import type { Row, SideName } from "../protocol";
import { layOutLine, type LineLayout } from "../lines/lineLayout";

/** Side by side, one side above the other, or plain text where there is nothing to compare. */
export type Layout = "split" | "unified" | "listing";

/** `selected` shows more than `usual`, but still does not let one line fill the screen. */
export type Extent = "usual" | "selected" | "whole";

export interface RowLayout {
  /** A side that the row lacks is an empty half. */
  sides: [name: SideName, line: LineLayout | null][];
  /** In lines on the screen. */
  height: number;
}

const LINES_OF_A_CHANGE = 3;
const LINES_OF_A_SELECTION = 8;

/** Lays out each row once for one width of the pane. */
export class RowLayouts {
  private readonly known = new WeakMap<Row, Partial<Record<Extent, RowLayout>>>();

  constructor(
    private readonly layout: Layout,
    private readonly columns: number,
    private readonly searched: string,
  ) {}

  of(row: Row, extent: Extent): RowLayout {
    const layouts = this.known.get(row) ?? {};
    this.known.set(row, layouts);
    return (layouts[extent] ??= this.layOut(row, maxLinesOf(row, extent)));
  }

  private layOut(row: Row, maxLines: number): RowLayout {
    const sides = sidesOf(row, this.layout).map((name): RowLayout["sides"][number] => [
      name,
      row[name] && layOutLine(row[name].spans, this.searched, this.columns, maxLines),
    ]);
    const [first = 0, second = 0] = sides.map(([, line]) => line?.lines.length ?? 0);
    return { sides, height: this.layout === "split" ? Math.max(first, second) : first + second };
  }
}

function maxLinesOf({ kind }: Row, extent: Extent): number {
  if (extent === "usual") return kind === "same" ? 1 : LINES_OF_A_CHANGE;
  return extent === "selected" ? LINES_OF_A_SELECTION : Infinity;
}

function sidesOf(row: Row, layout: Layout): SideName[] {
  if (layout === "split" || row.kind === "changed" || row.kind === "replaced")
    return ["before", "after"];
  return [row.after ? "after" : "before"];
}
