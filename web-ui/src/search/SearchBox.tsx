import "./search.css";

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { formatCount } from "../format";
import { useKeys } from "../hooks/useKeys";
import { useViewState } from "../steps/viewState";
import { nearestRun, type StepRun } from "./OtherSteps";
import type { Search } from "./useSearch";

interface SearchBoxProps {
  search: Search;
  /** The steps that have matches. */
  runs: StepRun[];
}

export function SearchBox({ search, runs }: SearchBoxProps): JSX.Element {
  const { chosen } = useViewState();
  const input = useRef<HTMLInputElement>(null);
  function focus(): void {
    input.current?.focus();
    input.current?.select();
  }
  // The browser's own search would see only the rows on screen.
  useKeys({ "/": focus, "Ctrl+f": focus });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") {
      const direction = event.shiftKey ? -1 : 1;
      const other = search.total === 0 && nearestRun(runs, chosen, direction);
      if (other) search.continueAt(other);
      else search.advance(direction);
    } else if (event.key === "Escape") {
      event.preventDefault();
      input.current?.blur();
    }
  }

  return (
    <span class="search">
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search ( / )"
        spellcheck={false}
        value={search.text}
        onInput={({ currentTarget }) => search.setText(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {search.total !== null && <output aria-label="Matches">{describe(search)}</output>}
    </span>
  );
}

function describe({ match, total }: Search): string {
  if (!total) return "No match";
  return match
    ? `${formatCount(match.index + 1)} of ${formatCount(total)}`
    : `${formatCount(total)} found`;
}
