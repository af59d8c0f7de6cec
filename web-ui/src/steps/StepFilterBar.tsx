import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { Toggle } from "../Toggle";
import { useViewState } from "./viewState";

interface StepFilterBarProps {
  name: string;
  onName: (name: string) => void;
  /** Enter goes to the next step that the list shows. */
  onEnter: () => void;
}

export function StepFilterBar({ name, onName, onEnter }: StepFilterBarProps): JSX.Element {
  const { address, navigate } = useViewState();
  const input = useRef<HTMLInputElement>(null);
  useKeys({ F: () => input.current?.select() });
  return (
    <div class="step-filter">
      <input
        ref={input}
        type="search"
        aria-label="Filter steps"
        placeholder="Filter steps ( F )"
        spellcheck={false}
        value={name}
        onInput={({ currentTarget }) => onName(currentTarget.value)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter") onEnter();
          if (key === "Enter" || key === "Escape") currentTarget.blur();
        }}
      />
      <Toggle
        label="Changed"
        title="Hide the steps that changed nothing"
        shortcut="C"
        isOn={address.changed}
        onToggle={() => navigate({ changed: !address.changed })}
      />
    </div>
  );
}
