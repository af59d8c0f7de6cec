// Buttons that copy or save something, and say whether that worked.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./format";

const OUTCOME_MILLISECONDS = 2500;
/** A file's name may have 255 bytes. */
const MAX_BYTES_PER_PART = 48;
const MAX_BYTES_PER_NAME = 240;

/** A word for the user, such as "Copied"; or a warning, which stays until it is clicked. */
export type Outcome = string | { warning: string };

interface TaskButtonProps {
  children: ComponentChildren;
  title: string;
  run: () => Promise<Outcome>;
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
      (done) =>
        setOutcome(
          typeof done === "string"
            ? { text: done, isError: false }
            : { text: done.warning, isError: true },
        ),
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

/** Keeps only letters, digits and `._-` of the parts, so they may be anyone's text. */
export function fileNameOf(parts: string[], extension: string): string {
  const words = parts
    .map((part) => part.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_").replace(/^[.-]+/, ""))
    .map((word) => truncated(word, MAX_BYTES_PER_PART));
  return `${truncated(words.filter(Boolean).join("-"), MAX_BYTES_PER_NAME)}.${extension}`;
}

function truncated(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

export function download(name: string, contents: BlobPart): string {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return "Saved";
}
