import "./SourcePane.css";

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { countOf } from "../format";
import { useAnswer } from "../hooks/useAnswer";
import { IconButton } from "../Icon";
import { Placeholder } from "../messages";
import type { SourceUse } from "../protocol";
import { useViewState } from "../steps/viewState";
import { SourceLines } from "./SourceLines";
import type { Source } from "./useSource";

/** The paths that the user has agreed to, for as long as the page is open. */
const allowedPaths: string[] = [];

interface SourcePaneProps {
  source: Source;
  hasEditor: boolean;
}

export function SourcePane({ source, hasEditor }: SourcePaneProps): JSX.Element {
  const server = useServer();
  const { address, selectSource } = useViewState();
  const { use, diffRef } = source;
  const { file } = use;
  const [allowed, setAllowed] = useState([...allowedPaths]);
  const text = useAnswer({ trace: diffRef.trace, file, allowed }, (asked) =>
    server.request("sourceText", { ...diffRef, ...asked }),
  );
  const shown = text.asked?.file === file ? text.value : undefined;
  const chosenLine = !address.op && address.source?.file === file ? address.source.line : null;

  function choose(line: number): void {
    selectSource({ file, line });
    // The editor tells the user if it cannot show the file.
    if (hasEditor)
      server.request("openSource", { ...diffRef, file, allowed, line }).catch(() => undefined);
  }
  function allow(path: string): void {
    allowedPaths.push(path);
    setAllowed([...allowedPaths]);
  }

  return (
    <aside class="source-pane" aria-label="Source">
      <div class="toolbar">
        <FileChooser use={use} onChoose={source.chooseFile} />
        <IconButton icon="close" label="Close the source" shortcut="S" onClick={source.toggle} />
      </div>
      {text.error !== null ? (
        <Placeholder title="Cannot show the source">{`${file}: ${text.error}.`}</Placeholder>
      ) : shown?.lines ? (
        <SourceLines
          key={file}
          lines={shown.lines}
          use={use}
          chosenLine={chosenLine}
          onChoose={choose}
        />
      ) : (
        shown && (
          <Placeholder title="Show this file?">
            <p>
              <code>{shown.path}</code> is outside the folder of the input, the working folder and
              the workspace.
            </p>
            <button onClick={() => allow(shown.path)}>Show it</button>
          </Placeholder>
        )
      )}
    </aside>
  );
}

interface FileChooserProps {
  use: SourceUse;
  onChoose: (name: string) => void;
}

function FileChooser({ use: { files, fileCount, file }, onChoose }: FileChooserProps): JSX.Element {
  if (fileCount === 1) return <h3 title={file}>{shortName(file)}</h3>;
  return (
    <select
      aria-label="Source file"
      title={file}
      value={file}
      onChange={({ currentTarget }) => {
        onChoose(currentTarget.value);
        currentTarget.blur();
      }}
    >
      {files.map(({ name, access }) => (
        <option value={name}>
          {shortName(name) + (access === "missing" ? " – not found" : "")}
        </option>
      ))}
      {fileCount > files.length && (
        <option disabled>{`and ${countOf(fileCount - files.length, "more file")}`}</option>
      )}
    </select>
  );
}

/** The file's own name first, since the end of a long path would be cut off. */
function shortName(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash <= 0 ? path : `${path.slice(slash + 1)} in ${path.slice(0, slash)}`;
}
