import "./DialectChart.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../format";
import type { Statistics } from "../protocol";
import { useViewState } from "./viewState";
import { labelOf, type ListedStep, type ListedSteps } from "./listedSteps";

const COLOURS = 9;

interface DialectChartProps {
  steps: ListedSteps;
  statistics: Statistics;
  onChoose: (step: ListedStep) => void;
}

/** A column for each step, divided by the dialects' shares of its ops. It is empty if those are not known. */
export function DialectChart({ steps, statistics, onChoose }: DialectChartProps): JSX.Element {
  const { chosen } = useViewState();
  const dialects = useMemo(() => orderDialects(statistics), [statistics]);
  const columns = steps.filter(({ status }) => status !== "off");
  const countsAt = (number: number): [Dialect, number][] =>
    dialects
      .map((dialect): [Dialect, number] => [
        dialect,
        statistics[number]?.dialects[dialect.name] ?? 0,
      ])
      .filter(([, ops]) => ops > 0);

  return (
    <figure class="dialects" aria-label="Dialects">
      <div class="dialect-columns" style={{ "--steps": columns.length }}>
        {columns.map((step) => (
          <div
            title={labelOf(step)}
            aria-current={step.number === chosen.number}
            style={{ backgroundImage: stackOf(countsAt(step.number)) }}
            onClick={() => onChoose(step)}
          />
        ))}
      </div>
      <figcaption>
        {countsAt(chosen.number).map(([{ name, colour }, ops]) => (
          <span>
            <i style={{ background: colour }} />
            {`${name} ${formatCount(ops)}`}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

interface Dialect {
  name: string;
  colour: string;
}

function stackOf(counts: [Dialect, number][]): string {
  const total = counts.reduce((sum, [, ops]) => sum + ops, 0);
  let above = 0;
  const bands = counts.map(([{ colour }, ops]) => `${colour} 0 ${(100 * (above += ops)) / total}%`);
  return bands.length === 0 ? "none" : `linear-gradient(${bands.join()})`;
}

/** Dialects that vanish first are on top. Those with the largest peak shares get a colour. */
function orderDialects(statistics: Statistics): Dialect[] {
  const found = new Map<string, { share: number; lastStep: number }>();
  for (const [step, known] of statistics.entries()) {
    if (!known) continue;
    for (const [name, count] of Object.entries(known.dialects)) {
      const share = Math.max(found.get(name)?.share ?? 0, count / known.ops);
      found.set(name, { share, lastStep: step });
    }
  }
  const major = [...found]
    .sort(([, left], [, right]) => right.share - left.share)
    .slice(0, COLOURS);
  let coloured = 0;
  return [...found]
    .sort(([, left], [, right]) => left.lastStep - right.lastStep)
    .map(([name]) => {
      const isMajor = major.some(([other]) => other === name);
      return { name, colour: `var(--dialect-${isMajor ? coloured++ : "other"})` };
    });
}
