import { useLayoutEffect, useState } from "preact/hooks";
import { useRequest } from "../hooks/useAnswer";
import type { Match } from "../protocol";
import { useViewState } from "../steps/viewState";

export interface Search {
  text: string;
  /** The text with non-ASCII characters escaped, as MLIR prints them. */
  printed: string;
  setText: (text: string) => void;
  /** How many rows match. Null while that is not known. */
  total: number | null;
  /** The index of the current match, or -1. */
  index: number;
  match: Match | undefined;
  /** Grows whenever that match is to be brought into view. */
  jumpCount: number;
  advance: (by: number) => void;
}

/** Searches the whole diff. A graph has no rows to show, so there a match is selected. */
export function useSearch(selectsMatches: boolean): Search {
  const { diffRef, select } = useViewState();
  const [text, setText] = useState("");
  const printed = text.replace(/[^ -~]+/g, (rest) =>
    [...new TextEncoder().encode(rest)].map(escapeByte).join(""),
  );
  const answer = useRequest(
    "search",
    diffRef && text !== "" ? { ...diffRef, text: printed } : null,
  );
  const found = answer.isCurrent ? answer.value : undefined;

  // Going to another step keeps the text, and does not jump to a match.
  const [position, setPosition] = useState({ found, index: -1, jumpCount: 0 });
  const [pendingMoves, setPendingMoves] = useState(0);
  const index = found && position.found === found ? position.index : -1;

  useLayoutEffect(() => {
    if (pendingMoves === 0 || !found || !diffRef) return;
    setPendingMoves(0);
    const count = found.matches.length;
    const next = (Math.max(index + pendingMoves, -1) + count) % count;
    const match = found.matches[next];
    if (!match) return;
    setPosition({ found, index: next, jumpCount: position.jumpCount + 1 });
    const [, before, after] = match;
    if (!selectsMatches) return;
    select(after > 0 ? { step: diffRef.step, line: after } : { step: diffRef.base, line: before });
  }, [pendingMoves, found, diffRef, index, position.jumpCount, selectsMatches, select]);

  return {
    text,
    printed,
    setText(newText) {
      setText(newText);
      setPendingMoves(selectsMatches || newText === "" ? 0 : 1);
    },
    total: found?.total ?? null,
    index,
    match: found?.matches[index],
    jumpCount: position.jumpCount,
    advance: setPendingMoves,
  };
}

function escapeByte(byte: number): string {
  return `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
}
