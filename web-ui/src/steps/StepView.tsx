import "./StepView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { DiffView } from "../diff/DiffView";
import { locate } from "../diff/locate";
import { DiffPosition } from "../diff/position";
import { GraphView } from "../graph/GraphView";
import { useAnswer } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { subjectOf } from "../inside/describe";
import { InsideView } from "../inside/InsideView";
import { Placeholder } from "../messages";
import { OtherSteps, type StepRun } from "../search/OtherSteps";
import { SearchBox } from "../search/SearchBox";
import { useSearch } from "../search/useSearch";
import { SourcePane } from "../source/SourcePane";
import { useSource } from "../source/useSource";
import { Toggle } from "../Toggle";
import { FailedChunks } from "./ChunkChooser";
import { Failure, Messages } from "./Failure";
import { FunctionFilter } from "./FunctionFilter";
import { useViewState } from "./viewState";
import { hasFailed, isPending, labelOf, messagesOf, type ListedStep } from "./listedSteps";

interface StepViewProps {
  tool: string;
  hasEditor: boolean;
  isLost: boolean;
  /** The id of the pipeline's own trace, even if an inner step is chosen. */
  outerTrace: number;
  /** The steps that match the search. Null while none has been searched. */
  found: { runs: StepRun[]; isComplete: boolean } | null;
}

export function StepView(props: StepViewProps): JSX.Element {
  const { tool, hasEditor, isLost, found } = props;
  const server = useServer();
  const { address, navigate, parent, chosen, diffRef, selection } = useViewState();
  const expandable = [chosen, parent].find((step) => step?.canExpand);
  const inside = address.view === "inside" && !isLost ? expandable : undefined;
  const showsGraph = address.view === "dataflow" || address.view === "control-flow";
  const show = (graph: boolean): void => navigate({ view: graph ? "dataflow" : "diff" });
  useKeys({
    g: () => show(!showsGraph),
    i: () => expandable && navigate({ view: inside ? "diff" : "inside" }),
  });

  // These live here so that they outlast the views that use them.
  const [position] = useState(() => new DiffPosition());
  const related = useAnswer(
    diffRef && { ...diffRef, op: selection, source: address.source, anchor: null },
    (params) => locate(server, params),
  );
  const search = useSearch({
    row: () => (showsGraph ? (related.value?.rows[0] ?? 0) : position.currentRow),
    isOnScreen: (row) => showsGraph || position.rowsShown.includes(row),
    jumpsAsTyped: !showsGraph,
  });
  const source = useSource();

  // While a step is traced again, or the server is lost, what it last showed stays on screen.
  const shownKey = useRef<string | null>(null);
  const keepsView = shownKey.current === chosen.key && (isPending(chosen) || isLost);
  const hasView = diffRef !== null || keepsView;
  shownKey.current = hasView ? chosen.key : null;

  const { record } = chosen;
  const messages = messagesOf(chosen);
  return (
    <>
      <header>
        <h2 title={chosen.name}>{chosen.name}</h2>
        <Subtitle />
        <FunctionFilter />
        <SearchBox search={search} runs={found?.runs ?? []} />
        {source && (
          <Toggle
            label="Source"
            title="Show the file that the ops' locations name"
            shortcut="S"
            isOn={source.isOpen}
            onToggle={source.toggle}
          />
        )}
        <div class="tabs" role="tablist">
          <button role="tab" aria-selected={!showsGraph && !inside} onClick={() => show(false)}>
            Diff
          </button>
          <button role="tab" aria-selected={showsGraph} onClick={() => showsGraph || show(true)}>
            Graph
          </button>
          {expandable && (
            <button
              role="tab"
              title="Its transform ops, rewrites and folds (i)"
              aria-selected={!!inside}
              onClick={() => navigate({ view: "inside" })}
            >
              Inside
            </button>
          )}
        </div>
      </header>
      {found && search.total === 0 && <OtherSteps {...found} onChoose={search.continueAt} />}
      {record && hasFailed(chosen) && (
        <Failure step={chosen} record={record} tool={tool} isAboveIR={!inside} />
      )}
      {messages && !hasFailed(chosen) && (
        <details class="step-messages" open>
          <summary>
            {messages.isPartlyKnown
              ? "What the log does not show"
              : `Output${tool && ` of ${tool}`}`}
          </summary>
          <FailedChunks record={messages} />
          <Messages record={messages} />
        </details>
      )}
      <div class="panes">
        {inside ? (
          <InsideView key={inside.key} trace={props.outerTrace} parent={inside} />
        ) : !hasView ? (
          <WithoutIR step={chosen} />
        ) : showsGraph ? (
          <GraphView related={related} />
        ) : (
          <DiffView position={position} related={related} search={search} />
        )}
        {hasView && !inside && source?.isOpen && (
          <SourcePane source={source} hasEditor={hasEditor} />
        )}
      </div>
    </>
  );
}

function Subtitle(): JSX.Element {
  const { chosen, parent, pinned, navigate } = useViewState();
  if (pinned) {
    return (
      <span class="step-configuration">
        {pinned === chosen
          ? "Choose a step to compare with this one"
          : `Against ${labelOf(pinned)}`}
        {" · "}
        <button class="link" title="Stop comparing (b)" onClick={() => navigate({ base: "" })}>
          Stop
        </button>
      </span>
    );
  }
  const { anchor = "", options = "" } = chosen.record ?? {};
  const { replayed } = chosen;
  const text = [
    replayed && subjectOf(replayed),
    replayed?.line && `line ${replayed.line}`,
    parent && `inside ${labelOf(parent)}`,
    anchor && `on ${anchor}`,
    options,
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <span class="step-configuration" title={text}>
      {text}
    </span>
  );
}

function WithoutIR({ step: { status, name } }: { step: ListedStep }): JSX.Element {
  const { parent, capabilities } = useViewState();
  if (parent?.canExpand && (status === "running" || status === "more"))
    return <Placeholder title={`Replaying ${parent.name}…`} busy />;
  if (status === "running") return <Placeholder title={`Running ${name}…`} busy />;
  if (status === "waiting") return <Placeholder title="Waiting for earlier steps…" busy />;
  if (status === "off") {
    return (
      <Placeholder title="Switched off">
        The pipeline runs without this pass. Press <kbd>x</kbd> to switch it on.
      </Placeholder>
    );
  }
  if (status === "lost") {
    return (
      <Placeholder title="Not known">The server was lost before this step had ended.</Placeholder>
    );
  }
  if (status === "skipped") {
    return (
      <Placeholder title="Not run">
        An earlier step failed. Fix it or switch it off, and this one will run.
      </Placeholder>
    );
  }
  if (parent && !capabilities.holdsAllIR) {
    return (
      <Placeholder title="Not loaded">The log is too large to show its inner steps.</Placeholder>
    );
  }
  return (
    <Placeholder title="Not loaded">This step cannot be shown without the server.</Placeholder>
  );
}
