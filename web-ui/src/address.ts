// What the user has chosen. A browser keeps it in the address, so that reload and Back work.

import { useEffect, useState } from "preact/hooks";
import { useServer } from "./connection/connection";
import type { SourceLine } from "./protocol";

/** An op, by its step and its line there. The server finds it by its mark after an edit. */
export interface Selection {
  stepKey: string;
  line: number;
  mark: string;
}

export interface Address {
  /** The key of the chosen step. If it is empty, the page picks one. */
  step: string;
  /** The key of the step to compare it with. If it is empty, that is the step before. */
  base: string;
  /** Empty for all functions. */
  function: string;
  view: "diff" | "dataflow" | "control-flow" | "inside";
  op: Selection | null;
  /** The line whose ops are highlighted, while no op is selected. */
  source: SourceLine | null;
  /** The text that is searched for. */
  find: string;
  /** Whether the step list leaves out the steps that changed nothing. */
  changed: boolean;
  /** Whether the IR has its locations, and the printer's names. */
  asPrinted: boolean;
}

/** A correction replaces the current entry of the browser's history, so Back skips it. */
export type Navigate = (change: Partial<Address>, isCorrection?: boolean) => void;

export function useAddress(onHistoryMove: () => void): [Address, Navigate] {
  const connection = useServer();
  const [address, setAddress] = useState(() => parse(connection.readAddress()));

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
      if (toHash(next) === toHash(current)) return current;
      connection.writeAddress(toHash(next), isCorrection);
      return next;
    });
  return [address, navigate];
}

function parse(hash: string): Address {
  const fields = new URLSearchParams(hash.slice(1));
  const view = fields.get("view");
  const [, stepKey, line, mark] = /^(.+?):(\d+):(.*)$/.exec(fields.get("op") ?? "") ?? [];
  const [, file, sourceLine] = /^(.*):(\d+)$/s.exec(fields.get("source") ?? "") ?? [];
  return {
    step: fields.get("step") ?? "",
    base: fields.get("base") ?? "",
    function: fields.get("function") ?? "",
    view: view === "dataflow" || view === "control-flow" || view === "inside" ? view : "diff",
    source: file === undefined ? null : { file, line: Number(sourceLine) },
    find: fields.get("find") ?? "",
    changed: fields.has("changed"),
    asPrinted: fields.has("asPrinted"),
    op: stepKey === undefined ? null : { stepKey, line: Number(line), mark: mark ?? "" },
  };
}

function toHash({ op, source, view, changed, asPrinted, ...rest }: Address): string {
  const fields = Object.entries({
    ...rest,
    view: view === "diff" ? "" : view,
    source: source ? `${source.file}:${source.line}` : "",
    changed: changed ? "1" : "",
    asPrinted: asPrinted ? "1" : "",
    op: op ? `${op.stepKey}:${op.line}:${op.mark}` : "",
  });
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== "")).toString()}`;
}
