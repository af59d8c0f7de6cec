import "./DialectChart.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../format";
import type { Census } from "../protocol";
import { useReading } from "./reading";
import { labelOf, stageNumbered, type Stage, type Stages } from "./stages";

const COLOURS = 9;

interface DialectChartProps {
  stages: Stages;
  censuses: Census[];
  onChoose: (stage: Stage) => void;
}

/** A column for each step, cut by the dialects' shares of its ops. */
export function DialectChart({ stages, censuses, onChoose }: DialectChartProps): JSX.Element {
  const { chosen } = useReading();
  const dialects = useMemo(() => orderDialects(censuses), [censuses]);
  const columns = Array.from({ length: (stages.at(-1)?.number ?? 0) + 1 }, (_, number) =>
    stageNumbered(stages, number),
  );
  const countsAt = (number: number): [Dialect, number][] =>
    dialects
      .map((dialect): [Dialect, number] => [dialect, censuses[number]?.dialects[dialect.name] ?? 0])
      .filter(([, ops]) => ops > 0);

  return (
    <figure class="dialects" aria-label="Dialects">
      <div class="dialect-columns">
        {columns.map((stage) => (
          <div
            title={labelOf(stage)}
            aria-current={stage.number === chosen.number}
            style={{ backgroundImage: stackOf(countsAt(stage.number)) }}
            onClick={() => onChoose(stage)}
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

/** Those that go first are on top. The ones that ever have the largest shares get a colour. */
function orderDialects(censuses: Census[]): Dialect[] {
  const found = new Map<string, { share: number; lastStep: number }>();
  for (const [step, { dialects, ops }] of censuses.entries()) {
    for (const [name, count] of Object.entries(dialects)) {
      const share = Math.max(found.get(name)?.share ?? 0, count / ops);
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
