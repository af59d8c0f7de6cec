import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Connection } from "../connection/connection";
import type { StepRef, Trace } from "../protocol";
import { hasIR, stagesOf } from "./stages";
import { StepList } from "./StepList";
import { StepView } from "./StepView";
import { useChosenStage } from "./useChosenStage";

interface TraceViewProps {
  connection: Connection;
  trace: Trace;
  isBusy: boolean;
  isOutdated: boolean;
  isLost: boolean;
}

export function TraceView(props: TraceViewProps): JSX.Element {
  const { connection, trace, isBusy, isOutdated, isLost } = props;
  const stages = stagesOf(trace, isBusy);
  const [chosen, choose] = useChosenStage(stages);

  const canFetch = hasIR(chosen) && !isLost;
  const source = useMemo<StepRef | null>(
    () => (canFetch ? { trace: trace.id, step: chosen.number } : null),
    [canFetch, trace.id, chosen.number],
  );

  return (
    <main class="trace">
      <StepList stages={stages} chosen={chosen} isOutdated={isOutdated} onChoose={choose} />
      <StepView connection={connection} stage={chosen} source={source} isLost={isLost} />
    </main>
  );
}
