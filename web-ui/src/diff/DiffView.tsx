import "./DiffView.css";

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useServer, type Connection } from "../connection/connection";
import { useAnswer, type Answer } from "../hooks/useAnswer";
import { Placeholder } from "../messages";
import type { Comparison, Kin } from "../protocol";
import { useReading, type Reading } from "../steps/reading";
import { hasIR, stageNumbered } from "../steps/stages";
import { DiffPane, type OpenDiff } from "./DiffPane";
import { around, Folding } from "./folding";
import { locate } from "./locate";
import type { Place } from "./place";
import { DiffCache } from "./RowCache";
import { LINE_HEIGHT } from "./useScrolling";
import type { Search } from "./useSearch";

const KIN_UNFOLDED = 50;

interface DiffViewProps {
  place: Place;
  kin: Answer<Comparison, Kin>;
  search: Search;
}

export function DiffView({ place, kin, search }: DiffViewProps): JSX.Element {
  const server = useServer();
  const reading = useReading();
  const [diffs] = useState(() => new DiffCache(server));
  const answer = useAnswer(reading.comparison, (comparison) =>
    openDiff(server, diffs, comparison, reading, place),
  );

  if (answer.error !== null) {
    return <Placeholder title="Cannot show this step">{answer.error}</Placeholder>;
  }
  if (!answer.value) return <Placeholder title="Comparing…" busy />;
  const isSettled = answer.isCurrent && kin.isCurrent;
  return (
    <div class="view" aria-busy={!answer.isCurrent}>
      <DiffPane
        key={answer.value}
        open={answer.value}
        place={place}
        kin={isSettled ? (kin.value ?? null) : null}
        search={search}
        isCurrent={answer.isCurrent}
      />
    </div>
  );
}

/** Fetches the first screen too, so that one diff replaces another without a blank in between. */
async function openDiff(
  server: Connection,
  diffs: DiffCache,
  comparison: Comparison,
  { stages, selection }: Reading,
  place: Place,
): Promise<OpenDiff> {
  const home = stages.find((stage) => stage.key === place.anchor?.stage && hasIR(stage));
  const anchor = home && place.anchor ? { step: home.number, line: place.anchor.line } : null;
  const [cache, kin] = await Promise.all([
    diffs.open(comparison),
    locate(server, { ...comparison, op: selection, anchor }),
  ]);

  const keys = {
    before: stageNumbered(stages, comparison.base).key,
    after: stageNumbered(stages, comparison.step).key,
  };
  const unfolded = place.unfoldedIn(JSON.stringify([keys, comparison.function]));
  const usual = new Folding(cache.diff, unfolded);
  const needed = [...kin.rows.slice(0, KIN_UNFOLDED), kin.anchorRow ?? []]
    .flat()
    .filter((row) => usual.hides(row))
    .map(around);
  const folding =
    place.showsAllRows || needed.length > 0
      ? new Folding(cache.diff, place.showsAllRows ? null : [...unfolded, ...needed])
      : usual;
  const topSlot =
    kin.anchorRow === null ? 0 : Math.max(folding.slotOf(kin.anchorRow) - place.slotsAbove, 0);
  await cache.load(folding.rows(topSlot, Math.ceil(innerHeight / LINE_HEIGHT)));
  return { comparison, keys, cache, kin, unfolded, needed, folding, topSlot };
}
