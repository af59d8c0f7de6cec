// The page follows the editor's cursor.

import { useEffect, useRef } from "preact/hooks";
import { useServer } from "../connection/connection";
import type { Cursor, State } from "../protocol";
import type { ViewState } from "./viewState";

export interface PendingCursor {
  /** The last `move` that the page has dealt with. */
  followed: number | undefined;
  /** The view that a move has asked for. Later moves keep it until it is shown. */
  view: Cursor["view"];
}

/** It outlives each trace. What the user had chosen before the page was loaded wins over it. */
export function usePendingCursor(state: State | null): PendingCursor {
  const server = useServer();
  const { current: pending } = useRef<PendingCursor>({ followed: undefined, view: null });
  const isFirstState = useRef(true);
  if (!state) return pending;

  const { cursor } = state;
  const isOld = isFirstState.current && (!cursor?.view || server.readAddress() !== "");
  isFirstState.current = false;
  // A server that has restarted counts the moves from the start.
  if (!cursor || isOld) pending.followed = cursor?.move;
  else if (cursor.move !== pending.followed) pending.view = cursor.view ?? pending.view;
  return pending;
}

/** Selects the op that the editor's cursor goes to, once the trace is up to date. */
export function useOpAtCursor(
  pending: PendingCursor,
  { cursor, busy, problems }: State,
  { trace, capabilities, select, navigate }: ViewState,
  followedLine: { current: number | null },
): void {
  const server = useServer();
  useEffect(() => {
    if (!cursor || cursor.move === pending.followed || busy) return;
    // A stale trace has other line numbers than the editor.
    const isStale = problems.length > 0 && capabilities.isParsed;
    if (isStale && !pending.view) return;
    if (pending.view) navigate({ view: pending.view });
    pending.followed = cursor.move;
    pending.view = null;
    if (isStale) return;
    // A jump to the source of the selected op must not replace that op.
    if (cursor.line === followedLine.current) return;
    server.request("opOfSource", { trace, line: cursor.line }).then(
      (op) => {
        if (op && pending.followed === cursor.move) select({ step: 0, line: op.printedLine });
      },
      () => undefined,
    );
  });
}
