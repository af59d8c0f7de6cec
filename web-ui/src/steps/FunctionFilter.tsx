import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { countOf } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useDebounced } from "../hooks/useDebounced";
import { useViewState } from "./viewState";
import { hasIR, isPartlyKnown } from "./listedSteps";

/** So that the diff is loaded first. */
const LIST_DELAY_MILLISECONDS = 150;

/** Narrows the diff, the graph, the search and the steps' op counts to one function. */
export function FunctionFilter(): JSX.Element | null {
  const { trace, chosen, diffRef, address, navigate } = useViewState();
  const wanted = address.function;
  const functions = useRequest(
    "functions",
    useDebounced(
      diffRef && hasIR(chosen) ? { trace, step: chosen.number } : null,
      LIST_DELAY_MILLISECONDS,
    ),
  ).value;

  const list = useRef<HTMLSelectElement>(null);
  useKeys({
    m() {
      list.current?.focus();
      list.current?.showPicker();
    },
  });

  const hasCounts = !isPartlyKnown(chosen);
  // Preact skips elements that it has seen before, and there may be thousands.
  const options = useMemo(
    () =>
      functions?.map(({ name, ops }) => (
        <option value={name}>{hasCounts ? `${name} (${countOf(ops, "op")})` : name}</option>
      )),
    [functions, hasCounts],
  );
  if (wanted === "" && (functions?.length ?? 0) < 2) return null;
  return (
    <select
      ref={list}
      aria-label="Function"
      title="Filter by function (m)"
      value={wanted}
      onChange={({ currentTarget }) => {
        navigate({ function: currentTarget.value });
        currentTarget.blur();
      }}
    >
      <option value="">All functions</option>
      {options}
      {wanted !== "" && !functions?.some(({ name }) => name === wanted) && (
        <option value={wanted}>{`${wanted} (not at this step)`}</option>
      )}
    </select>
  );
}
