import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Search } from "../diff/useSearch";
import { formatCount } from "../format";
import { useKeys } from "../hooks/useKeys";

export function SearchBox({ search }: { search: Search }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  function focus(): void {
    input.current?.focus();
    input.current?.select();
  }
  // The browser's own search would see only the rows on screen.
  useKeys({ "/": focus, "Ctrl+f": focus });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") {
      search.advance(event.shiftKey ? -1 : 1);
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

function describe({ index, total }: Search): string {
  if (!total) return "No match";
  return index < 0
    ? `${formatCount(total)} found`
    : `${formatCount(index + 1)} of ${formatCount(total)}`;
}
