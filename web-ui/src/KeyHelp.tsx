import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./Dialog";
import { useKeys } from "./hooks/useKeys";
import { IconButton } from "./Icon";

const KEYS: Record<string, Record<string, string>> = {
  Steps: {
    "↑ ↓": "Previous or next step that did something",
    "Shift+↑ Shift+↓": "Previous or next step",
    "→ ←": "Unfold or fold inner steps",
    i: "List all rewrites or transform ops inside it",
    F: "Filter the steps by name",
    C: "Hide the steps that changed nothing",
    b: "Compare other steps with this one, or stop",
    m: "Filter by function",
  },
  Pipeline: {
    e: "Edit it. Enter runs it, Ctrl+Space completes",
    a: "Add a pass after this step",
    x: "Switch this step off or on",
    Delete: "Remove this step",
    "Alt+↑ Alt+↓": "Move this step",
    "Ctrl+Z": "Undo a change to the pipeline",
    y: "Copy it as a shell command",
  },
  Ops: {
    "[ ]": "Select the previous or next op",
    s: "Show its source in the editor",
    w: "Show the patterns that every step tried on it",
    d: "Go to its history, then its patterns, to scroll them",
    "v V": "Show the hover of its next or previous name",
    Esc: "Clear the selection",
    "/ Ctrl+F": "Search. Enter goes on, Shift+Enter back",
  },
  Diff: {
    "n p": "Next or previous change",
    u: "Side by side, or unified",
    z: "Show or fold all unchanged lines",
    l: "Show long lines whole",
    r: "As printed, with locations and MLIR's names",
    "j k": "Scroll, as do PageUp PageDown Home End",
  },
  Source: {
    S: "Show or hide it",
    "{ }": "Choose the previous or next line that has ops",
  },
  Graph: {
    g: "Switch between the diff and the graph",
    c: "Dataflow or control flow",
    u: "Before and after, or after alone",
    o: "Overview, or the selection's neighbourhood",
    "+ - f": "Zoom in, zoom out, fit",
    "h j k l": "Pan",
    "Tab Enter": "Go to a collapsed node, and open it",
  },
  Page: { t: "Light or dark", "?": "This list" },
};

export function KeyHelp(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  useKeys({ "?": () => setOpen(true) });
  return (
    <>
      <IconButton icon="help" label="Keys" shortcut="?" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Keys" onClose={() => setOpen(false)}>
          <div class="key-groups">
            {Object.entries(KEYS).map(([group, bindings]) => (
              <section>
                <h3>{group}</h3>
                <dl>{Object.entries(bindings).map(drawBinding)}</dl>
              </section>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

function drawBinding([keys, action]: [string, string]): JSX.Element {
  return (
    <>
      <dt>
        {keys.split(" ").map((key) => (
          <kbd>{key}</kbd>
        ))}
      </dt>
      <dd>{action}</dd>
    </>
  );
}
