import type { RowRange } from "./folding";

/** Where the reader is. It holds from one step to the next, and is updated in place. */
export class Place {
  /** A line of some stage, which stays where it is on the screen. Null at the very top. */
  anchor: { stage: string; line: number } | null = null;
  /** How far below the top of the screen the anchor is. */
  slotsAbove = 0;
  scrollLeft = 0;
  /** The counts of the reading's reveals and the search's jumps that have been carried out. */
  reveals = 0;
  jumps = 0;
  /** Null where the width decides. */
  isSplit: boolean | null = null;
  showsAllRows = false;

  private readonly unfolded = new Map<string, RowRange[]>();

  /** The unchanged rows that the reader has asked to see in one comparison. */
  unfoldedIn(comparison: string): RowRange[] {
    const ranges = this.unfolded.get(comparison) ?? [];
    this.unfolded.set(comparison, ranges);
    return ranges;
  }
}
