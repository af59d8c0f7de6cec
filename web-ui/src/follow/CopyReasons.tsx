import type { JSX } from "preact";
import { countOf } from "../format";
import { useRequest } from "../hooks/useAnswer";
import type { LineRef, Phrase } from "../protocol";
import { hasIR } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";
import { OpLink } from "./History";

const MAX_SHOWN = 8;

/** Why bufferization has made the op, or has copied or allocated for it. */
export function CopyReasons({ op }: { op: LineRef }): JSX.Element | null {
  const { trace, steps, capabilities, address } = useViewState();
  const bufferizing = steps.filter((step) => step.name === "one-shot-bufferize" && hasIR(step));
  const answer = useRequest(
    "copies",
    capabilities.canReplay && bufferizing.length > 0
      ? { trace, asPrinted: address.asPrinted, op }
      : null,
    bufferizing.length,
  );
  const copies = answer.isCurrent ? (answer.value ?? []) : [];
  if (answer.error === null && copies.length === 0) return null;
  return (
    <ul class="copy-reasons" aria-label="Reasons for copies" tabIndex={0}>
      {answer.error !== null && (
        <li class="muted">The reasons for copies are unavailable: {answer.error}</li>
      )}
      {copies.slice(0, MAX_SHOWN).map(({ phrases, allocation, copy }) => {
        const made = copy ?? allocation;
        return (
          <li>
            <span>
              {phrases.map((phrase) => (
                <PhraseText {...phrase} />
              ))}
            </span>
            {made && made.step > op.step && <OpLink op={made} step={made.step} />}
          </li>
        );
      })}
      {copies.length > MAX_SHOWN && (
        <li class="muted">{`and ${countOf(copies.length - MAX_SHOWN, "more reason")}`}</li>
      )}
    </ul>
  );
}

function PhraseText({ text, isCode, op }: Phrase): JSX.Element {
  const { select } = useViewState();
  if (!op) return isCode ? <code>{text}</code> : <>{text}</>;
  return (
    <button
      class="link"
      title={op.text}
      onClick={() => select({ step: op.step, line: op.printedLine }, op.step)}
    >
      {text}
    </button>
  );
}
