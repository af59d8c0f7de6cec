import type { ComponentChildren, JSX } from "preact";
import { countOf } from "../format";
import type { DiffRef, Step } from "../protocol";
import { AsPrintedToggle } from "../steps/AsPrintedToggle";
import { useViewState } from "../steps/viewState";
import { Toggle, type ToggleProps } from "../Toggle";

export interface DiffOptions {
  isSplit: boolean;
  showsAllRows: boolean;
  showsWholeLines: boolean;
}

interface DiffToolbarProps {
  diffRef: DiffRef;
  rows: number;
  /** Null if nothing has changed. */
  navigator: ComponentChildren;
  options: DiffOptions;
  onToggle: (option: keyof DiffOptions) => void;
  error: string | null;
}

export function DiffToolbar(props: DiffToolbarProps): JSX.Element {
  const { diffRef, rows, navigator, options, onToggle, error } = props;
  const { chosen } = useViewState();
  const bound = (option: keyof DiffOptions): Pick<ToggleProps, "isOn" | "onToggle"> => ({
    isOn: options[option],
    onToggle: () => onToggle(option),
  });
  return (
    <div class="toolbar">
      {navigator ?? <span>{describeListing(diffRef, rows, chosen.record)}</span>}
      {error !== null && <span class="error">{error}</span>}
      <span class="spacer" />
      <AsPrintedToggle />
      <Toggle
        label="Whole lines"
        title="Cut nothing out of long lines"
        shortcut="l"
        {...bound("showsWholeLines")}
      />
      {navigator !== null && (
        <>
          <Toggle
            label="All lines"
            title="Show unchanged lines"
            shortcut="z"
            {...bound("showsAllRows")}
          />
          <Toggle
            label="Side by side"
            title="Side by side, or unified"
            shortcut="u"
            {...bound("isSplit")}
          />
        </>
      )}
    </div>
  );
}

function describeListing(
  { step, function: name }: DiffRef,
  rows: number,
  record: Step | null,
): string {
  if (rows === 0 && name !== "") return `There is no function ${name} at this step`;
  const isUnchanged = step > 0 && !record?.leftNoIR && !record?.isPartlyKnown;
  return `${isUnchanged ? "No line changed · " : ""}${countOf(rows, "line")}`;
}
