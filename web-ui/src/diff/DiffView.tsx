import "./DiffView.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Connection } from "../connection/connection";
import { useLatest } from "../hooks/useLatest";
import { Placeholder } from "../messages";
import type { StepRef } from "../protocol";
import { DiffPane, type OpenDiff } from "./DiffPane";
import { Folding } from "./folding";
import type { Place } from "./places";
import { RowCache } from "./RowCache";

const SLOTS_OF_A_TALL_SCREEN = 80;

interface DiffViewProps {
  connection: Connection;
  /** While null, the last diff stays. */
  source: StepRef | null;
  place: Place;
}

export function DiffView({ connection, source, place }: DiffViewProps): JSX.Element {
  const load = useMemo(
    () => source && ((superseded: AbortSignal) => openDiff(connection, source, place, superseded)),
    [connection, source, place],
  );
  const { value: open, isCurrent, error } = useLatest(load);

  if (error !== null) return <Placeholder title="Cannot show this step">{error}</Placeholder>;
  if (!open) return <Placeholder title="Comparing…" busy />;
  return (
    <div class="view" aria-busy={!isCurrent}>
      <DiffPane key={open} {...open} />
    </div>
  );
}

/** Fetches the first screen too, so that one diff replaces another without a blank in between. */
async function openDiff(
  connection: Connection,
  source: StepRef,
  place: Place,
  superseded: AbortSignal,
): Promise<OpenDiff> {
  const diff = await connection.request("diff", source);
  superseded.throwIfAborted();
  const cache = new RowCache(connection, source, diff.rows);
  const folding = new Folding(diff, place.unfolded);
  await cache.load(folding.items(folding.slotOf(place.row), SLOTS_OF_A_TALL_SCREEN));
  return { diff, cache, place, isInput: source.step === 0 };
}
