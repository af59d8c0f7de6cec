import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { LINE_HEIGHT } from "../diff/useScrolling";
import { countOf, formatCount } from "../format";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import type { SourceUse } from "../protocol";
import { useViewState } from "../steps/viewState";

interface SourceLinesProps {
  lines: string[];
  use: SourceUse;
  /** The line whose ops are highlighted. */
  chosenLine: number | null;
  onChoose: (line: number) => void;
}

/** A virtual list of a file's lines, each with the number of its ops. */
export function SourceLines({ lines, use, chosenLine, onChoose }: SourceLinesProps): JSX.Element {
  const { navigate } = useViewState();
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [top, setTop] = useState(0);
  const counts = useMemo(() => new Map(use.counts), [use.counts]);
  const columns = useMemo(
    () => lines.reduce((most, { length }) => Math.max(most, length), 0),
    [lines],
  );
  const withOps = use.counts
    .map(([line]) => line)
    .filter((line) => line >= 1 && line <= lines.length);
  const lit = chosenLine === null ? use.selected : [chosenLine];

  // It opens on the first line that has ops, and then moves only for the selection.
  const opening = useRef(withOps[0]);
  const wanted = lit[0];
  useLayoutEffect(() => {
    const line = wanted ?? opening.current;
    const element = scroller.current;
    if (line === undefined || !element || height === 0) return;
    opening.current = undefined;
    const above = (line - 1) * LINE_HEIGHT - element.scrollTop;
    if (above < 0 || above + LINE_HEIGHT > height) element.scrollTop += above - height / 3;
  }, [wanted, height]);

  function chooseOther(line: number | undefined): void {
    if (line !== undefined) onChoose(line);
  }
  useKeys({
    "{": () => chooseOther(withOps.findLast((line) => line < (wanted ?? Infinity))),
    "}": () => chooseOther(withOps.find((line) => line > (wanted ?? 0))),
    Escape: () => navigate({ source: null }),
  });

  const first = Math.floor(top / LINE_HEIGHT);
  const geometry = {
    "--line-height": `${LINE_HEIGHT}px`,
    "--digits": String(lines.length).length,
    "--columns": columns,
    "--lines": lines.length,
    "--first": first,
  };
  const lastNamed = use.counts.at(-1)?.[0] ?? 0;
  return (
    <>
      {lastNamed > lines.length && (
        <p class="warning" role="note">
          {`Locations name line ${lastNamed}, which this file lacks. It is not the version that was compiled.`}
        </p>
      )}
      <div
        ref={scroller}
        class="source-lines"
        style={geometry}
        tabIndex={0}
        onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      >
        <ol>
          {lines.slice(first, first + Math.ceil(height / LINE_HEIGHT) + 1).map((text, index) => {
            const line = first + index + 1;
            return (
              <li
                key={line}
                aria-current={lit.includes(line)}
                onClick={() => getSelection()?.isCollapsed !== false && onChoose(line)}
              >
                <span class="source-gutter" data-number={line}>
                  <OpCount ops={counts.get(line)} />
                </span>
                <code>{text}</code>
              </li>
            );
          })}
        </ol>
      </div>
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
