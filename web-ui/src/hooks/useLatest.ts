import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../format";

export type Load<T> = (superseded: AbortSignal) => Promise<T>;

export interface Latest<T> {
  /** Stays in place until a later load succeeds, so that the page never blinks. */
  value: T | null;
  /** Whether `value` came from the present `load`. */
  isCurrent: boolean;
  /** Why the present `load` failed. */
  error: string | null;
}

/** Runs `load` whenever it changes, and drops answers that come too late. Null loads nothing. */
export function useLatest<T>(load: Load<T> | null): Latest<T> {
  const [success, setSuccess] = useState<{ load: Load<T>; value: T } | null>(null);
  const [failure, setFailure] = useState<{ load: Load<T>; message: string } | null>(null);

  useEffect(() => {
    const superseded = new AbortController();
    load?.(superseded.signal).then(
      (value) => {
        if (!superseded.signal.aborted) setSuccess({ load, value });
      },
      (error: unknown) => {
        if (!superseded.signal.aborted) setFailure({ load, message: messageOf(error) });
      },
    );
    return () => superseded.abort();
  }, [load]);

  return {
    value: success?.value ?? null,
    isCurrent: success?.load === load,
    error: failure?.load === load ? failure.message : null,
  };
}
