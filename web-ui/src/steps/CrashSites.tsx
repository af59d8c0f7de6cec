import type { JSX } from "preact";
import type { Crash, CrashOp, Step } from "../protocol";

/** Where a pass was when it crashed or was stopped, on each chunk. */
export function CrashSites({ record }: { record: Step }): JSX.Element {
  const crashes = record.crash ? [record.crash, ...(record.otherCrashes ?? [])] : [];
  return (
    <>
      {crashes.map((crash) => (
        <CrashSite {...crash} />
      ))}
    </>
  );
}

function describe({ op, file, line }: CrashOp): string | null {
  if (op === null || line === null) return op;
  return `${op}, ${file === null ? "line " : `${file}:`}${line}`;
}

function CrashSite(crash: Crash): JSX.Element {
  const { transform, lastTouched, stack } = crash;
  const facts = Object.entries({
    Chunk: crash.chunk,
    "Inner pass": crash.innerPass,
    "Transform op": transform && describe(transform),
    Function: crash.function && `@${crash.function}`,
    Pattern: crash.pattern === transform?.op ? null : crash.pattern,
    Op: describe(crash),
    "Last touched": lastTouched && describe(lastTouched),
  }).filter(([, value]) => value !== null);
  return (
    <div class="crash-site">
      <dl aria-label="Where it was">
        {facts.map(([label, value]) => (
          <>
            <dt>{label}</dt>
            <dd>
              <code>{value}</code>
            </dd>
          </>
        ))}
      </dl>
      {stack.length > 0 && (
        <pre aria-label="Stack, innermost frame first" tabIndex={0}>
          {stack.join("\n")}
        </pre>
      )}
    </div>
  );
}
