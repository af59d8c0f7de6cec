import type { JSX } from "preact";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  lens: "M11 6.5a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10 10l4 4",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  close: "M4 4l8 8M12 4l-8 8",
  power: "M8 2.5V8M4.8 4.6a4.6 4.6 0 1 0 6.4 0",
  compare: "M3 5.5h10L10.5 3M13 10.5H3L5.5 13",
  help: "M5.8 6a2.2 2.2 0 1 1 3.3 1.9C8.4 8.3 8 8.7 8 9.6M8 12.2v.1",
  theme: "M13.2 9.4A5.4 5.4 0 1 1 6.6 2.8a4.3 4.3 0 0 0 6.6 6.6",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
};

type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** Named in the tooltip. */
  shortcut: string;
  disabled?: boolean;
  tabIndex?: number;
  onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon, label, shortcut, ...button }: IconButtonProps): JSX.Element {
  return (
    <button class="icon-button" aria-label={label} title={`${label} (${shortcut})`} {...button}>
      <Icon name={icon} />
    </button>
  );
}
