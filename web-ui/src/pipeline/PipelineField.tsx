import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { ServerText } from "../messages";
import type { Completion, PipelineError } from "../protocol";
import { Choices, rank, useCursorIn } from "./Choices";
import { Documentation } from "./Documentation";

const WORD_AT_END = /(?:[\w.][\w.-]*)?$/;
const WORD_AT_START = /^[\w.-]*/;

interface PipelineFieldProps {
  text: string;
  error: PipelineError | null;
  message: string | null;
  onEdit: (text: string) => void;
  onRun: () => void;
  onLeave: () => void;
}

export function PipelineField(props: PipelineFieldProps): JSX.Element {
  const { text, error, message, onEdit, onRun, onLeave } = props;
  const input = useRef<HTMLTextAreaElement>(null);
  useKeys({ e: () => input.current?.focus() });

  /** Null while no completion is wanted. */
  const [caret, setCaret] = useState<number | null>(null);
  const { typed, items } = useCompletions(text, caret);
  const cursor = useCursorIn(items.length, typed);
  const item = items[cursor.index];

  function accept({ label }: Completion): void {
    const field = input.current;
    if (!field || caret === null) return;
    const rest = WORD_AT_START.exec(text.slice(caret))?.[0] ?? "";
    field.setRangeText(label, caret - typed.length, caret + rest.length, "end");
    onEdit(field.value);
    setCaret(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || cursor.onKeyDown(event)) return;
    const { key, shiftKey } = event;
    // Enter after a finished word runs the pipeline, even though longer names may be listed.
    const wantsItem = key === "Tab" || (key === "Enter" && (cursor.isMoved || typed !== ""));
    if (item && !shiftKey && wantsItem && item.label !== typed) {
      event.preventDefault();
      accept(item);
    } else if (key === "Enter" && !shiftKey) {
      event.preventDefault();
      setCaret(null);
      onRun();
      input.current?.blur();
    } else if (key === "Escape" && !item) {
      onLeave();
      input.current?.blur();
    } else if (key === " " && event.ctrlKey) {
      setCaret(input.current?.selectionStart ?? null);
    } else if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) {
      setCaret(null);
    }
  }

  return (
    <div class="pipeline-editor">
      <div class="pipeline-field">
        <Backdrop text={text} error={error} />
        <textarea
          ref={input}
          value={text}
          rows={1}
          spellcheck={false}
          placeholder="canonicalize,cse"
          aria-label="Pipeline"
          aria-invalid={error !== null}
          onInput={({ currentTarget }) => {
            onEdit(currentTarget.value);
            setCaret(currentTarget.selectionStart);
          }}
          onKeyDown={onKeyDown}
          onClick={() => setCaret(null)}
          onBlur={() => setCaret(null)}
        />
      </div>
      {item ? (
        <div class="completions" onMouseDown={(event) => event.preventDefault()}>
          <Choices label="Completions" items={items} cursor={cursor} onChoose={accept}>
            {({ label, detail }) => (
              <>
                <code>{label}</code>
                <span class="muted">{detail}</span>
              </>
            )}
          </Choices>
          <Documentation markdown={item.documentation} />
        </div>
      ) : (
        message !== null && (
          <p class="pipeline-message" role="alert">
            <ServerText text={message} />
          </p>
        )
      )}
    </div>
  );
}

/** The server is asked once for each word, and what is typed of that word filters its answer. */
function useCompletions(
  text: string,
  caret: number | null,
): { typed: string; items: Completion[] } {
  const before = text.slice(0, caret ?? 0);
  const typed = WORD_AT_END.exec(before)?.[0] ?? "";
  const answer = useRequest(
    "complete",
    caret === null ? null : { before: before.slice(0, before.length - typed.length) },
  );
  const all = answer.isCurrent ? (answer.value ?? []) : [];
  return { typed, items: rank(all, typed, ({ label }) => label) };
}

/** An invisible copy of the text behind the box, which gives it its height and marks the error. */
function Backdrop({ text, error }: { text: string; error: PipelineError | null }): JSX.Element {
  const mark = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    mark.current?.scrollIntoView({ block: "nearest" });
  }, [error?.begin]);

  // The space gives a last empty line its height, and an error at the very end a place.
  const padded = `${text} `;
  const begin = error?.begin ?? 0;
  const end = error ? Math.max(error.end, begin + 1) : 0;
  return (
    <div class="pipeline-backdrop" aria-hidden="true">
      {padded.slice(0, begin)}
      {error && <mark ref={mark}>{padded.slice(begin, end)}</mark>}
      {padded.slice(end)}
    </div>
  );
}
