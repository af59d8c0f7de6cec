import { useLayoutEffect } from "preact/hooks";

export type KeyBindings = Partial<Record<string, (event: KeyboardEvent) => void>>;

const FIELDS = "textarea, select, input:not([type=checkbox])";

/** Binds keys for the whole page, except while the reader is typing or choosing from a list. */
export function useKeys(bindings: KeyBindings): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const action = bindings[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && event.target.matches(FIELDS)) return;
      event.preventDefault();
      action(event);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
