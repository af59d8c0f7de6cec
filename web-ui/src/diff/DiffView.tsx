import "./DiffView.css";

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useServer, type Connection } from "../connection/connection";
import { useAnswer, type Answer } from "../hooks/useAnswer";
import { Placeholder } from "../messages";
import type { DiffRef, RelatedLines } from "../protocol";
import { useViewState, type ViewState } from "../steps/viewState";
import { hasIR, stepNumbered } from "../steps/listedSteps";
import { DiffPane, type OpenDiff } from "./DiffPane";
import { Folding } from "./folding";
import { locate } from "./locate";
import type { DiffPosition } from "./position";
import { DiffCache } from "./RowCache";
import { LINE_HEIGHT } from "../lines/useScrolling";
import type { Search } from "../search/useSearch";

interface DiffViewProps {
  position: DiffPosition;
  related: Answer<DiffRef, RelatedLines>;
  search: Search;
}

export function DiffView({ position, related, search }: DiffViewProps): JSX.Element {
  const server = useServer();
  const view = useViewState();
  const [diffs] = useState(() => new DiffCache(server));
  const answer = useAnswer(view.diffRef, (diffRef) =>
    openDiff(server, diffs, diffRef, view, position),
  );

  if (answer.error !== null) {
    return <Placeholder title="Cannot show this step">{answer.error}</Placeholder>;
  }
  if (!answer.value) return <Placeholder title="Comparing…" busy />;
  const isSettled = answer.isCurrent && related.isCurrent;
  return (
    <div class="view" aria-busy={!answer.isCurrent}>
      <DiffPane
        key={answer.value}
        open={answer.value}
        position={position}
        related={isSettled ? (related.value ?? null) : null}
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
  diffRef: DiffRef,
  { steps, selection, address }: ViewState,
  position: DiffPosition,
): Promise<OpenDiff> {
  const anchorStep = steps.find((step) => step.key === position.anchor?.stepKey && hasIR(step));
  const anchor =
    anchorStep && position.anchor ? { step: anchorStep.number, line: position.anchor.line } : null;
  const [cache, related] = await Promise.all([
    diffs.open(diffRef),
    locate(server, { ...diffRef, op: selection, source: address.source, anchor }),
  ]);

  const keys = {
    before: stepNumbered(steps, diffRef.base).key,
    after: stepNumbered(steps, diffRef.step).key,
  };
  const unfolded = position.unfoldedIn(JSON.stringify([keys, diffRef.function, diffRef.asPrinted]));
  const usual = new Folding(cache.diff, unfolded);
  const needed = usual.toUnfold([related.anchorRow ?? [], related.rows].flat());
  const folding =
    position.showsAllRows || needed.length > 0
      ? new Folding(cache.diff, position.showsAllRows ? null : [...unfolded, ...needed])
      : usual;
  const opening =
    related.anchorRow === null
      ? { slot: 0, linesAbove: 0 }
      : { slot: folding.slotOf(related.anchorRow), linesAbove: position.linesAbove };
  const highest = Math.max(opening.slot - Math.ceil(opening.linesAbove), 0);
  await cache.load(folding.rows(highest, Math.ceil(innerHeight / LINE_HEIGHT)));
  return { diffRef, keys, cache, related, unfolded, needed, folding, opening };
}
