// A list that is filtered by typing in another field, and navigated with the arrow keys.

import "./Choices.css";

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface ListCursor {
  index: number;
  /** Whether the user has moved it since they last typed. */
  isMoved: boolean;
  /** Returns whether the key was for the list. */
  onKeyDown: (event: KeyboardEvent) => boolean;
}

/** It goes back to the top when the filter changes. */
export function useCursorIn(count: number, filter: string): ListCursor {
  const [moved, setMoved] = useState<{ filter: string; index: number } | null>(null);
  const isMoved = moved?.filter === filter && moved.index < count;
  const index = isMoved ? moved.index : 0;
  function onKeyDown(event: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined || count === 0) return false;
    event.preventDefault();
    setMoved({ filter, index: (index + step + count) % count });
    return true;
  }
  return { index, isMoved, onKeyDown };
}

/** The items whose name has every word of the filter. Exact matches lead, and then prefixes. */
export function rank<T>(items: T[], filter: string, nameOf: (item: T) => string): T[] {
  const wanted = filter.trim().toLowerCase();
  const lowerNameOf = (item: T): string => nameOf(item).toLowerCase();
  const closeness = (item: T): number =>
    Number(lowerNameOf(item) === wanted) + Number(lowerNameOf(item).startsWith(wanted));
  return items
    .filter((item) => wanted.split(/\s+/).every((word) => lowerNameOf(item).includes(word)))
    .sort((left, right) => closeness(right) - closeness(left));
}

interface ChoicesProps<T> {
  label: string;
  items: T[];
  cursor: ListCursor;
  onChoose: (item: T) => void;
  children: (item: T) => ComponentChildren;
}

export function Choices<T>(props: ChoicesProps<T>): JSX.Element {
  const { label, items, cursor, onChoose, children: draw } = props;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.children[cursor.index]?.scrollIntoView({ block: "nearest" });
  }, [cursor.index]);
  return (
    <ul ref={list} class="choices" role="listbox" aria-label={label}>
      {items.map((item, index) => (
        <li role="option" aria-selected={index === cursor.index} onClick={() => onChoose(item)}>
          {draw(item)}
        </li>
      ))}
    </ul>
  );
}
