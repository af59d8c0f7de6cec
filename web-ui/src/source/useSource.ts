import { useState } from "preact/hooks";
import { useRequest } from "../hooks/useAnswer";
import { useDebounced } from "../hooks/useDebounced";
import type { DiffRef, SourceUse } from "../protocol";
import { useViewState } from "../steps/viewState";

/** So that the diff is loaded first. Most traces have no source. */
const FIRST_DELAY_MILLISECONDS = 150;
/** In a narrower window, the pane stays closed until it is asked for. */
const NARROWEST_WINDOW = 1100;

export interface Source {
  use: SourceUse;
  /** The diff that `use` is about. */
  diffRef: DiffRef;
  isOpen: boolean;
  toggle: () => void;
  chooseFile: (name: string) => void;
}

/** Null if the ops of the diff have no locations in files. */
export function useSource(): Source | null {
  const { diffRef, selection, address, navigate } = useViewState();
  const [isWanted, setWanted] = useState<boolean | null>(null);
  const [file, setFile] = useState("");
  const asked = diffRef && { ...diffRef, file: address.source?.file ?? file, op: selection };
  const delayed = useDebounced(asked, FIRST_DELAY_MILLISECONDS);
  const [isKnown, setKnown] = useState(false);
  const answer = useRequest("source", isKnown ? asked : delayed);
  const use = answer.value ?? null;
  if (isKnown !== (use !== null)) setKnown(use !== null);
  if (!use || !answer.asked) return null;

  const { trace, step, base } = answer.asked;
  const isOpen =
    isWanted ??
    (address.source !== null ||
      (innerWidth >= NARROWEST_WINDOW && use.files[0]?.access !== "missing"));
  return {
    ...{ use, isOpen },
    diffRef: { trace, step, base, function: answer.asked.function },
    toggle() {
      setWanted(!isOpen);
      navigate({ source: null }, true);
    },
    chooseFile(name) {
      setFile(name);
      navigate({ source: null, ...(use.selected.length > 0 && { op: null }) });
    },
  };
}
