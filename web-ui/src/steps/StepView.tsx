import "./StepView.css";

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { DiffView } from "../diff/DiffView";
import { locate } from "../diff/locate";
import { Place } from "../diff/place";
import { useSearch } from "../diff/useSearch";
import { GraphView } from "../graph/GraphView";
import { useAnswer } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { Placeholder } from "../messages";
import { Failure, Messages } from "./Failure";
import { FunctionFilter } from "./FunctionFilter";
import { useReading } from "./reading";
import { SearchBox } from "./SearchBox";
import { hasFailed, hasMessages, isAwaited, labelOf, type Stage } from "./stages";

export function StepView({ isLost }: { isLost: boolean }): JSX.Element {
  const server = useServer();
  const { address, navigate, chosen, comparison, selection } = useReading();
  const showsGraph = address.view !== "diff";
  const show = (graph: boolean): void => navigate({ view: graph ? "dataflow" : "diff" });
  useKeys({ g: () => show(!showsGraph) });

  // These live here so that they outlast the views that use them.
  const [place] = useState(() => new Place());
  const search = useSearch(showsGraph);
  const kin = useAnswer(comparison && { ...comparison, op: selection, anchor: null }, (params) =>
    locate(server, params),
  );

  // While a stage is traced again, or the server is away, what it last showed stays on screen.
  const shownKey = useRef<string | null>(null);
  const keepsView = shownKey.current === chosen.key && (isAwaited(chosen) || isLost);
  const hasView = comparison !== null || keepsView;
  shownKey.current = hasView ? chosen.key : null;

  const { step } = chosen;
  return (
    <>
      <header>
        <h2>{chosen.name}</h2>
        <Subtitle />
        <FunctionFilter />
        <SearchBox search={search} />
        <div class="tabs" role="tablist">
          <button role="tab" aria-selected={!showsGraph} onClick={() => show(false)}>
            Diff
          </button>
          <button role="tab" aria-selected={showsGraph} onClick={() => showsGraph || show(true)}>
            Graph
          </button>
        </div>
      </header>
      {step && hasFailed(chosen) && <Failure stage={chosen} step={step} />}
      {step && !hasFailed(chosen) && hasMessages(chosen) && (
        <details class="step-messages" open>
          <summary>Output</summary>
          <Messages step={step} />
        </details>
      )}
      {!hasView ? (
        <WithoutIR stage={chosen} />
      ) : showsGraph ? (
        <GraphView kin={kin} />
      ) : (
        <DiffView place={place} kin={kin} search={search} />
      )}
    </>
  );
}

function Subtitle(): JSX.Element {
  const { chosen, pinned, navigate } = useReading();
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
  const { anchor = "", options = "" } = chosen.step ?? {};
  const text = [anchor && `on ${anchor}`, options].filter(Boolean).join(" · ");
  return (
    <span class="step-configuration" title={text}>
      {text}
    </span>
  );
}

function WithoutIR({ stage: { status, name } }: { stage: Stage }): JSX.Element {
  if (status === "running") return <Placeholder title={`Running ${name}…`} busy />;
  if (status === "waiting") return <Placeholder title="Waiting for earlier steps…" busy />;
  if (status === "off") {
    return (
      <Placeholder title="Switched off">
        The pipeline runs without this pass. Press <kbd>x</kbd> to switch it on.
      </Placeholder>
    );
  }
  if (status === "skipped") {
    return (
      <Placeholder title="Not run">
        An earlier step failed. Mend or switch off that one to get here.
      </Placeholder>
    );
  }
  return <Placeholder title="Not loaded">Showing this step takes the server.</Placeholder>;
}
