import type { Connection } from "../connection/connection";
import type { Comparison, Diff, Row } from "../protocol";
import type { Item } from "./folding";

const ROWS_PER_PAGE = 128;
const PAGES_KEPT = 16;
const DIFFS_KEPT = 32;

/** The diffs that the reader has last seen. */
export class DiffCache {
  private readonly diffs = new Map<string, RowCache>();

  constructor(private readonly connection: Connection) {}

  async open(comparison: Comparison): Promise<RowCache> {
    const key = JSON.stringify(comparison);
    const rows =
      this.diffs.get(key) ??
      new RowCache(this.connection, comparison, await this.connection.request("diff", comparison));
    this.diffs.delete(key);
    this.diffs.set(key, rows);
    for (const old of [...this.diffs.keys()].slice(0, -DIFFS_KEPT)) this.diffs.delete(old);
    return rows;
  }
}

/** The rows of one diff that have been near the screen, fetched a page at a time. */
export class RowCache {
  private readonly pages = new Map<number, Row[]>();

  constructor(
    private readonly connection: Connection,
    private readonly comparison: Comparison,
    readonly diff: Diff,
  ) {}

  get(row: number): Row | undefined {
    return this.pages.get(pageOf(row))?.[row % ROWS_PER_PAGE];
  }

  has(items: Item[]): boolean {
    return pagesOf(items).every((page) => this.pages.has(page));
  }

  async load(items: Item[]): Promise<void> {
    const wanted = pagesOf(items);
    // A Map iterates in order of insertion, so the oldest pages go first.
    for (const page of this.pages.keys()) {
      if (this.pages.size > PAGES_KEPT && !wanted.includes(page)) this.pages.delete(page);
    }
    const missing = wanted.filter((page) => !this.pages.has(page));
    await Promise.all(missing.map((page) => this.fetch(page)));
  }

  private async fetch(page: number): Promise<void> {
    const begin = page * ROWS_PER_PAGE;
    const end = Math.min(begin + ROWS_PER_PAGE, this.diff.rows);
    this.pages.set(page, await this.connection.request("rows", { ...this.comparison, begin, end }));
  }
}

function pageOf(row: number): number {
  return Math.floor(row / ROWS_PER_PAGE);
}

function pagesOf(items: Item[]): number[] {
  return [...new Set(items.filter(({ isFold }) => !isFold).map(({ begin }) => pageOf(begin)))];
}
