import type { RowRange } from "./folding";

/** The scroll position and layout of the diff. It is kept from step to step, and is mutable. */
export class DiffPosition {
  /** A line of some step, which stays where it is on the screen. Null at the very top. */
  anchor: { stepKey: string; line: number } | null = null;
  /** How far below the top of the screen the anchor is. */
  linesAbove = 0;
  /** The rows on screen, and the one of them from which a search starts. */
  rowsShown: number[] = [];
  currentRow = 0;
  /** The view's `revealCount` and the search's `jumpCount` when they were last acted on. */
  revealCount = 0;
  jumpCount = 0;
  /** If null, the width of the pane decides. */
  isSplit: boolean | null = null;
  showsAllRows = false;
  showsWholeLines = false;

  private readonly unfolded = new Map<string, RowRange[]>();

  /** The unchanged rows that the user has asked to see in one diff. */
  unfoldedIn(diffKey: string): RowRange[] {
    const ranges = this.unfolded.get(diffKey) ?? [];
    this.unfolded.set(diffKey, ranges);
    return ranges;
  }
}
