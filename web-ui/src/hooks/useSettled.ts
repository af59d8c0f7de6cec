import { useEffect, useState } from "preact/hooks";

/** The value, once it has held still for a while; until then null. */
export function useSettled<T>(value: T, milliseconds: number): T | null {
  const key = JSON.stringify(value);
  const [settledKey, setSettledKey] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettledKey(key), milliseconds);
    return () => clearTimeout(timer);
  }, [key, milliseconds]);
  return settledKey === key ? value : null;
}
