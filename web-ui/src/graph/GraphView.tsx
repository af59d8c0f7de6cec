import "./GraphView.css";

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Connection } from "../connection/connection";
import { countOf } from "../format";
import { useKeys } from "../hooks/useKeys";
import { useLatest } from "../hooks/useLatest";
import { Placeholder } from "../messages";
import type { FunctionSummary, StepRef } from "../protocol";
import { Canvas } from "./Canvas";
import { readDrawing, type Drawing } from "./drawing";
import { Pager } from "./Pager";

/** What the reader asked for. It carries over to other steps, as far as they allow. */
export interface GraphChoice {
  function: string | null;
  controlFlow: boolean;
  /** Pages are cut differently at each step, so a page number holds only for its own. */
  page: { stageKey: string; number: number } | null;
}

export const FIRST_GRAPH: GraphChoice = { function: null, controlFlow: false, page: null };

interface GraphViewProps {
  connection: Connection;
  /** While null, the last graph stays. */
  source: StepRef | null;
  stageKey: string;
  choice: GraphChoice;
  onChoose: (choice: GraphChoice) => void;
}

interface OpenGraph {
  /** Equal for two drawings of the same thing, such as before and after an edit. */
  subject: string;
  drawing: Drawing;
  pages: number;
  hidden: string;
}

export function GraphView(props: GraphViewProps): JSX.Element {
  const { connection, source, stageKey, choice, onChoose } = props;
  const { controlFlow } = choice;

  const functions = useLatest(
    useMemo(() => source && (() => connection.request("functions", source)), [connection, source]),
  );
  const name = functions.value && chooseFunction(functions.value, choice.function);
  const page = choice.page?.stageKey === stageKey ? choice.page.number : 1;

  const graph = useLatest(
    useMemo(() => {
      if (!source || !functions.isCurrent || name === null) return null;
      return async (): Promise<OpenGraph> => {
        const params = { ...source, function: name, controlFlow, page };
        const { svg, pages, hidden } = await connection.request("graph", params);
        const subject = JSON.stringify([stageKey, name, controlFlow, page]);
        return { subject, drawing: readDrawing(svg), pages, hidden };
      };
    }, [connection, source, functions.isCurrent, stageKey, name, controlFlow, page]),
  );
  // If an edit has taken the chosen page away, there must still be a way back.
  const pages = graph.error === null && graph.value ? graph.value.pages : page;

  const toggleControlFlow = (): void =>
    onChoose({ ...choice, controlFlow: !controlFlow, page: null });
  useKeys({ c: toggleControlFlow });

  if (functions.error !== null) {
    return <Placeholder title="Cannot list the functions">{functions.error}</Placeholder>;
  }
  if (!functions.value) return <Placeholder title="Drawing…" busy />;
  if (name === null) {
    return <Placeholder title="Nothing to draw">The IR at this step has no functions.</Placeholder>;
  }

  return (
    <>
      <div class="toolbar graph-toolbar">
        <select
          aria-label="Function"
          value={name}
          onChange={(event) =>
            onChoose({ ...choice, function: event.currentTarget.value, page: null })
          }
        >
          {functions.value.map(({ name, ops }) => (
            <option value={name}>{`${name} (${countOf(ops, "op")})`}</option>
          ))}
        </select>
        <label title="Draw blocks and branches instead of values (c)">
          <input type="checkbox" checked={controlFlow} onChange={toggleControlFlow} /> Control flow
        </label>
        {pages > 1 && (
          <Pager
            page={Math.min(page, pages)}
            pages={pages}
            onTurn={(number) => onChoose({ ...choice, page: { stageKey, number } })}
          />
        )}
      </div>
      {graph.error !== null ? (
        <Placeholder title="Cannot draw this graph">{graph.error}</Placeholder>
      ) : graph.value ? (
        <div class="view" aria-busy={!graph.isCurrent}>
          <Canvas key={graph.value.subject} drawing={graph.value.drawing} />
          {graph.value.hidden && <p class="graph-hidden">{graph.value.hidden}</p>}
        </div>
      ) : (
        <Placeholder title="Drawing…" busy />
      )}
    </>
  );
}

/** Without a choice that still holds, the largest: the others tend to be its helpers. */
function chooseFunction(functions: FunctionSummary[], wanted: string | null): string | null {
  if (functions.some(({ name }) => name === wanted)) return wanted;
  return functions.toSorted((left, right) => right.ops - left.ops)[0]?.name ?? null;
}
