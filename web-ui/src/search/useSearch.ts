import { useLayoutEffect, useState } from "preact/hooks";
import { useRequest } from "../hooks/useAnswer";
import type { Match } from "../protocol";
import type { ListedStep } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";
import { asPrinted } from "./matching";

export interface Search {
  text: string;
  /** As it would stand in the IR. */
  printed: string;
  setText: (text: string) => void;
  /** How many rows match. Null while that is not known. */
  total: number | null;
  /** The one that the search has last gone to, in this diff. */
  match: Match | null;
  /** Its row, until the user selects something else. */
  selectedRow: number | undefined;
  /** Grows whenever that match is to be brought into view. */
  jumpCount: number;
  advance: (by: 1 | -1) => void;
  /** Goes to the first match of another step. */
  continueAt: (step: ListedStep) => void;
}

/** Where the user is in the diff. */
export interface SearchOrigin {
  row: () => number;
  isOnScreen: (row: number) => boolean;
  /** Whether each letter that is typed goes to a match. */
  jumpsAsTyped: boolean;
}

/** A request to go to a match of one step. */
interface Jump {
  stepKey: string;
  from: number;
  skip: number;
  count: number;
}

/** Searches the whole diff, and selects the op of each match that it goes to. */
export function useSearch(origin: SearchOrigin): Search {
  const { diffRef, chosen, address, navigate, select, revealCount } = useViewState();
  const printed = asPrinted(address.find);
  const [jump, setJump] = useState<Jump>({ stepKey: "", from: 0, skip: 0, count: 0 });
  const [landed, setLanded] = useState({ count: 0, revealCount: 0, answer: {} });
  const answer = useRequest(
    "search",
    diffRef && printed !== ""
      ? { ...diffRef, text: printed, from: jump.from, skip: jump.skip }
      : null,
    jump.count,
  );
  const found = answer.isCurrent ? answer.value : undefined;

  // Any other answer, as for another step, only counts the matches.
  const isJumping = jump.count !== landed.count && jump.stepKey === chosen.key;
  useLayoutEffect(() => {
    if (!found || jump.count === landed.count) return;
    const op = isJumping ? found.match?.op : null;
    setLanded({
      count: jump.count,
      revealCount: revealCount + (op ? 1 : 0),
      answer: isJumping ? found : {},
    });
    if (op) select(op);
  }, [found, jump.count, landed.count, isJumping, revealCount, select]);
  const match = found === landed.answer ? found.match : null;
  const selectedRow = revealCount === landed.revealCount ? match?.row : undefined;
  const isAtMatch = selectedRow !== undefined && origin.isOnScreen(selectedRow);

  const jumpTo = (from: number, skip: number, stepKey = chosen.key): void =>
    setJump({ stepKey, from, skip, count: jump.count + 1 });
  return {
    ...{ text: address.find, printed, total: found?.total ?? null, match, selectedRow },
    jumpCount: landed.count,
    setText(find) {
      navigate({ find }, true);
      if (!origin.jumpsAsTyped || find === "") return;
      jumpTo(isJumping ? jump.from : isAtMatch ? selectedRow : origin.row(), 0);
    },
    advance(by) {
      if (isJumping) jumpTo(jump.from, jump.skip + by);
      else if (isAtMatch) jumpTo(selectedRow, by);
      else jumpTo(origin.row(), Math.min(by, 0));
    },
    continueAt({ key }) {
      navigate({ step: key });
      jumpTo(0, 0, key);
    },
  };
}
