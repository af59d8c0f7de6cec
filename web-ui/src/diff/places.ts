import type { RowRange } from "./folding";

/** Where the reader is in one step's diff. It is updated in place as they read. */
export interface Place {
  /** The row at the top of the screen, and the pixels of it that are scrolled away. */
  row: number;
  rowOffset: number;
  scrollLeft: number;
  /** The unchanged rows that they have asked to see. */
  unfolded: RowRange[];
}

export class Places {
  private readonly byStage = new Map<string, Place>();

  of(stageKey: string): Place {
    const place = this.byStage.get(stageKey) ?? {
      row: 0,
      rowOffset: 0,
      scrollLeft: 0,
      unfolded: [],
    };
    this.byStage.set(stageKey, place);
    return place;
  }
}
