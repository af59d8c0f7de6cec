import type { JSX } from "preact";
import { Toggle } from "../Toggle";
import { useViewState } from "./viewState";

export function AsPrintedToggle(): JSX.Element {
  const { address, navigate } = useViewState();
  return (
    <Toggle
      label="As printed"
      title="Show locations, and MLIR's names for values"
      shortcut="r"
      isOn={address.asPrinted}
      onToggle={() => navigate({ asPrinted: !address.asPrinted })}
    />
  );
}
