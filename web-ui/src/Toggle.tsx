import type { JSX } from "preact";
import { useKeys } from "./hooks/useKeys";

export interface ToggleProps {
  label: string;
  title: string;
  /** Works for as long as the button is shown. */
  shortcut: string;
  isOn: boolean;
  onToggle: () => void;
}

export function Toggle({ label, title, shortcut, isOn, onToggle }: ToggleProps): JSX.Element {
  useKeys({ [shortcut]: onToggle });
  return (
    <button title={`${title} (${shortcut})`} aria-pressed={isOn} onClick={onToggle}>
      {label}
    </button>
  );
}
