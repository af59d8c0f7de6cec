import "./StepList.css";

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { countOf, formatCount, formatDuration } from "../format";
import { useKeys } from "../hooks/useKeys";
import type { Step } from "../protocol";
import { hasFailed, hasIR, hasMessages, isWorthAStop, type Stage, type Stages } from "./stages";

interface StepListProps {
  stages: Stages;
  chosen: Stage;
  isOutdated: boolean;
  onChoose: (stage: Stage) => void;
}

export function StepList({ stages, chosen, isOutdated, onChoose }: StepListProps): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.children[chosen.number]?.scrollIntoView({ block: "nearest" });
  }, [chosen.number]);

  function chooseNearest(candidates: Stage[], event: KeyboardEvent): void {
    const nearest = event.shiftKey ? candidates[0] : candidates.find(isWorthAStop);
    if (nearest) onChoose(nearest);
  }
  useKeys({
    ArrowUp: (event) => chooseNearest(stages.slice(0, chosen.number).reverse(), event),
    ArrowDown: (event) => chooseNearest(stages.slice(chosen.number + 1), event),
  });

  return (
    <nav class="steps">
      <div class="steps-summary" role="status">
        <Summary stages={stages} onChoose={onChoose} />
        {isOutdated && <span class="badge">outdated</span>}
      </div>
      <ol
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-label="Steps"
        aria-activedescendant={`step-${chosen.number}`}
      >
        {stages.map((stage) => (
          <li
            key={stage.key}
            id={`step-${stage.number}`}
            class="step"
            role="option"
            aria-selected={stage === chosen}
            data-status={stage.status}
            onClick={() => onChoose(stage)}
          >
            <Entry stage={stage} />
          </li>
        ))}
      </ol>
      {stages.length === 1 ? <PipelineHelp /> : <KeyHelp />}
    </nav>
  );
}

function Summary({ stages, onChoose }: Pick<StepListProps, "stages" | "onChoose">): JSX.Element {
  const passes = stages.length - 1;
  if (passes === 0) return <span>No pipeline</span>;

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

  const milliseconds = stages.reduce((sum, { step }) => sum + (step?.milliseconds ?? 0), 0);
  return <span>{`${countOf(passes, "step")} in ${formatDuration(milliseconds)}`}</span>;
}

function Entry({ stage }: { stage: Stage }): JSX.Element {
  const { step } = stage;
  return (
    <>
      <span class="step-number">
        {stage.status === "running" ? <span class="spinner" /> : step && stage.number}
      </span>
      <span class="step-name" title={stage.name}>
        {stage.name}
      </span>
      <span class="step-outcome">
        <Outcome stage={stage} />
        {hasIR(stage) && hasMessages(stage) && <span class="badge">output</span>}
      </span>
      <span class="step-ops">{hasIR(stage) && countOf(stage.ops, "op")}</span>
      <span class="step-time">{step && hasIR(stage) && formatDuration(step.milliseconds)}</span>
    </>
  );
}

function Outcome({ stage: { status, step } }: { stage: Stage }): JSX.Element {
  if (!step) return <span>as parsed</span>;
  if (status === "changed") return <OpCounts step={step} />;
  return <span>{status === "skipped" ? "not run" : status}</span>;
}

const SIGNS = [
  ["added", "+"],
  ["removed", "−"],
  ["changed", "~"],
  ["moved", "↕"],
] as const;

function OpCounts({ step }: { step: Step }): JSX.Element {
  const signs = SIGNS.filter(([kind]) => step[kind] > 0);
  if (signs.length === 0) return <span>changed</span>;
  return (
    <>
      {signs.map(([kind, sign]) => (
        <span class={`count-${kind}`} title={`${countOf(step[kind], "op")} ${kind}`}>
          {sign + formatCount(step[kind])}
        </span>
      ))}
    </>
  );
}

function PipelineHelp(): JSX.Element {
  return (
    <div class="pipeline-help">
      <p>Type a pipeline in the box above and press Enter. Any of these spellings will do:</p>
      <code>canonicalize,cse</code>
      <code>--canonicalize --cse</code>
      <code>builtin.module(func.func(cse))</code>
    </div>
  );
}

function KeyHelp(): JSX.Element {
  return (
    <footer class="key-help">
      <span>
        <kbd>↑</kbd> <kbd>↓</kbd> step
      </span>
      <span>
        <kbd>n</kbd> <kbd>p</kbd> change
      </span>
      <span>
        <kbd>g</kbd> graph
      </span>
    </footer>
  );
}
