import type { Diff } from "../protocol";

/** Half-open. */
export type RowRange = [begin: number, end: number];

/** What takes up one slot of the scrolled list: a row, or a fold that stands for many. */
export interface Item {
  isFold: boolean;
  begin: number;
  end: number;
}

/** Rows that are all shown, or all in one fold. */
interface Run extends Item {
  firstSlot: number;
}

/** Unchanged rows that are shown on each side of a change. */
export const CONTEXT_ROWS = 3;
const SHORTEST_FOLD = 4;
const MOST_ROWS_UNFOLDED = 500;

/** Maps a diff's rows to slots on the screen and back, in memory that is linear in its hunks. */
export class Folding {
  slots = 0;
  private readonly runs: Run[] = [];

  /** Null unfolds all. */
  constructor(diff: Diff, unfolded: RowRange[] | null) {
    for (const [begin, end] of unfolded ? foldsOf(diff, unfolded) : []) {
      this.appendRun({ end: begin, isFold: false });
      this.appendRun({ end, isFold: true });
    }
    this.appendRun({ end: diff.rows, isFold: false });
  }

  /** A row past the end gets the last slot. */
  slotOf(row: number): number {
    const run = this.runs[lastIndexAtMost(this.runs, row, ({ begin }) => begin)];
    if (!run) return 0;
    return run.firstSlot + (run.isFold ? 0 : Math.min(row, run.end - 1) - run.begin);
  }

  /** The rows to unfold so that the first few of `wanted` are shown, with their context. */
  toUnfold(wanted: number[]): RowRange[] {
    return wanted
      .slice(0, MOST_ROWS_UNFOLDED)
      .filter((row) => this.items(this.slotOf(row), 1)[0]?.isFold)
      .map((row) => [row - CONTEXT_ROWS, row + 1 + CONTEXT_ROWS]);
  }

  /** The rows that are shown in `count` slots from `first`. */
  rows(first: number, count: number): number[] {
    return this.items(first, count).flatMap(({ isFold, begin }) => (isFold ? [] : [begin]));
  }

  /** The items in `count` slots from `first`, as far as those exist. */
  items(first: number, count: number): Item[] {
    const items: Item[] = [];
    for (let slot = first; slot < Math.min(first + count, this.slots); slot++) {
      const run = this.runs[lastIndexAtMost(this.runs, slot, ({ firstSlot }) => firstSlot)];
      if (!run) continue;
      const row = run.begin + slot - run.firstSlot;
      items.push(run.isFold ? run : { isFold: false, begin: row, end: row + 1 });
    }
    return items;
  }

  private appendRun({ end, isFold }: Omit<Item, "begin">): void {
    const begin = this.runs.at(-1)?.end ?? 0;
    if (begin === end) return;
    this.runs.push({ isFold, begin, end, firstSlot: this.slots });
    this.slots += isFold ? 1 : end - begin;
  }
}

/** If nothing has changed, nothing is folded. */
function foldsOf({ rows, hunks }: Diff, unfolded: RowRange[]): RowRange[] {
  if (hunks.length === 0) return [];
  const shown = hunks
    .map(([begin, end]): RowRange => [begin - CONTEXT_ROWS, end + CONTEXT_ROWS])
    .concat(unfolded, [[rows, rows]])
    .sort(([left], [right]) => left - right);

  const folds: RowRange[] = [];
  let shownUpTo = 0;
  for (const [begin, end] of shown) {
    if (begin <= rows && begin - shownUpTo >= SHORTEST_FOLD) folds.push([shownUpTo, begin]);
    shownUpTo = Math.max(shownUpTo, end);
  }
  return folds;
}

export function hasSorted(sorted: number[], value: number): boolean {
  return sorted[lastIndexAtMost(sorted, value, (element) => element)] === value;
}

/** Searches elements in ascending order of key. Returns -1 if every key is above `limit`. */
export function lastIndexAtMost<T>(
  sorted: T[],
  limit: number,
  key: (element: T) => number,
): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(sorted[middle] as T) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
