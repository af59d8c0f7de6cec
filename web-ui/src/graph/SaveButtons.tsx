import type { JSX } from "preact";
import { useServer } from "../connection/connection";
import type { GraphParams, SideName } from "../protocol";
import { download, fileNameOf, TaskButton, type Outcome } from "../saving";
import { stepNumbered } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";

/** Saves one side of the graph that `asked` has drawn. */
export function SaveButtons({ asked, side }: { asked: GraphParams; side: SideName }): JSX.Element {
  const server = useServer();
  const { steps } = useViewState();

  async function save(format: GraphParams["format"]): Promise<Outcome> {
    const graph = await server.request("graph", { ...asked, format, sideToSave: side });
    if (!graph) throw new Error("The function is gone.");
    const { drawing, file = "", warning } = graph;
    const { label, name } = stepNumbered(steps, asked.step);
    const isAcrossSteps = asked.base < asked.step - 1;
    const parts = [
      file.replace(/^.*\/|\.[^./]*$/g, ""),
      isAcrossSteps ? `${stepNumbered(steps, asked.base).label}-to-${label}` : label,
      name,
      graph.function,
      side,
      asked.controlFlow ? "control-flow" : "dataflow",
    ];
    const saved = download(
      fileNameOf(parts, format),
      format === "png" ? Uint8Array.from(atob(drawing), (c) => c.charCodeAt(0)) : drawing,
    );
    return warning === undefined ? saved : { warning };
  }

  return (
    <>
      {(["svg", "png", "dot"] as const).map((format) => (
        <TaskButton title={`Save this graph as ${format.toUpperCase()}`} run={() => save(format)}>
          {format.toUpperCase()}
        </TaskButton>
      ))}
    </>
  );
}
