import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";

export const LINE_HEIGHT = 19;

/** The state of a list whose slots are one line high. */
export interface Scrolling {
  scroller: RefObject<HTMLDivElement>;
  width: number;
  height: number;
  top: number;
  left: number;
  topSlot: number;
  /** The pixels of the top slot that are scrolled away. */
  topOffset: number;
  slotsOnScreen: number;
  onScroll: () => void;
  /** Takes effect after the next drawing, when the list has its new length. */
  scrollToSlot: (slot: number) => void;
  /** Once an element in a line has been drawn, scrolls sideways to it. */
  showSideways: (selector: string) => void;
}

export function useScrolling(openingSlot: number, openingLeft: number): Scrolling {
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const [scroll, setScroll] = useState({ top: openingSlot * LINE_HEIGHT, left: openingLeft });
  const isScrollPending = useRef(true);
  const wanted = useRef<string | null>(null);

  useLayoutEffect(() => {
    if (isScrollPending.current) scroller.current?.scrollTo(scroll);
    isScrollPending.current = false;
    const element =
      wanted.current === null ? null : scroller.current?.querySelector(wanted.current);
    const line = element?.closest("code")?.getBoundingClientRect();
    if (!element || !line) return;
    wanted.current = null;
    const { left, right } = element.getBoundingClientRect();
    if (left < line.left || right > line.right) {
      scroller.current?.scrollBy({ left: left - line.left - line.width / 3 });
    }
  });

  // Half a pixel of slack, since a zoomed browser rounds scroll positions.
  const topSlot = Math.floor((Math.max(scroll.top, 0) + 0.5) / LINE_HEIGHT);
  return {
    ...{ scroller, width, height, ...scroll, topSlot },
    topOffset: scroll.top - topSlot * LINE_HEIGHT,
    slotsOnScreen: Math.ceil(height / LINE_HEIGHT) + 1,
    onScroll() {
      const element = scroller.current;
      if (element && !isScrollPending.current)
        setScroll({ top: element.scrollTop, left: element.scrollLeft });
    },
    scrollToSlot(slot) {
      if (slot === topSlot) return;
      isScrollPending.current = true;
      setScroll({ ...scroll, top: slot * LINE_HEIGHT });
    },
    showSideways: (selector) => (wanted.current = selector),
  };
}

export function useScrollKeys(scrolling: Scrolling, slotsPerPage: number, slots: number): void {
  const { topSlot, scroller, width } = scrolling;
  const scrollTo = (slot: number): void =>
    scrolling.scrollToSlot(Math.max(Math.min(slot, slots - 1), 0));
  const scrollSideways = (direction: number): void =>
    scroller.current?.scrollBy({ left: (direction * width) / 8 });
  useKeys({
    ArrowLeft: () => scrollSideways(-1),
    ArrowRight: () => scrollSideways(1),
    h: () => scrollSideways(-1),
    l: () => scrollSideways(1),
    j: () => scrollTo(topSlot + 1),
    k: () => scrollTo(topSlot - 1),
    PageDown: () => scrollTo(topSlot + slotsPerPage),
    PageUp: () => scrollTo(topSlot - slotsPerPage),
    Home: () => scrollTo(0),
    End: () => scrollTo(slots - slotsPerPage),
  });
}
