import type { HTMLAttributes, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { KeyBindings } from "../hooks/useKeys";

export const LINE_HEIGHT = 19;

/** A slot, and how many lines are above it on the screen. It stays there as rows change height. */
export interface ScrollAnchor {
  slot: number;
  linesAbove: number;
}

/** A list of slots, each a whole number of lines high. */
export interface SlotList {
  slots: number;
  linesOnScreen: number;
  heightOf: (slot: number) => number;
}

export interface Scrolling {
  anchor: ScrollAnchor;
  topSlot: number;
  /** The slots that are at least partly on the screen. */
  shown: (ScrollAnchor & { isWhole: boolean })[];
  scrollTo: (slot: number, linesAbove?: number) => void;
  /** Keeps a slot where it is if all of it is on screen, and else puts it a third of the way down. */
  linesAboveToShow: (slot: number) => number;
  /** For `useKeys`. */
  keys: KeyBindings;
  attributes: HTMLAttributes<HTMLDivElement>;
}

/**
 * The scroll bar counts one line for each slot, since the heights of distant rows are not known.
 * The wheel and the keys go by the real heights, so that they skip nothing.
 */
export function useScrolling(
  scroller: RefObject<HTMLDivElement>,
  list: SlotList,
  opening: ScrollAnchor,
): Scrolling {
  const [anchor, setAnchor] = useState(opening);
  const scrollTo = (slot: number, linesAbove = 0): void => setAnchor({ slot, linesAbove });
  const scrollBy = (lines: number): void =>
    setAnchor(({ slot, linesAbove }) => ({
      slot: advance(list, advance(list, slot, -linesAbove), lines),
      linesAbove: 0,
    }));
  const top = advance(list, anchor.slot, -anchor.linesAbove);

  const barTop = useRef(0);
  useLayoutEffect(() => {
    if (!scroller.current || Math.abs(top * LINE_HEIGHT - barTop.current) < 1) return;
    scroller.current.scrollTop = top * LINE_HEIGHT;
    barTop.current = scroller.current.scrollTop;
  });

  const page = Math.max(Math.floor(list.linesOnScreen) - 2, 1);
  const shown = slotsFrom(list, top);
  // The next page starts no later than a row that is cut off at the bottom.
  const cutOff = shown.find(({ isWhole, linesAbove }) => !isWhole && linesAbove >= 1);
  const keys: KeyBindings = {
    j: () => scrollBy(1),
    k: () => scrollBy(-1),
    PageDown: () => scrollBy(Math.min(page, cutOff?.linesAbove ?? page)),
    PageUp: () => scrollBy(-page),
    Home: () => scrollTo(0),
    End: () => scrollTo(list.slots, page),
  };

  const attributes: Scrolling["attributes"] = {
    onScroll({ currentTarget: { scrollTop } }) {
      if (Math.abs(scrollTop - barTop.current) >= 1)
        scrollTo((barTop.current = scrollTop) / LINE_HEIGHT);
    },
    onWheel(event) {
      if (event.ctrlKey) return;
      event.preventDefault();
      scrollBy(event.deltaY * ([1 / LINE_HEIGHT, 1, page][event.deltaMode] ?? 0));
    },
  };
  const linesAboveToShow = (wanted: number): number =>
    shown.find(({ slot, isWhole }) => slot === wanted && isWhole)?.linesAbove ??
    Math.floor(Math.max(list.linesOnScreen - list.heightOf(wanted), 0) / 3);
  return { anchor, topSlot: Math.floor(top), shown, scrollTo, linesAboveToShow, keys, attributes };
}

/** Goes some lines down or up. The fraction of a position is that of its slot's height. */
function advance({ slots, heightOf }: SlotList, position: number, lines: number): number {
  let slot = Math.floor(position);
  // Rounding must not leave a position just short of a slot.
  let inside = Math.round(((position - slot) * heightOf(slot) + lines) * 1000) / 1000;
  while (inside < 0 && slot > 0) inside += heightOf(--slot);
  while (inside >= heightOf(slot) && slot < slots) inside -= heightOf(slot++);
  return slot >= slots ? Math.max(slots - 1, 0) : slot + Math.max(inside, 0) / heightOf(slot);
}

function slotsFrom({ slots, linesOnScreen, heightOf }: SlotList, top: number): Scrolling["shown"] {
  const shown: Scrolling["shown"] = [];
  let slot = Math.floor(top);
  let linesAbove = (slot - top) * heightOf(slot);
  for (; slot < slots && linesAbove < linesOnScreen; linesAbove += heightOf(slot++)) {
    const isWhole = linesAbove >= 0 && linesAbove + heightOf(slot) <= linesOnScreen;
    shown.push({ slot, linesAbove, isWhole });
  }
  return shown;
}
