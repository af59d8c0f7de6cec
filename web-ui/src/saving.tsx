// Buttons that copy or save something, and say whether that worked.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./format";

const OUTCOME_MILLISECONDS = 2500;

interface TaskButtonProps {
  children: ComponentChildren;
  title: string;
  /** Resolves to a word for the user, such as "Copied". */
  run: () => Promise<string>;
}

export function TaskButton({ children, title, run }: TaskButtonProps): JSX.Element {
  const [outcome, setOutcome] = useState<{ text: string; isError: boolean } | "busy" | null>(null);
  useEffect(() => {
    if (outcome === null || outcome === "busy" || outcome.isError) return undefined;
    const timer = setTimeout(() => setOutcome(null), OUTCOME_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [outcome]);

  function onClick(): void {
    setOutcome("busy");
    run().then(
      (text) => setOutcome({ text, isError: false }),
      (error: unknown) => setOutcome({ text: messageOf(error), isError: true }),
    );
  }

  const result = outcome === "busy" ? null : outcome;
  return (
    <span class="task">
      <button title={title} disabled={outcome === "busy"} onClick={onClick}>
        {children}
      </button>
      {result && (
        <output class={result.isError ? "error" : ""} onClick={() => setOutcome(null)}>
          {result.text}
        </output>
      )}
    </span>
  );
}

export async function copy(text: string): Promise<string> {
  await navigator.clipboard.writeText(text);
  return "Copied";
}

export function download(name: string, contents: BlobPart): string {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return "Saved";
}
