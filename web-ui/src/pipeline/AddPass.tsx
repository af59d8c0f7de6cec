import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../Dialog";
import { countOf, formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import type { Offer, StepRef } from "../protocol";
import { useViewState } from "../steps/viewState";
import { Choices, rank, useCursorIn } from "./Choices";
import { summaryOf } from "./Documentation";

const DIALECTS_SHOWN = 5;

interface AddPassProps {
  /** The step after which the pass goes. Null if it has no result to try passes on. */
  after: StepRef | null;
  afterName: string;
  onAdd: (passes: string) => void;
  onClose: () => void;
}

/** Lists the passes that would change the IR, and once the user types, all others too. */
export function AddPass({ after, afterName, onAdd, onClose }: AddPassProps): JSX.Element {
  const [filter, setFilter] = useState("");
  const { address } = useViewState();
  const trials = useRequest("offers", after);
  const catalog = useRequest("complete", { before: "" });

  // These come last, since many passes only hoist constants as a side effect.
  const keepsOpCounts = ({ effect }: Offer): number => Number(Object.keys(effect).length === 0);
  const offers = (trials.value?.offers ?? []).toSorted(
    (one, other) => keepsOpCounts(one) - keepsOpCounts(other),
  );
  const isTrying = after !== null && !trials.error && !trials.value?.isComplete;
  const others = (catalog.value ?? [])
    .filter(({ label, detail }) => detail !== "operation" && !offers.some(isNamed(label)))
    .map(({ label, documentation }): Offer => {
      return { name: label, passes: label, summary: summaryOf(documentation), effect: {} };
    });
  const wantsOthers = filter !== "" || (offers.length === 0 && !isTrying);
  const items = rankPasses(offers, wantsOthers ? others : [], filter);
  const cursor = useCursorIn(items.length, filter);

  function onKeyDown(event: KeyboardEvent): void {
    if (cursor.onKeyDown(event) || event.key !== "Enter") return;
    event.preventDefault();
    // What matches nothing may be a pass with options, or several.
    const passes = items[cursor.index]?.passes ?? filter.trim();
    if (passes !== "") onAdd(passes);
  }

  return (
    <Dialog title={`Add a pass after ${afterName}`} onClose={onClose}>
      <div class="add-pass">
        <input
          type="search"
          autofocus
          aria-label="Pass"
          placeholder="Type to search all passes"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <p role="status">
          {isTrying && <span class="spinner" />} {trials.error ?? describe(offers, isTrying, after)}
          {address.function !== "" && offers.length > 0 && " The counts are for all functions."}
        </p>
        <Choices label="Passes" items={items} cursor={cursor} onChoose={(o) => onAdd(o.passes)}>
          {(offer) => (
            <>
              <code>{offer.passes}</code>
              {offers.includes(offer) && <Effect effect={offer.effect} />}
              <span class="pass-summary">{offer.summary}</span>
            </>
          )}
        </Choices>
      </div>
    </Dialog>
  );
}

/** The pass that is named in full leads. Otherwise, those that would work come before the rest. */
function rankPasses(offers: Offer[], others: Offer[], filter: string): Offer[] {
  const isMeant = ({ name }: Offer): number => Number(name === filter.trim().toLowerCase());
  return [offers, others]
    .flatMap((passes) => rank(passes, filter, (offer) => offer.passes))
    .sort((one, other) => isMeant(other) - isMeant(one));
}

function isNamed(name: string): (offer: Offer) => boolean {
  return ({ passes }) => passes === name;
}

function describe(offers: Offer[], isTrying: boolean, after: StepRef | null): string {
  if (after === null) return "This step has no result to try passes on.";
  if (isTrying) return "Trying passes on the IR at this step…";
  if (offers.length === 0) return "None of the usual passes would change the IR at this step.";
  return `${offers.length} of the usual passes would change the IR at this step.`;
}

function Effect({ effect }: Pick<Offer, "effect">): JSX.Element {
  const all = Object.entries(effect);
  const largest = all
    .toSorted(([, left], [, right]) => Math.abs(right) - Math.abs(left))
    .slice(0, DIALECTS_SHOWN)
    .sort(([, left], [, right]) => left - right);
  return (
    <span class="pass-effect">
      {largest.length === 0 && <span class="muted">only changes or moves ops</span>}
      {largest.map(([dialect, ops]) => (
        <span class={ops < 0 ? "count-removed" : "count-added"}>
          {`${ops < 0 ? "−" : "+"}${formatCount(Math.abs(ops))} ${dialect}`}
        </span>
      ))}
      {all.length > largest.length && (
        <span class="muted">{`and ${countOf(all.length - largest.length, "more dialect")}`}</span>
      )}
    </span>
  );
}
