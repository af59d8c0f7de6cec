import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { OpPanel } from "../follow/OpPanel";
import { useAnswer, type Answer } from "../hooks/useAnswer";
import { useExpansions } from "../inside/useExpansions";
import { withExpansions } from "../inside/withExpansions";
import type { State, Statistics, Trace } from "../protocol";
import { findRuns } from "../search/OtherSteps";
import { useStepMatches } from "../search/stepMatches";
import { ChunkChooser } from "./ChunkChooser";
import { CompilationChooser } from "./CompilationChooser";
import { useOpAtCursor, type PendingCursor } from "./editorCursor";
import { ViewStateContext, usePageState, useViewStates, type ViewState } from "./viewState";
import { hasFailed, hasIR, withFunctionCounts, listSteps } from "./listedSteps";
import { StepList } from "./StepList";
import { StepView } from "./StepView";

interface TraceViewProps {
  state: State;
  trace: Trace;
  isLost: boolean;
  cursor: PendingCursor;
}

export function TraceView({ state, trace, isLost, cursor }: TraceViewProps): JSX.Element {
  const page = usePageState(isLost);
  const [isOpen, setOpen] = useState<Record<string, boolean>>({});
  const listed = listSteps(trace, !state.busy ? "skipped" : isLost ? "lost" : "running");
  const openKeys = Object.keys(isOpen).filter((key) => isOpen[key]);
  const expansions = useExpansions(isLost ? null : trace.id, listed, page.address.step, openKeys);
  const steps = withExpansions(listed, expansions);
  const { outer: view, innermost } = useViewStates(page, steps);
  const wanted = view.address.function;

  const [losses, setLosses] = useState(0);
  useEffect(() => setLosses((count) => count + Number(isLost)), [isLost]);
  const canAsk = !isLost && trace.capabilities.holdsAllIR;
  const answer = useStatistics(
    canAsk ? { trace: trace.id, function: wanted, losses } : null,
    steps.filter(hasIR).length,
  );
  const statistics = answer.value ?? [];
  const isFiltered =
    wanted !== "" && trace.capabilities.holdsAllIR && answer.asked?.function === wanted;

  const matches = useStepMatches(view, isLost);
  const found = matches && { runs: findRuns(steps, matches), isComplete: matches.isComplete };

  const followedLine = useRef<number | null>(null);
  useOpAtCursor(cursor, state, view, followedLine);
  useJumpToFailure(state, view);
  useStepByNumber(view);
  return (
    <ViewStateContext.Provider value={view}>
      <main class="trace">
        <StepList
          steps={isFiltered ? withFunctionCounts(steps, statistics) : steps}
          statistics={statistics}
          matches={matches}
          entries={trace.entries}
          chosenKey={innermost.chosen.key}
          isOpen={isOpen}
          onOpen={setOpen}
          isBusy={state.busy}
          isStale={
            trace.capabilities.isParsed &&
            (state.problems.length > 0 || state.pipelineError !== null)
          }
        >
          <CompilationChooser state={state} />
          <ChunkChooser state={state} />
        </StepList>
        <ViewStateContext.Provider value={innermost}>
          <section class="step-view" aria-label="Chosen step">
            <StepView
              tool={state.tool}
              hasEditor={state.hasEditor}
              isLost={isLost}
              found={found}
              outerTrace={trace.id}
            />
            {innermost.address.op && (
              <OpPanel
                fileName={state.name}
                hasEditor={state.hasEditor}
                sourceLine={followedLine}
              />
            )}
          </section>
        </ViewStateContext.Provider>
      </main>
    </ViewStateContext.Provider>
  );
}

interface StatisticsScope {
  trace: number;
  function: string;
  /** How often the server was lost. One that has restarted gives the same ids to other traces. */
  losses: number;
}

/** While a trace is running, this asks only for the steps that it lacks. */
function useStatistics(
  scope: StatisticsScope | null,
  finishedSteps: number,
): Answer<StatisticsScope, Statistics> {
  const server = useServer();
  async function load(asked: StatisticsScope): Promise<Statistics> {
    const isSameScope = JSON.stringify(asked) === JSON.stringify(answer.asked);
    const known = isSameScope ? (answer.value ?? []) : [];
    const params = { trace: asked.trace, function: asked.function, first: known.length };
    return [...known, ...(await server.request("statistics", params))];
  }
  const answer = useAnswer(scope, load, finishedSteps);
  return answer;
}

/** The command line names a step by its number, which does not outlast edits as its key does. */
function useStepByNumber({ address, steps, navigate }: ViewState): void {
  useEffect(() => {
    const [number, ...inside] = address.step.split(".");
    const step = steps.findLast(
      ({ label, record }) => record && [label, "last"].includes(number ?? ""),
    );
    if (step) navigate({ step: [step.key, ...inside].join("/") }, true);
  });
}

/** Goes to the step at which a new pipeline fails. An edit of the file does not navigate. */
function useJumpToFailure({ pipeline, busy }: State, { steps, navigate }: ViewState): void {
  const lastPipeline = useRef(pipeline);
  useEffect(() => {
    if (busy || pipeline === lastPipeline.current) return;
    lastPipeline.current = pipeline;
    const failure = steps.find(hasFailed);
    if (failure) navigate({ step: failure.key });
  });
}
