import { useRef, useState } from "preact/hooks";
import { hasFailed, isAwaited, type Stage, type Stages } from "./stages";

/** The stage that the reader chose, while its pass is in the pipeline; else the opening one. */
export function useChosenStage(stages: Stages): [Stage, (stage: Stage) => void] {
  const [chosenKey, setChosenKey] = useState<string | null>(null);
  const opening = useOpeningStage(stages);
  const chosen = stages.find(({ key }) => key === chosenKey) ?? opening;
  return [chosen, ({ key }) => setChosenKey(key)];
}

/** The first stage that did something. It holds still while an edited file is traced again. */
function useOpeningStage(stages: Stages): Stage {
  const settled = useRef<{ passes: string; number: number } | null>(null);
  const passes = stages.map(({ name }) => name).join();

  const kept = settled.current?.passes === passes ? stages[settled.current.number] : undefined;
  if (kept && kept.status !== "skipped") return kept;

  const first = stages.find((stage) => stage.status === "changed" || hasFailed(stage));
  settled.current = first ? { passes, number: first.number } : null;
  return first ?? stages.find(isAwaited) ?? stages[0];
}
