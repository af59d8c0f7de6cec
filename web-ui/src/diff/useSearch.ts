import { useLayoutEffect, useState } from "preact/hooks";
import { useRequest } from "../hooks/useAnswer";
import type { Match } from "../protocol";
import { useReading } from "../steps/reading";

export interface Search {
  text: string;
  /** The same, as printed IR would have it. */
  printed: string;
  setText: (text: string) => void;
  /** Of the rows that match; null while that is not known. */
  total: number | null;
  /** Of the match that the reader is at, or -1. */
  index: number;
  match: Match | undefined;
  /** Grows whenever that match is to be brought into view. */
  jumps: number;
  advance: (by: number) => void;
}

/** Searches the whole comparison. A graph has no rows to show, so there a match is selected. */
export function useSearch(selectsMatches: boolean): Search {
  const { comparison, select } = useReading();
  const [text, setText] = useState("");
  const printed = text.replace(/[^ -~]+/g, (rest) =>
    [...new TextEncoder().encode(rest)].map(escapeByte).join(""),
  );
  const answer = useRequest(
    "search",
    comparison && text !== "" ? { ...comparison, text: printed } : null,
  );
  const found = answer.isCurrent ? answer.value : undefined;

  // Another step keeps the text, and the reader's place.
  const [position, setPosition] = useState({ found, index: -1, jumps: 0 });
  const [pendingSteps, setPendingSteps] = useState(0);
  const index = found && position.found === found ? position.index : -1;

  useLayoutEffect(() => {
    if (pendingSteps === 0 || !found || !comparison) return;
    setPendingSteps(0);
    const count = found.matches.length;
    const next = (Math.max(index + pendingSteps, -1) + count) % count;
    const match = found.matches[next];
    if (!match) return;
    setPosition({ found, index: next, jumps: position.jumps + 1 });
    const [, before, after] = match;
    if (!selectsMatches) return;
    select(
      after > 0 ? { step: comparison.step, line: after } : { step: comparison.base, line: before },
    );
  }, [pendingSteps, found, comparison, index, position.jumps, selectsMatches, select]);

  return {
    text,
    printed,
    setText(newText) {
      setText(newText);
      setPendingSteps(selectsMatches || newText === "" ? 0 : 1);
    },
    total: found?.total ?? null,
    index,
    match: found?.matches[index],
    jumps: position.jumps,
    advance: setPendingSteps,
  };
}

function escapeByte(byte: number): string {
  return `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
}
