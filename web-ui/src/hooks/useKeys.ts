import { useLayoutEffect } from "preact/hooks";

/** By `KeyboardEvent.key`, after any `Ctrl+` or `Alt+`. The Command key counts as Ctrl. */
export type KeyBindings = Partial<Record<string, (event: KeyboardEvent) => void>>;

const FIELDS = "textarea, select, input:not([type=checkbox]), dialog, dialog *";

/** Binds keys for the whole page, except while the user is typing or in a dialog. */
export function useKeys(bindings: KeyBindings): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const action = bindings[prefixOf(event) + event.key];
      if (!action || (event.target instanceof Element && event.target.matches(FIELDS))) return;
      event.preventDefault();
      action(event);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}

function prefixOf(event: KeyboardEvent): string {
  // Many keyboards type brackets with AltGr.
  if (event.getModifierState("AltGraph")) return "";
  return (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.altKey ? "Alt+" : "");
}
