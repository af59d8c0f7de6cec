import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../format";
import type { Item } from "./folding";
import type { RowCache } from "./RowCache";

/**
 * Brings the items into the cache and draws again; returns why that failed, if it did. One batch is
 * in flight at a time, so dragging the scroll bar skips the pages on the way.
 */
export function useRows(cache: RowCache, items: Item[]): string | null {
  const [isLoading, setLoading] = useState(false);
  const [failure, setFailure] = useState<{ items: Item[]; message: string } | null>(null);
  const error = failure?.items === items ? failure.message : null;

  useEffect(() => {
    if (isLoading || error !== null || cache.has(items)) return;
    setLoading(true);
    cache
      .load(items)
      .catch((reason: unknown) => setFailure({ items, message: messageOf(reason) }))
      .finally(() => setLoading(false));
  }, [cache, items, isLoading, error]);

  return error;
}
