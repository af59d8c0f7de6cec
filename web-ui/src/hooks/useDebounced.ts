import { useEffect, useState } from "preact/hooks";

/** Returns the value once it has not changed for that long, and null until then. */
export function useDebounced<T>(value: T, milliseconds: number): T | null {
  const key = JSON.stringify(value);
  const [debouncedKey, setDebouncedKey] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedKey(key), milliseconds);
    return () => clearTimeout(timer);
  }, [key, milliseconds]);
  return debouncedKey === key ? value : null;
}
