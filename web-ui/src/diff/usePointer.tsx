// What the pointer does in a diff, and the keys that do the same: it selects ops, asks about
// names, and opens text that is left out.

import type { ComponentChildren, HTMLAttributes, RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import type { RelatedLines, LineRef, NameIds, Row, SideName } from "../protocol";
import { useViewState } from "../steps/viewState";
import { hasIR, stepNumbered } from "../steps/listedSteps";
import type { OpenDiff } from "./DiffPane";
import type { NameOnSide } from "./DiffRow";
import { AliasCard, ValueCard } from "./NameCards";
import type { ScrollAnchor } from "../lines/useScrolling";
import { WholeLine } from "./WholeLine";

/** How many rows the keys look through for the next op. */
const ROWS_SEARCHED = 200;
const NAMES_WITH_CARDS = "[data-name]:not(.token-block)";

interface Pane {
  scroller: RefObject<HTMLElement>;
  anchor: ScrollAnchor;
  topRow: number;
  showWhole: (row: number) => void;
}

interface PointerState {
  attributes: HTMLAttributes<HTMLDivElement> & { "data-selected-side": string | undefined };
  highlighted: NameOnSide | null;
  overlay: ComponentChildren;
}

interface Hovered extends NameOnSide {
  element: HTMLElement;
}

export function usePointer(open: OpenDiff, related: RelatedLines, pane: Pane): PointerState {
  const { diffRef, cache } = open;
  const { steps, selection, select } = useViewState();
  const [selectedSide, setSelectedSide] = useState<SideName | undefined>();
  const [hovered, setHovered] = useState<Hovered | null>(null);
  const [opened, setOpened] = useState<{ side: SideName; line: number } | null>(null);
  useLayoutEffect(() => setHovered(null), [pane.anchor, selection?.line]);

  const stepOn = (side: SideName): number => (side === "before" ? diffRef.base : diffRef.step);
  // The IR that a failed pass has left has no links, so its ops cannot be selected.
  const hasOps = (side: SideName): boolean => hasIR(stepNumbered(steps, stepOn(side)));

  function onClick({ target }: MouseEvent): void {
    const line = lineAt(target);
    if (!line || !(target instanceof Element) || getSelection()?.isCollapsed === false) return;
    if (target.matches(".token-elided")) setOpened(line);
    else if (target.matches(".cut")) pane.showWhole(line.row);
    else if (hasOps(line.side)) select({ step: stepOn(line.side), line: line.line });
    else if (line.lineBefore > 0) select({ step: diffRef.base, line: line.lineBefore });
  }

  function hover(element: HTMLElement | null | undefined): void {
    const side = lineAt(element ?? null)?.side;
    if (element === (hovered?.element ?? null)) return;
    const ids = JSON.parse(element?.dataset.name ?? "null") as NameIds;
    setHovered(element && side ? { side, element, ids } : null);
  }
  /** Goes through the names of the selected lines, or else of all on screen, and then to none. */
  function hoverNext(direction: number): void {
    const scope = related.rows.length > 0 ? ".line[aria-current=true]" : ".line";
    const names = [
      ...(pane.scroller.current?.querySelectorAll<HTMLElement>(`${scope} ${NAMES_WITH_CARDS}`) ??
        []),
    ];
    if (direction < 0) names.reverse();
    hover(names[names.findIndex((name) => name === hovered?.element) + 1]);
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
    const from = related.rows.find(isSelected) ?? related.rows[0] ?? pane.topRow - direction;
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
  useKeys({
    "[": () => selectNext(-1),
    "]": () => selectNext(1),
    v: () => hoverNext(1),
    V: () => hoverNext(-1),
    Escape: () => hover(null),
  });

  function drawCard({ side, ids: [name, , result], element }: Hovered): ComponentChildren {
    const asked = { ...diffRef, side, name };
    if (element.matches(".token-value"))
      return (
        hasOps(side) && <ValueCard value={{ ...asked, result: result ?? 0 }} beside={element} />
      );
    return element.matches(NAMES_WITH_CARDS) && <AliasCard alias={asked} beside={element} />;
  }

  return {
    attributes: {
      "data-selected-side": selectedSide,
      onMouseDown: ({ target }) => setSelectedSide(lineAt(target)?.side),
      onClick,
      // Unlike `pointerover`, this does not fire when rows move under a resting pointer.
      onPointerMove: ({ target }) =>
        hover(target instanceof Element ? target.closest<HTMLElement>("[data-name]") : null),
      onPointerLeave: () => setHovered(null),
    },
    highlighted: hovered,
    overlay: (
      <>
        {hovered && drawCard(hovered)}
        {opened && <WholeLine {...opened} diffRef={diffRef} onClose={() => setOpened(null)} />}
      </>
    ),
  };
}

function lineAt(
  target: EventTarget | null,
): { side: SideName; line: number; lineBefore: number; row: number } | null {
  const element = target instanceof Element ? target.closest<HTMLElement>("[data-line]") : null;
  const { side, line, lineBefore } = element?.dataset ?? {};
  if (side !== "before" && side !== "after") return null;
  const row = Number(element?.parentElement?.dataset.row);
  return { side, line: Number(line), lineBefore: Number(lineBefore), row };
}
