import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf, formatCount, formatDuration } from "../format";
import { Icon, IconButton } from "../Icon";
import type { OpCounts } from "../protocol";
import { MatchBadge } from "../search/MatchBadge";
import {
  depthOf,
  hasFailed,
  hasIR,
  isPartlyKnown,
  messagesOf,
  type ListedStep,
} from "./listedSteps";

interface StepItemProps {
  id: string;
  step: ListedStep;
  /** The registered pipeline that it is a part of. */
  group: string | undefined;
  isChosen: boolean;
  isPinned: boolean;
  /** The lines that match the search, after it and before it. */
  matches: { count: number; before: number } | null;
  isUnfolded: boolean;
  onUnfold: (isWanted: boolean) => void;
  onChoose: (event: MouseEvent) => void;
  onPin: () => void;
  onEdit: (action: "remove" | "switch") => void;
  onDragStart: () => void;
  onDrop: () => void;
}

export function StepItem(props: StepItemProps): JSX.Element {
  const { step, isChosen, isPinned, matches } = props;
  const { record, status, counts } = step;
  const { capabilities } = step.trace;
  const depth = depthOf(step);
  // One problem of a partly known step only says why it is so.
  const hasOutput =
    record !== null &&
    !step.replayed &&
    (record.output !== "" || record.problems.length > Number(record.isPartlyKnown));
  const messages = messagesOf(step);
  // A pass that has changed nothing seldom has anything inside.
  const hasUnfolder =
    !!record?.inner ||
    (step.canExpand && (status !== "unchanged" || depth > 0 || props.isUnfolded));
  const [isDropTarget, setDropTarget] = useState(false);
  const [isHovered, setHovered] = useState(false);
  return (
    <li
      id={props.id}
      class={isDropTarget ? "step drop-target" : "step"}
      role="option"
      aria-selected={isChosen}
      data-status={status}
      data-has-failed={hasFailed(step)}
      data-has-match={!!matches?.count}
      style={{ "--depth": depth }}
      draggable={step.entry >= 0}
      onClick={props.onChoose}
      onPointerMove={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onDragStart={({ dataTransfer }) => {
        dataTransfer?.setData("application/x-step", step.key);
        props.onDragStart();
      }}
      onDragOver={(event) => {
        if (depth > 0 || !event.dataTransfer?.types.includes("application/x-step")) return;
        event.preventDefault();
        setDropTarget(true);
      }}
      onDragLeave={() => setDropTarget(false)}
      onDrop={() => {
        setDropTarget(false);
        props.onDrop();
      }}
    >
      <span class="step-number">
        {status === "running" ? <span class="spinner" /> : record && !step.isSummary && step.label}
      </span>
      <span class="step-name" title={step.name}>
        {step.replayed?.kind === "transform" ? step.name.replace(/^transform\./, "") : step.name}
        {step.isSummary && <span class="step-group"> until here</span>}
        {props.group && <span class="step-group">{` in ${props.group}`}</span>}
      </span>
      <span class="step-outcome">
        {hasUnfolder && <Unfolder {...props} />}
        {matches && <MatchBadge step={step} {...matches} />}
        {isPinned && <span class="badge pinned">base</span>}
        <Outcome {...props} />
        {status === "changed" && isPartlyKnown(step) && <span class="badge">partly known</span>}
        {step.replayed?.failure && hasIR(step) && <span class="badge error">failed</span>}
        {messages?.failedChunks ? (
          <span
            class={messages.failedAsExpected ? "badge" : "badge error"}
          >{`${countOf(messages.failedChunks.length, "chunk")} failed`}</span>
        ) : (
          hasIR(step) && hasOutput && <span class="badge">output</span>
        )}
      </span>
      <span class="step-ops">
        {step.replayed?.op ?? (hasIR(step) && counts && countOf(counts.ops, "op"))}
      </span>
      <span class="step-time">
        {record && hasIR(step) && capabilities.hasTimes && formatDuration(record.milliseconds)}
        {step.replayed?.line && `line ${step.replayed.line}`}
      </span>
      {depth === 0 || step.children.length === 0
        ? step.notes?.map((note) => <p class="step-note">{note}</p>)
        : null}
      {isHovered && <Actions {...props} />}
    </li>
  );
}

function Unfolder(props: StepItemProps): JSX.Element {
  const count = props.step.canExpand ? null : props.step.children.length;
  return (
    <button
      class="link step-unfolder"
      title={props.isUnfolded ? "Fold its inner steps (←)" : "Show its inner steps (→)"}
      aria-label={count === null ? "Inner steps" : countOf(count, "inner step")}
      aria-expanded={props.isUnfolded}
      tabIndex={-1}
      onClick={(event) => {
        event.stopPropagation();
        props.onUnfold(!props.isUnfolded);
      }}
    >
      <Icon name="down" />
      {count !== null && formatCount(count)}
    </button>
  );
}

/** Each has a shortcut, so Tab skips them. */
function Actions({ step, isPinned, onPin, onEdit }: StepItemProps): JSX.Element {
  return (
    <span class="step-actions" onClick={(event) => event.stopPropagation()}>
      {hasIR(step) && (
        <IconButton
          icon="compare"
          label={isPinned ? "Stop comparing with this step" : "Compare other steps with this one"}
          shortcut="b"
          tabIndex={-1}
          onClick={onPin}
        />
      )}
      {step.entry >= 0 && (
        <>
          <IconButton
            icon="power"
            label={step.status === "off" ? "Switch on" : "Switch off"}
            shortcut="x"
            tabIndex={-1}
            onClick={() => onEdit("switch")}
          />
          <IconButton
            icon="close"
            label="Remove"
            shortcut="Delete"
            tabIndex={-1}
            // The second click of a double click lands on the step that has moved up.
            onClick={({ detail }) => detail <= 1 && onEdit("remove")}
          />
        </>
      )}
    </span>
  );
}

function Outcome({ step: { status, counts, trace } }: StepItemProps): JSX.Element {
  if (status === "changed" && counts) return <Counts counts={counts} />;
  const { hasPipeline, isParsed } = trace.capabilities;
  const words: Partial<Record<ListedStep["status"], string>> = {
    input: !hasPipeline ? "the earliest IR" : isParsed ? "as parsed" : "as written",
    skipped: "not run",
    more: "",
    off: "switched off",
    lost: "not known",
  };
  return <span>{words[status] ?? status}</span>;
}

const SIGNS = [
  ["added", "+"],
  ["removed", "−"],
  ["changed", "~"],
  ["moved", "↕"],
] as const;

function Counts({ counts }: { counts: OpCounts }): JSX.Element {
  const signs = SIGNS.filter(([kind]) => counts[kind] > 0);
  if (signs.length === 0) return <span>changed</span>;
  return (
    <>
      {signs.map(([kind, sign]) => (
        <span class={`count-${kind}`} title={`${countOf(counts[kind], "op")} ${kind}`}>
          {sign + formatCount(counts[kind])}
        </span>
      ))}
    </>
  );
}
