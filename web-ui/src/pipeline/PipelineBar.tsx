import "./PipelineBar.css";

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { isInEditor } from "../connection/panel";
import { messageOf } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useDebounced } from "../hooks/useDebounced";
import { Icon, IconButton } from "../Icon";
import { KeyHelp } from "../KeyHelp";
import { ServerText } from "../messages";
import type { State } from "../protocol";
import { copy, TaskButton } from "../saving";
import { ThemeSwitch } from "../ThemeSwitch";
import { PipelineField } from "./PipelineField";

const CHECK_DELAY_MILLISECONDS = 350;

export function PipelineBar({ state }: { state: State }): JSX.Element {
  if (state.trace?.capabilities.hasPipeline ?? true) return <EditableBar state={state} />;
  return (
    <header class="pipeline">
      <Title name={state.name} />
      <div class="pipeline-actions">
        <span class="muted">A dump log: the links between ops are inferred</span>
        {!isInEditor() && <ThemeSwitch />}
        <KeyHelp />
      </div>
    </header>
  );
}

function Title({ name }: { name: string }): JSX.Element {
  return (
    <h1 title={name}>
      <Icon name="lens" />
      <span>{name}</span>
    </h1>
  );
}

function EditableBar({ state }: { state: State }): JSX.Element {
  const server = useServer();
  const [text, setText] = useState(state.pipeline);
  const [refusal, setRefusal] = useState<string | null>(null);
  // What the user has typed and not yet run is not overwritten by a change to the RUN line.
  const hasDraft = useRef(false);

  useLayoutEffect(() => {
    if (!hasDraft.current) setText(state.pipeline);
  }, [state.pipeline, state.pipelineSource]);

  function edit(newText: string): void {
    hasDraft.current = newText !== state.pipeline;
    setText(newText);
    setRefusal(null);
  }

  function run(pipeline: string, runLine?: number): void {
    const isBlank = pipeline.trim() === "";
    if (isBlank) edit(state.pipeline);
    hasDraft.current = false;
    server
      .request("setPipeline", {
        pipeline: isBlank ? "" : pipeline,
        ...(runLine !== undefined && { runLine }),
      })
      .then(
        () => setRefusal(null),
        (error: unknown) => setRefusal(messageOf(error)),
      );
  }

  const isEdited = text !== state.pipeline;
  const isFromFile = state.pipelineSource === "RUN line" || state.pipelineSource === "reproducer";
  const wasRefused = isFromFile && state.trace?.steps.some((step) => step.wasRefused);
  // Running a file's pipeline from the box makes it the user's own, which is not confined.
  const canRun = isEdited || wasRefused || (isFromFile && state.pipelineError !== null);
  const draft = useDebounced(isEdited ? { pipeline: text } : null, CHECK_DELAY_MILLISECONDS);
  const check = useRequest("check", draft);
  const draftError = check.isCurrent ? (check.value ?? null) : null;
  const error = isEdited ? draftError : state.pipelineError;
  return (
    <header class="pipeline">
      <Title name={state.name} />
      <div class="pipeline-actions">
        {isEdited ? (
          <button class="primary" title="Run the pipeline (Enter)" onClick={() => run(text)}>
            Run
          </button>
        ) : (
          <Source state={state} onChoose={(runLine) => run("", runLine)} />
        )}
        {wasRefused && !isEdited && (
          <button
            title="Let this pipeline write files, start programs and open sockets"
            onClick={() => run(text)}
          >
            Run unconfined
          </button>
        )}
        {state.trace && state.canUndo && !isEdited && (
          <Undo trace={state.trace.id} onRefusal={setRefusal} />
        )}
        {state.trace && text.trim() !== "" && (
          <CopyCommand trace={state.trace.id} pipeline={text} />
        )}
        {!isInEditor() && <ThemeSwitch />}
        <KeyHelp />
      </div>
      <PipelineField
        text={text}
        error={error}
        message={refusal ?? error?.message ?? null}
        onEdit={edit}
        onRun={() => canRun && run(text)}
        onLeave={() => edit(state.pipeline)}
      />
      {state.notes.map((note) => (
        <p class="pipeline-note muted">
          <ServerText text={`Note: ${note}.`} />
        </p>
      ))}
    </header>
  );
}

interface SourceProps {
  state: State;
  /** Without `runLine`, goes back to the file's default pipeline. */
  onChoose: (runLine?: number) => void;
}

function Source({ state, onChoose }: SourceProps): JSX.Element {
  const { pipelineSource, isPipelineEdited, runLines, choices } = state;
  const isOwn = pipelineSource === "user" || isPipelineEdited;
  const label = isOwn || pipelineSource === "none" ? "" : `from the ${pipelineSource}`;
  const shown = isOwn ? null : state.runLine;
  return (
    <>
      {runLines.length > (pipelineSource === "reproducer" ? 0 : 1) ? (
        <select
          aria-label="RUN lines"
          title={
            shown === null
              ? "RUN lines"
              : `From the RUN line on line ${runLines[shown]?.line ?? ""}`
          }
          value={shown ?? ""}
          onChange={({ currentTarget }) => {
            onChoose(Number(currentTarget.value));
            currentTarget.blur();
          }}
        >
          <option value="" hidden>
            RUN lines
          </option>
          {runLines.map(({ line, pipeline, isRefused }, index) => (
            <option
              value={index}
            >{`Line ${line}${isRefused ? " (cannot be traced)" : ""}: ${pipeline}`}</option>
          ))}
        </select>
      ) : (
        label && <span class="muted">{label}</span>
      )}
      {isOwn && (
        <button
          title="Go back to the file's own pipeline, if it has one"
          onClick={() => onChoose(choices.runLine ?? undefined)}
        >
          Reset
        </button>
      )}
    </>
  );
}

interface UndoProps {
  trace: number;
  onRefusal: (message: string) => void;
}

function Undo({ trace, onRefusal }: UndoProps): JSX.Element {
  const server = useServer();
  function undo(): void {
    server
      .request("editPipeline", { trace, edit: { action: "undo" } })
      .catch((error: unknown) => onRefusal(messageOf(error)));
  }
  return (
    <IconButton
      icon="undo"
      label="Undo the last change to the pipeline"
      shortcut="Ctrl+Z"
      onClick={undo}
    />
  );
}

function CopyCommand({ trace, pipeline }: { trace: number; pipeline: string }): JSX.Element {
  const server = useServer();
  const holder = useRef<HTMLSpanElement>(null);
  useKeys({ y: () => holder.current?.querySelector("button")?.click() });
  return (
    <span ref={holder}>
      <TaskButton
        title="Copy the pipeline as a shell command (y)"
        run={async () => copy(await server.request("command", { trace, pipeline }))}
      >
        Copy command
      </TaskButton>
    </span>
  );
}
