// What the pointer does in a diff: it selects ops, asks about values, and opens elided text.

import type { ComponentChildren, HTMLAttributes } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import type { RelatedLines, LineRef, Row, SideName } from "../protocol";
import { useViewState } from "../steps/viewState";
import { hasIR, stepNumbered } from "../steps/listedSteps";
import type { OpenDiff } from "./DiffPane";
import type { HighlightedName } from "./DiffRow";
import { ValueCard } from "./ValueCard";
import { WholeLine } from "./WholeLine";

/** How many rows the keys look through for the next op. */
const ROWS_SEARCHED = 200;

interface PointerState {
  attributes: HTMLAttributes<HTMLDivElement> & { "data-selected-side": string | undefined };
  highlighted: HighlightedName | null;
  overlay: ComponentChildren;
}

interface Hovered extends HighlightedName {
  name: number;
  element: HTMLElement;
}

export function usePointer(
  open: OpenDiff,
  related: RelatedLines,
  topRow: number,
  scrollTop: number,
): PointerState {
  const { diffRef, cache } = open;
  const { steps, selection, select } = useViewState();
  const [selectedSide, setSelectedSide] = useState<SideName | undefined>();
  const [hovered, setHovered] = useState<Hovered | null>(null);
  const [opened, setOpened] = useState<{ side: SideName; line: number } | null>(null);
  useLayoutEffect(() => setHovered(null), [scrollTop]);

  const stepOn = (side: SideName): number => (side === "before" ? diffRef.base : diffRef.step);
  // The IR that a failed pass has left has no links, so its ops cannot be selected.
  const hasOps = (side: SideName): boolean => hasIR(stepNumbered(steps, stepOn(side)));

  function onClick({ target }: MouseEvent): void {
    const line = lineAt(target);
    if (!line || getSelection()?.isCollapsed === false) return;
    if (target instanceof Element && target.matches(".token-elided")) setOpened(line);
    else if (hasOps(line.side)) select({ step: stepOn(line.side), line: line.line });
    else if (line.lineBefore > 0) select({ step: diffRef.base, line: line.lineBefore });
  }

  function onPointerOver({ target }: PointerEvent): void {
    const element = target instanceof Element ? target.closest<HTMLElement>("[data-name]") : null;
    const side = lineAt(element)?.side;
    if (element === (hovered?.element ?? null)) return;
    const { name, definition } = element?.dataset ?? {};
    setHovered(
      element && side
        ? { side, element, name: Number(name), definition: Number(definition) }
        : null,
    );
  }

  function opOf(row: Row | undefined): LineRef | null {
    const side = (["after", "before"] as const).find(
      (name) => row?.[name]?.startsOp && hasOps(name),
    );
    return side ? { step: stepOn(side), line: row?.[side]?.line ?? 0 } : null;
  }
  function selectNext(direction: number): void {
    const isSelected = (row: number): boolean =>
      JSON.stringify(opOf(cache.get(row))) === JSON.stringify(selection);
    const from = related.rows.find(isSelected) ?? related.rows[0] ?? topRow - direction;
    const rows = Array.from(
      { length: ROWS_SEARCHED },
      (_, index) => from + direction * (index + 1),
    ).filter((row) => row >= 0 && row < cache.diff.rows);
    cache.load(rows).then(
      () => {
        const op = rows.map((row) => opOf(cache.get(row))).find(Boolean);
        if (op) select(op);
      },
      () => undefined,
    );
  }
  useKeys({ "[": () => selectNext(-1), "]": () => selectNext(1) });

  return {
    attributes: {
      "data-selected-side": selectedSide,
      onMouseDown: ({ target }) => setSelectedSide(lineAt(target)?.side),
      onClick,
      onPointerOver,
      onPointerLeave: () => setHovered(null),
    },
    highlighted: hovered,
    overlay: (
      <>
        {hovered?.element.matches(".token-value") && hasOps(hovered.side) && (
          <ValueCard
            value={{ trace: diffRef.trace, step: stepOn(hovered.side), name: hovered.name }}
            beside={hovered.element}
          />
        )}
        {opened && <WholeLine {...opened} diffRef={diffRef} onClose={() => setOpened(null)} />}
      </>
    ),
  };
}

function lineAt(
  target: EventTarget | null,
): { side: SideName; line: number; lineBefore: number } | null {
  const element = target instanceof Element ? target.closest<HTMLElement>("[data-line]") : null;
  const { side, line, lineBefore } = element?.dataset ?? {};
  if (side !== "before" && side !== "after") return null;
  return { side, line: Number(line), lineBefore: Number(lineBefore) };
}
