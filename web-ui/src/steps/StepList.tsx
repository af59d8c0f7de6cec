import "./StepList.css";

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { countOf, formatDuration } from "../format";
import { useKeys } from "../hooks/useKeys";
import { Icon } from "../Icon";
import { LeftOps } from "../lowering/LeftOps";
import { AddPass } from "../pipeline/AddPass";
import type { PipelineEdit, PipelineEntry, Statistics } from "../protocol";
import type { StepMatches } from "../search/stepMatches";
import { DialectChart } from "./DialectChart";
import { useViewState } from "./viewState";
import {
  hasFailed,
  hasIR,
  hasSomethingToShow,
  isInside,
  labelOf,
  withInnerSteps,
} from "./listedSteps";
import type { ListedStep, ListedSteps } from "./listedSteps";
import { StepFilterBar } from "./StepFilterBar";
import { StepItem } from "./StepItem";
import { usePipelineEdits } from "./usePipelineEdits";
import { visibleSteps } from "./visibleSteps";

/** A shorter list needs no filter. */
const FEWEST_STEPS_FILTERED = 8;

interface StepListProps {
  /** If a function is filtered for, they have its op counts. */
  steps: ListedSteps;
  statistics: Statistics;
  matches: StepMatches | null;
  /** That of the chosen step, which may be an inner one. */
  chosenKey: string;
  /** By key, the steps that the user has unfolded or folded. */
  isOpen: Record<string, boolean>;
  onOpen: (isOpen: Record<string, boolean>) => void;
  entries: PipelineEntry[];
  isBusy: boolean;
  isStale: boolean;
  /** Shown above the list. */
  children: ComponentChildren;
}

export function StepList(props: StepListProps): JSX.Element {
  const { steps, statistics, isOpen, entries, isBusy, isStale } = props;
  const { trace, capabilities, chosen, address, navigate } = useViewState();
  const canEdit = capabilities.hasPipeline && capabilities.isParsed;
  const { queueEdit, error } = usePipelineEdits(isStale && !isBusy);
  const [isAdding, setAdding] = useState(false);
  const [name, setName] = useState("");
  const kept = [props.chosenKey, address.base];
  const items = visibleSteps(steps, { name, onlyChanged: address.changed, isOpen, kept });
  const hasFilter =
    name !== "" || address.changed || withInnerSteps(steps).length > FEWEST_STEPS_FILTERED;
  const chosenIndex = items.findIndex(({ key }) => key === props.chosenKey);
  const chosenItem = items[chosenIndex] ?? chosen;
  const pinned = items.find((step) => step.key === address.base && hasIR(step));

  const list = useRef<HTMLOListElement>(null);
  // After the frame, so that the old diff is not laid out once more for it.
  useEffect(() => {
    list.current?.children[chosenIndex]?.scrollIntoView({ block: "nearest" });
  }, [chosenIndex, items.length]);

  const choose = ({ key }: ListedStep): void => navigate({ step: key });
  const pin = (step: ListedStep): void => {
    if (hasIR(step)) navigate({ base: step.key === pinned?.key ? "" : step.key });
  };
  function chooseNearest(candidates: ListedStep[], event: KeyboardEvent): void {
    const nearest = event.shiftKey ? candidates[0] : candidates.find(hasSomethingToShow);
    if (nearest) choose(nearest);
  }
  const holds = (parent: ListedStep, step?: ListedStep): boolean => isInside(step?.key, parent);
  const isUnfolded = (step: ListedStep): boolean =>
    holds(step, items[items.indexOf(step) + 1]) || step.notes !== undefined;
  function unfold(step: ListedStep | undefined, isWanted: boolean): void {
    if (!step?.inner && !step?.canExpand) return;
    props.onOpen({ ...isOpen, [step.key]: isWanted });
    if (!isWanted && holds(step, chosenItem)) choose(step);
  }
  const move = (index: number, to: number): PipelineEdit | null =>
    Math.min(index, to) >= 0 && to < entries.length && to !== index
      ? { action: "move", index, to }
      : null;
  const edit = (action: "remove" | "switch", { entry }: ListedStep): PipelineEdit | null =>
    entry >= 0 ? { action, index: entry } : null;
  // The steps of a registered pipeline stay together.
  const beforeNew = steps.findLast(({ entry }) => entry === chosen.entry) ?? chosen;
  useKeys({
    ArrowUp: (event) => chooseNearest(items.slice(0, chosenIndex).reverse(), event),
    ArrowDown: (event) => chooseNearest(items.slice(chosenIndex + 1), event),
    ArrowRight: () => unfold(chosenItem, true),
    ArrowLeft: () =>
      unfold(
        isUnfolded(chosenItem) ? chosenItem : items.findLast((step) => holds(step, chosenItem)),
        false,
      ),
    "Alt+ArrowUp": () => queueEdit(({ entry }) => move(entry, entry - 1)),
    "Alt+ArrowDown": () => queueEdit(({ entry }) => move(entry, entry + 1)),
    Delete: () => queueEdit((step) => edit("remove", step)),
    x: () => queueEdit((step) => edit("switch", step)),
    "Ctrl+z": () => canEdit && queueEdit(() => ({ action: "undo" })),
    a: () => setAdding(canEdit),
    b: () => pin(pinned ?? chosenItem),
  });

  const dragged = useRef(-1);
  return (
    <nav class="steps">
      <div class="steps-head">
        {props.children}
        <div class="steps-summary">
          <span role="status">
            <Summary steps={steps} onChoose={choose} />{" "}
            {isStale && <span class="badge">stale</span>}
          </span>
          {canEdit && (
            <button title="Add a pass after the chosen step (a)" onClick={() => setAdding(true)}>
              <Icon name="plus" /> Add pass
            </button>
          )}
        </div>
        {hasFilter && (
          <StepFilterBar
            name={name}
            onName={setName}
            onEnter={() => choose(items[chosenIndex + 1] ?? items[0] ?? chosenItem)}
          />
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
        aria-activedescendant={`step-${chosenIndex}`}
      >
        {items.map((step, index) => (
          <StepItem
            key={step.key}
            id={`step-${index}`}
            step={step}
            group={groupOf(step, entries)}
            isChosen={index === chosenIndex}
            isPinned={step.key === pinned?.key}
            matches={props.matches?.of(step) ?? null}
            isUnfolded={holds(step, items[index + 1]) || step.notes !== undefined}
            onUnfold={(isWanted) => unfold(step, isWanted)}
            onChoose={({ shiftKey }) =>
              navigate({
                step: step.key,
                ...(shiftKey && hasIR(chosenItem) && { base: chosenItem.key }),
              })
            }
            onPin={() => pin(step)}
            onEdit={(action) => queueEdit(() => edit(action, step))}
            onDragStart={() => (dragged.current = step.entry)}
            onDrop={() => queueEdit(() => move(dragged.current, Math.max(step.entry, 0)))}
          />
        ))}
      </ol>
      {steps.length === 1 && canEdit && <PipelineHelp />}
      <LeftOps onEdit={canEdit && !isStale ? (change) => queueEdit(() => change) : null} />
      {steps.length > 1 && capabilities.holdsAllIR && (
        <DialectChart steps={steps} statistics={statistics} onChoose={choose} />
      )}
      {isAdding && (
        <AddPass
          after={hasIR(beforeNew) ? { trace, step: beforeNew.number } : null}
          afterName={labelOf(beforeNew)}
          onAdd={(passes) => {
            setAdding(false);
            queueEdit(({ entry }) => ({ action: "insert", index: entry + 1, passes }));
          }}
          onClose={() => setAdding(false)}
        />
      )}
    </nav>
  );
}

/** The registered pipeline that a step is a part of, or nothing. */
function groupOf({ entry, name }: ListedStep, entries: PipelineEntry[]): string | undefined {
  const group = entries[entry]?.name;
  return group === name ? undefined : group;
}

interface SummaryProps {
  steps: ListedSteps;
  onChoose: (step: ListedStep) => void;
}

function Summary({ steps, onChoose }: SummaryProps): JSX.Element {
  const { isParsed, hasTimes } = useViewState().capabilities;
  const passes = steps.at(-1)?.number ?? 0;
  if (!isParsed) return <span>Not traced</span>;
  if (passes === 0) return <span>{steps.length > 1 ? "All steps are off" : "No pipeline"}</span>;

  const running = steps.find(({ status }) => status === "running");
  if (running) return <span>{`Running step ${running.number} of ${passes}…`}</span>;

  const lost = steps.find(({ status }) => status === "lost");
  if (lost) return <span>{`Lost the server at step ${lost.number} of ${passes}`}</span>;

  const failure = steps.find(hasFailed);
  if (failure) {
    return (
      <button class="link error" onClick={() => onChoose(failure)}>
        {`Step ${failure.number} of ${passes} ${failure.status}`}
      </button>
    );
  }

  if (!hasTimes) return <span>{countOf(passes, "step")}</span>;
  const milliseconds = steps.reduce((sum, { record }) => sum + (record?.milliseconds ?? 0), 0);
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
