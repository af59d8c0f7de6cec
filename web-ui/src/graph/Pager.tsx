import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { IconButton } from "../Icon";

interface PagerProps {
  page: number;
  pages: number;
  onTurn: (page: number) => void;
}

export function Pager({ page, pages, onTurn }: PagerProps): JSX.Element {
  const [draft, setDraft] = useState<string | null>(null);

  function turnTo(wanted: number): void {
    setDraft(null);
    if (Number.isInteger(wanted)) onTurn(Math.min(Math.max(wanted, 1), pages));
  }
  useKeys({ p: () => turnTo(page - 1), n: () => turnTo(page + 1) });

  return (
    <span class="pager">
      <IconButton
        icon="left"
        label="Previous page"
        shortcut="p"
        disabled={page === 1}
        onClick={() => turnTo(page - 1)}
      />
      <input
        type="number"
        aria-label="Page"
        min={1}
        max={pages}
        value={draft ?? page}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => turnTo(event.currentTarget.valueAsNumber)}
      />
      {`of ${pages}`}
      <IconButton
        icon="right"
        label="Next page"
        shortcut="n"
        disabled={page === pages}
        onClick={() => turnTo(page + 1)}
      />
    </span>
  );
}
