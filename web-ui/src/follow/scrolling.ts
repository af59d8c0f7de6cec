// Lets the keys scroll the parts of the op panel.

const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/** While such an element has the focus, the page's own bindings leave those keys to the browser. */
export const SCROLLABLE = {
  tabIndex: 0,
  onKeyDown(event: KeyboardEvent): void {
    if (event.target === event.currentTarget && !event.altKey && SCROLL_KEYS.includes(event.key))
      event.stopPropagation();
  },
};

/** Moves the focus to the next scrollable part of a panel, and after the last one out of it. */
export function focusNextPart(panel: HTMLElement): void {
  const parts = [...panel.querySelectorAll<HTMLElement>("[tabindex='0']")];
  const current = parts.findIndex((part) => part === document.activeElement);
  parts[current]?.blur();
  parts[current + 1]?.focus();
}
