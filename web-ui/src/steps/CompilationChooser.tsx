import type { JSX } from "preact";
import { useServer } from "../connection/connection";
import { countOf } from "../format";
import type { State } from "../protocol";
import { useViewState } from "./viewState";

/** The chosen step stays, so that it can be compared. An op or a function is of one compilation. */
export function CompilationChooser({ state }: { state: State }): JSX.Element | null {
  const server = useServer();
  const { navigate } = useViewState();
  if (state.compilations.length < 2) return null;
  return (
    <select
      class="trace-chooser"
      aria-label="Compilation"
      title="The log has several compilations"
      value={state.compilation}
      onChange={({ currentTarget }) => {
        const compilation = Number(currentTarget.value);
        navigate({ op: null, source: null, function: "" }, true);
        // A lost server shows in the page already.
        server.request("setCompilation", { compilation }).catch(() => undefined);
        currentTarget.blur();
      }}
    >
      {state.compilations.map(({ name, steps }, index) => (
        <option value={index + 1}>{`${index + 1}. ${name} (${countOf(steps, "step")})`}</option>
      ))}
    </select>
  );
}
