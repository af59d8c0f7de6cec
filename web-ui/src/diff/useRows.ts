import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../format";
import type { RowCache } from "./RowCache";

/**
 * Loads the rows into the cache and draws again. Returns the error, if there was one. One batch is
 * in flight at a time, so dragging the scroll bar skips the rows on the way.
 */
export function useRows(cache: RowCache, rows: number[]): string | null {
  const [isLoading, setLoading] = useState(false);
  const [failure, setFailure] = useState<{ rows: number[]; message: string } | null>(null);
  const error = failure?.rows === rows ? failure.message : null;

  useEffect(() => {
    if (isLoading || error !== null || cache.has(rows)) return;
    setLoading(true);
    cache
      .load(rows)
      .catch((reason: unknown) => setFailure({ rows, message: messageOf(reason) }))
      .finally(() => setLoading(false));
  }, [cache, rows, isLoading, error]);

  return error;
}
