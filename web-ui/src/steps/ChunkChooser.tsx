import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useServer } from "../connection/connection";
import type { State, Step } from "../protocol";
import { useViewState } from "./viewState";

const MAX_LINKS = 20;

/** The chosen step stays, so that it can be compared. An op or a function is of one chunk. */
export function ChunkChooser({ state: { chunks, chunk } }: { state: State }): JSX.Element | null {
  const showChunk = useChunkChange();
  const { navigate } = useViewState();
  // The editor's cursor changes the chunk too.
  const shown = useRef(chunk);
  useLayoutEffect(() => {
    if (chunk !== shown.current) navigate({ op: null, function: "" }, true);
    shown.current = chunk;
  });

  if (chunks.length === 0) return null;
  return (
    <select
      class="trace-chooser"
      aria-label="Chunk"
      title="Each chunk of the file is run by itself"
      value={chunk ?? ""}
      onChange={({ currentTarget }) => {
        showChunk(currentTarget.value === "" ? null : Number(currentTarget.value));
        currentTarget.blur();
      }}
    >
      <option value="">{`All ${chunks.length} chunks`}</option>
      {chunks.map(({ line, name }, index) => (
        <option
          value={index + 1}
        >{`Chunk ${index + 1}${name && `: @${name}`}, line ${line}`}</option>
      ))}
    </select>
  );
}

/** For a step that goes on without some chunks. */
export function FailedChunks({ record }: { record: Step }): JSX.Element | null {
  const showChunk = useChunkChange();
  const { failedChunks, failedAsExpected } = record;
  if (!failedChunks) return null;
  return (
    <p class="failed-chunks">
      {`Failed${failedAsExpected ? " as expected" : ""}, and left out from here on:`}
      {failedChunks.slice(0, MAX_LINKS).map((chunk) => (
        <button class="link" onClick={() => showChunk(chunk)}>{`chunk ${chunk}`}</button>
      ))}
      {failedChunks.length > MAX_LINKS && `and ${failedChunks.length - MAX_LINKS} more`}
    </p>
  );
}

function useChunkChange(): (chunk: number | null) => void {
  const server = useServer();
  // A lost server shows in the page already.
  return (chunk) => void server.request("setChunk", { chunk }).catch(() => undefined);
}
