// Placeholders, notices and lists of diagnostics.

import "./messages.css";

import type { ComponentChildren, JSX } from "preact";
import { inTermsOfSettings } from "./connection/advice";
import { useServer } from "./connection/connection";
import type { Problem } from "./protocol";

const MAX_UNFOLDED_NOTES_LENGTH = 240;

interface MessageProps {
  title: string;
  children?: ComponentChildren;
}

/** Fills a pane that has nothing else to show. */
export function Placeholder(props: MessageProps & { busy?: boolean }): JSX.Element {
  return (
    <div class="placeholder" role="status">
      {props.busy && <span class="spinner" />}
      <h3>{props.title}</h3>
      <div>{props.children}</div>
    </div>
  );
}

/** A strip below content that is still worth reading. */
export function Notice({ title, children }: MessageProps): JSX.Element {
  return (
    <div class="notice" role="alert">
      <strong>{title}</strong> {children}
    </div>
  );
}

export function ProblemList({ problems }: { problems: Problem[] }): JSX.Element {
  return (
    <ul class="problems">
      {problems.map(({ severity, line, column, message }) => (
        <li>
          {line !== undefined && (
            <span class="muted">
              {line}:{column}:{" "}
            </span>
          )}
          <b class={severity}>{severity}: </b>
          <Message text={message} />
        </li>
      ))}
    </ul>
  );
}

/** A message of the server. In an editor, its advice leads to the settings. */
export function ServerText({ text }: { text: string }): JSX.Element {
  const { openSettings } = useServer();
  if (!openSettings) return <>{text}</>;
  const advice = inTermsOfSettings(text);
  return (
    <>
      {advice.text}{" "}
      {advice.settings.length > 0 && (
        <button class="link" onClick={() => openSettings(advice.settings)}>
          Open settings
        </button>
      )}
    </>
  );
}

/** Long notes are folded, since a diagnostic's note may hold a whole module. */
function Message({ text }: { text: string }): JSX.Element {
  const notes = text.indexOf("\nnote: ");
  if (notes < 0 || text.length - notes < MAX_UNFOLDED_NOTES_LENGTH)
    return <ServerText text={text} />;
  return (
    <>
      <ServerText text={text.slice(0, notes)} />
      <details>
        <summary>Notes</summary>
        {text.slice(notes + 1)}
      </details>
    </>
  );
}
