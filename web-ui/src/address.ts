// What the reader has chosen. A browser keeps it in the address, so that reload and Back work.

import { useEffect, useState } from "preact/hooks";
import { isInEditor } from "./connection/panel";

/** An op, by the key of a stage and its line there. Its mark finds it again after an edit. */
export interface Selection {
  stage: string;
  line: number;
  mark: string;
}

export interface Address {
  /** The key of a stage; or empty, for the one that the page picks. */
  step: string;
  /** That of the stage to compare it with; or empty, for the one before it. */
  base: string;
  /** Empty for all. */
  function: string;
  view: "diff" | "dataflow" | "control-flow";
  op: Selection | null;
}

/** A correction replaces the address, and so is no stop for Back. */
export type Navigate = (change: Partial<Address>, isCorrection?: boolean) => void;

export function useAddress(onHistoryMove: () => void): [Address, Navigate] {
  const [address, setAddress] = useState(() => parse(location.hash));

  useEffect(() => {
    function onPopState(): void {
      setAddress(parse(location.hash));
      onHistoryMove();
    }
    addEventListener("popstate", onPopState);
    return () => removeEventListener("popstate", onPopState);
  }, [onHistoryMove]);

  const navigate: Navigate = (change, isCorrection = false) =>
    setAddress((current) => {
      const next = { ...current, ...change };
      if (spell(next) === spell(current)) return current;
      if (!isInEditor())
        history[isCorrection ? "replaceState" : "pushState"](null, "", spell(next));
      return next;
    });
  return [address, navigate];
}

function parse(hash: string): Address {
  const fields = new URLSearchParams(hash.slice(1));
  const view = fields.get("view");
  const [, stage, line, mark] = /^(.+?):(\d+):(.*)$/.exec(fields.get("op") ?? "") ?? [];
  return {
    step: fields.get("step") ?? "",
    base: fields.get("base") ?? "",
    function: fields.get("function") ?? "",
    view: view === "dataflow" || view === "control-flow" ? view : "diff",
    op: stage === undefined ? null : { stage, line: Number(line), mark: mark ?? "" },
  };
}

function spell({ op, view, ...rest }: Address): string {
  const fields = Object.entries({
    ...rest,
    view: view === "diff" ? "" : view,
    op: op ? `${op.stage}:${op.line}:${op.mark}` : "",
  });
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== "")).toString()}`;
}
