import "./StepList.css";

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { countOf, formatDuration } from "../format";
import { useKeys } from "../hooks/useKeys";
import { Icon } from "../Icon";
import { AddPass } from "../pipeline/AddPass";
import type { Census, Edit, Entry } from "../protocol";
import { DialectChart } from "./DialectChart";
import { useReading } from "./reading";
import { hasFailed, hasIR, isLog, isWorthAStop, labelOf, type Stage, type Stages } from "./stages";
import { StepItem } from "./StepItem";
import { useArranging } from "./useArranging";

interface StepListProps {
  /** With the figures of the function that is filtered for. */
  stages: Stages;
  censuses: Census[];
  entries: Entry[];
  isBusy: boolean;
  isStale: boolean;
}

export function StepList(props: StepListProps): JSX.Element {
  const { stages, censuses, entries, isBusy, isStale } = props;
  const { trace, kind, chosen, pinned, navigate } = useReading();
  const canArrange = !isLog(kind) && kind !== "text";
  const { arrange, error } = useArranging(isStale && !isBusy);
  const [isAdding, setAdding] = useState(false);
  const place = stages.findIndex(({ key }) => key === chosen.key);

  const list = useRef<HTMLOListElement>(null);
  // After the frame, so that the old diff is not laid out once more for it.
  useEffect(() => {
    list.current?.children[place]?.scrollIntoView({ block: "nearest" });
  }, [place]);

  const choose = ({ key }: Stage): void => navigate({ step: key });
  const pin = (stage: Stage): void => {
    if (hasIR(stage)) navigate({ base: stage.key === pinned?.key ? "" : stage.key });
  };
  function chooseNearest(candidates: Stage[], event: KeyboardEvent): void {
    const nearest = event.shiftKey ? candidates[0] : candidates.find(isWorthAStop);
    if (nearest) choose(nearest);
  }
  const move = (index: number, to: number): Edit | null =>
    Math.min(index, to) >= 0 && to < entries.length && to !== index
      ? { action: "move", index, to }
      : null;
  const edit = (action: "remove" | "switch", { entry }: Stage): Edit | null =>
    entry >= 0 ? { action, index: entry } : null;
  // The steps of a registered pipeline stay together.
  const beforeNew = stages.findLast(({ entry }) => entry === chosen.entry) ?? chosen;
  useKeys({
    ArrowUp: (event) => chooseNearest(stages.slice(0, place).reverse(), event),
    ArrowDown: (event) => chooseNearest(stages.slice(place + 1), event),
    "Alt+ArrowUp": () => arrange(({ entry }) => move(entry, entry - 1)),
    "Alt+ArrowDown": () => arrange(({ entry }) => move(entry, entry + 1)),
    Delete: () => arrange((stage) => edit("remove", stage)),
    x: () => arrange((stage) => edit("switch", stage)),
    "Ctrl+z": () => canArrange && arrange(() => ({ action: "undo" })),
    a: () => setAdding(canArrange),
    b: () => pin(pinned ?? chosen),
  });

  const dragged = useRef(-1);
  return (
    <nav class="steps">
      <div class="steps-summary">
        <span role="status">
          <Summary stages={stages} onChoose={choose} />{" "}
          {isStale && <span class="badge">stale</span>}
        </span>
        {canArrange && (
          <button title="Add a pass after the chosen step (a)" onClick={() => setAdding(true)}>
            <Icon name="plus" /> Add pass
          </button>
        )}
      </div>
      {error !== null && (
        <p class="steps-error error" role="alert">
          {error}
        </p>
      )}
      <ol
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-label="Steps"
        aria-activedescendant={`step-${place}`}
      >
        {stages.map((stage, index) => (
          <StepItem
            key={stage.key}
            id={`step-${index}`}
            stage={stage}
            group={groupOf(stage, entries)}
            kind={kind}
            isChosen={index === place}
            isPinned={stage.key === pinned?.key}
            onChoose={({ shiftKey }) =>
              navigate({ step: stage.key, ...(shiftKey && hasIR(chosen) && { base: chosen.key }) })
            }
            onPin={() => pin(stage)}
            onEdit={(action) => arrange(() => edit(action, stage))}
            onDragStart={() => (dragged.current = stage.entry)}
            onDrop={() => arrange(() => move(dragged.current, Math.max(stage.entry, 0)))}
          />
        ))}
      </ol>
      {stages.length === 1 && canArrange && <PipelineHelp />}
      {stages.length > 1 && kind !== "large log" && (
        <DialectChart stages={stages} censuses={censuses} onChoose={choose} />
      )}
      {isAdding && (
        <AddPass
          after={hasIR(beforeNew) ? { trace, step: beforeNew.number } : null}
          afterName={labelOf(beforeNew)}
          onAdd={(passes) => {
            setAdding(false);
            arrange(({ entry }) => ({ action: "insert", index: entry + 1, passes }));
          }}
          onClose={() => setAdding(false)}
        />
      )}
    </nav>
  );
}

/** The registered pipeline that a stage is a part of, or nothing. */
function groupOf({ entry, name }: Stage, entries: Entry[]): string | undefined {
  const group = entries[entry]?.name;
  return group === name ? undefined : group;
}

interface SummaryProps {
  stages: Stages;
  onChoose: (stage: Stage) => void;
}

function Summary({ stages, onChoose }: SummaryProps): JSX.Element {
  const { kind } = useReading();
  const passes = stages.at(-1)?.number ?? 0;
  if (kind === "text") return <span>Not traced</span>;
  if (passes === 0) return <span>{stages.length > 1 ? "All steps are off" : "No pipeline"}</span>;

  const running = stages.find(({ status }) => status === "running");
  if (running) return <span>{`Running step ${running.number} of ${passes}…`}</span>;

  const failure = stages.find(hasFailed);
  if (failure) {
    return (
      <button class="link error" onClick={() => onChoose(failure)}>
        {`Step ${failure.number} of ${passes} ${failure.status}`}
      </button>
    );
  }

  if (kind !== "live") return <span>{countOf(passes, "step")}</span>;
  const milliseconds = stages.reduce((sum, { step }) => sum + (step?.milliseconds ?? 0), 0);
  return <span>{`${countOf(passes, "step")} in ${formatDuration(milliseconds)}`}</span>;
}

function PipelineHelp(): JSX.Element {
  return (
    <div class="pipeline-help">
      <p>
        <b>Add pass</b> lists the passes that would change this IR.
      </p>
      <p>Or type a pipeline in the box above and press Enter. Any of these spellings will do:</p>
      <code>canonicalize,cse</code>
      <code>--canonicalize --cse</code>
      <code>builtin.module(func.func(cse))</code>
    </div>
  );
}
