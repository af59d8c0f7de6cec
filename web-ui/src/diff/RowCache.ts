import type { Connection } from "../connection/connection";
import type { DiffRef, Diff, Row } from "../protocol";

const ROWS_PER_REQUEST = 1000;
const ROWS_KEPT = 500;
const DIFFS_KEPT = 32;

/** The diffs that the user has last seen. */
export class DiffCache {
  private readonly diffs = new Map<string, RowCache>();

  constructor(private readonly connection: Connection) {}

  async open(diffRef: DiffRef): Promise<RowCache> {
    const key = JSON.stringify(diffRef);
    const rows =
      this.diffs.get(key) ??
      new RowCache(this.connection, diffRef, await this.connection.request("diff", diffRef));
    this.diffs.delete(key);
    this.diffs.set(key, rows);
    for (const old of [...this.diffs.keys()].slice(0, -DIFFS_KEPT)) this.diffs.delete(old);
    return rows;
  }
}

/** The rows of one diff that have last been near the screen. */
export class RowCache {
  private readonly rows = new Map<number, Row>();

  constructor(
    private readonly connection: Connection,
    private readonly diffRef: DiffRef,
    readonly diff: Diff,
  ) {}

  get(row: number): Row | undefined {
    return this.rows.get(row);
  }

  has(wanted: number[]): boolean {
    return wanted.every((row) => this.rows.has(row));
  }

  async load(wanted: number[]): Promise<void> {
    const missing = wanted.filter((row) => !this.rows.has(row)).slice(0, ROWS_PER_REQUEST);
    if (missing.length === 0) return;
    const rows = await this.connection.request("rows", { ...this.diffRef, rows: missing });
    // A Map iterates in order of insertion, so the oldest rows go first.
    for (const row of this.rows.keys()) {
      if (this.rows.size > ROWS_KEPT && !wanted.includes(row)) this.rows.delete(row);
    }
    rows.forEach((row, index) => this.rows.set(missing[index] ?? 0, row));
  }
}
