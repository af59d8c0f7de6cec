import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf, formatCount } from "../format";
import { useKeys } from "../hooks/useKeys";
import { layOutLine, type LineLayout } from "../lines/lineLayout";
import { useScrolling } from "../lines/useScrolling";
import { drawLine, useViewport, VirtualList } from "../lines/VirtualList";
import type { SourceUse } from "../protocol";
import { useViewState } from "../steps/viewState";

/** Those of the gutter besides its digits, which hold the number of ops. */
const GUTTER_COLUMNS = 9;
const LINES_ABOVE_THE_FIRST = 3;
/** So few lines at the top of a file are not worth hiding. */
const LINES_OF_A_PREAMBLE = 10;
const TAB = "    ";

interface SourceLinesProps {
  lines: string[];
  use: SourceUse;
  /** The line whose ops are highlighted. */
  chosenLine: number | null;
  onChoose: (line: number) => void;
}

/** A file's lines, each with the number of its ops. */
export function SourceLines({ lines, use, chosenLine, onChoose }: SourceLinesProps): JSX.Element {
  const { navigate } = useViewState();
  const counts = useMemo(() => new Map(use.counts), [use.counts]);
  const withOps = [...counts.keys()].filter((line) => line >= 1 && line <= lines.length);
  const lit = chosenLine === null ? use.selected : [chosenLine];

  const viewport = useViewport();
  const { linesOnScreen } = viewport;
  const gutter = String(lines.length).length + GUTTER_COLUMNS;
  const columns = viewport.columnsIn(viewport.width, gutter);
  const layOut = (slot: number): LineLayout =>
    layOutLine([[lines[slot]?.replaceAll("\t", TAB) ?? "", "plain", false]], "", columns, Infinity);
  const list = {
    slots: lines.length,
    linesOnScreen,
    heightOf: (slot: number) => layOut(slot).lines.length,
  };
  // It opens on the first line that has ops, and then moves only for the selection.
  const first = (withOps[0] ?? 1) - 1;
  const [opening] = useState({
    slot: first,
    linesAbove: first < LINES_OF_A_PREAMBLE ? first : LINES_ABOVE_THE_FIRST,
  });
  const scrolling = useScrolling(viewport.scroller, list, opening);
  const wanted = lit[0];
  const revealed = useRef("");
  useLayoutEffect(() => {
    const request = JSON.stringify([wanted, linesOnScreen]);
    if (wanted !== undefined && request !== revealed.current)
      scrolling.scrollTo(wanted - 1, scrolling.linesAboveToShow(wanted - 1));
    revealed.current = request;
  });

  function chooseOther(line: number | undefined): void {
    if (line !== undefined) onChoose(line);
  }
  useKeys({
    "{": () => chooseOther(withOps.findLast((line) => line < (wanted ?? Infinity))),
    "}": () => chooseOther(withOps.find((line) => line > (wanted ?? 0))),
    Escape: () => navigate({ source: null }),
  });

  const lastNamed = use.counts.at(-1)?.[0] ?? 0;
  return (
    <>
      {lastNamed > lines.length && (
        <p class="warning" role="note">
          {`Locations name line ${lastNamed}, which this file lacks. It is not the version that was compiled.`}
        </p>
      )}
      <VirtualList
        {...{ viewport, scrolling, gutter }}
        slots={lines.length}
        attributes={{ class: "source-lines", role: "list" }}
      >
        {scrolling.shown.map(({ slot }) => (
          <div
            key={slot}
            role="listitem"
            aria-current={lit.includes(slot + 1)}
            onClick={() => getSelection()?.isCollapsed !== false && onChoose(slot + 1)}
          >
            <span class="source-gutter" data-number={slot + 1}>
              <OpCount ops={counts.get(slot + 1)} />
            </span>
            {drawLine(layOut(slot), ({ text }) => text)}
          </div>
        ))}
      </VirtualList>
    </>
  );
}

function OpCount({
  ops,
}: {
  ops: [before: number, after: number] | undefined;
}): JSX.Element | null {
  if (!ops) return null;
  const [before, after] = ops;
  const change = after > before ? "count-added" : "count-removed";
  return (
    <span
      class={`op-count ${before === after ? "" : change}`}
      title={countOf(after, "op") + (before === after ? "" : `, from ${formatCount(before)}`)}
    >
      {formatCount(after)}
    </span>
  );
}
