import "./PipelineBox.css";

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Connection } from "../connection/connection";
import { messageOf } from "../format";
import { useKeys } from "../hooks/useKeys";
import { Icon } from "../Icon";
import type { PipelineError, State } from "../protocol";

interface PipelineBoxProps {
  connection: Connection;
  state: State;
}

export function PipelineBox({ connection, state }: PipelineBoxProps): JSX.Element {
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(state.pipeline);
  const [refusal, setRefusal] = useState<string | null>(null);
  // What the reader has typed and not yet run is not overwritten by a change to the RUN line.
  const hasDraft = useRef(false);

  useLayoutEffect(() => {
    if (!hasDraft.current) setText(state.pipeline);
  }, [state.pipeline, state.pipelineSource]);

  useKeys({ "/": () => input.current?.focus() });

  function edit(newText: string): void {
    hasDraft.current = newText !== state.pipeline;
    setText(newText);
    setRefusal(null);
  }

  function run(pipeline: string): void {
    const isBlank = pipeline.trim() === "";
    if (isBlank) edit(state.pipeline);
    hasDraft.current = false;
    connection.request("setPipeline", { pipeline: isBlank ? "" : pipeline }).then(
      () => setRefusal(null),
      (error: unknown) => setRefusal(messageOf(error)),
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      run(text);
    } else if (event.key === "Escape") {
      edit(state.pipeline);
      input.current?.blur();
    }
  }

  const isEdited = text !== state.pipeline;
  const message = refusal ?? state.pipelineError?.message;
  return (
    <header class="pipeline">
      <h1 title={state.name}>
        <Icon name="lens" />
        <span>{state.name}</span>
      </h1>
      <div class="pipeline-source">
        {isEdited ? (
          <button class="primary" title="Run the pipeline (Enter)" onClick={() => run(text)}>
            Run
          </button>
        ) : (
          <Source source={state.pipelineSource} onReset={() => run("")} />
        )}
      </div>
      <div class="pipeline-field">
        <Backdrop text={text} error={isEdited ? null : state.pipelineError} />
        <textarea
          ref={input}
          value={text}
          rows={1}
          spellcheck={false}
          placeholder="canonicalize,cse"
          aria-label="Pipeline"
          aria-invalid={!isEdited && state.pipelineError !== null}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      {message && (
        <p class="pipeline-message" role="alert">
          {message}
        </p>
      )}
    </header>
  );
}

interface SourceProps {
  source: State["pipelineSource"];
  onReset: () => void;
}

function Source({ source, onReset }: SourceProps): JSX.Element | null {
  if (source === "none") return null;
  if (source !== "user") return <span class="muted">from the {source}</span>;
  return (
    <button title="Go back to the file's own pipeline, if it has one" onClick={onReset}>
      Reset
    </button>
  );
}

/** An invisible copy of the text behind the box, which gives it its height and marks the error. */
function Backdrop({ text, error }: { text: string; error: PipelineError | null }): JSX.Element {
  const mark = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    mark.current?.scrollIntoView({ block: "nearest" });
  }, [error?.begin]);

  // The space gives a last empty line its height, and an error at the very end a place.
  const padded = `${text} `;
  const begin = error?.begin ?? 0;
  const end = error ? Math.max(error.end, begin + 1) : 0;
  return (
    <div class="pipeline-backdrop" aria-hidden="true">
      {padded.slice(0, begin)}
      {error && <mark ref={mark}>{padded.slice(begin, end)}</mark>}
      {padded.slice(end)}
    </div>
  );
}
