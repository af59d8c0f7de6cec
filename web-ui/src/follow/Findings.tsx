import type { JSX } from "preact";
import { countOf } from "../format";
import type { Answer } from "../hooks/useAnswer";
import type { Finding, PatternTry } from "../protocol";
import { useReading } from "../steps/reading";
import { stageNumbered } from "../steps/stages";
import { OpLink } from "./History";

interface FindingsProps {
  answer: Answer<unknown, Finding[]>;
  /** Whether several steps were asked, most of which will have nothing to say. */
  spansSteps?: boolean;
}

export function Findings({ answer, spansSteps = false }: FindingsProps): JSX.Element {
  const { stages, navigate } = useReading();
  if (answer.error !== null) return <p class="error">{`Cannot tell: ${answer.error}`}</p>;
  if (!answer.isCurrent || !answer.value) {
    return (
      <p class="muted waiting">
        <span class="spinner" /> Running {spansSteps ? "the steps" : "the step"} again, for the
        reasons…
      </p>
    );
  }
  const all = answer.value;
  if (all.length === 0) return <p class="muted">The op is not in the input of this step.</p>;

  const isTelling = ({ patterns, verdict }: Finding): boolean =>
    patterns.length > 0 || verdict === "rewritten" || verdict === "failed";
  const isIdle = ({ patterns }: Finding): number =>
    Number(!patterns.some(({ applied }) => applied));
  const shown = (spansSteps ? all.filter(isTelling) : all).toSorted(
    (one, other) => one.step - other.step || isIdle(one) - isIdle(other),
  );
  const silentSteps = new Set(all.map(({ step }) => step));
  for (const { step } of shown) silentSteps.delete(step);
  return (
    <ul class="findings">
      {shown.map((finding) => (
        <li>
          {spansSteps && (
            <button
              class="link finding-step"
              onClick={() => navigate({ step: stageNumbered(stages, finding.step).key })}
            >
              {`${finding.step} ${finding.pass}`}
            </button>
          )}
          {all.filter(({ step }) => step === finding.step).length > 1 && (
            <OpLink op={finding.op} step={finding.step} />
          )}
          <p>{verdictOn(finding)}</p>
          <Tries tries={finding.patterns} op={finding.op.op} />
        </li>
      ))}
      {silentSteps.size > 0 && (
        <li class="muted">{`No pattern was tried on it in ${countOf(silentSteps.size, shown.length > 0 ? "other step" : "step")}.`}</li>
      )}
    </ul>
  );
}

function verdictOn({ verdict, fate, isIllegal, patterns, pass, op }: Finding): string {
  const didApply = patterns.some(({ applied }) => applied);
  if (verdict === "notRun") return "The pass does not run on the op that this one is in.";
  if (verdict === "unavailable") return "This build of MLIR does not let its patterns be watched.";
  if (verdict === "failed") {
    if (!isIllegal) return "The pass failed.";
    const cause = patterns.length === 0 ? ", and has no pattern for it" : "";
    return `The pass failed to legalize ${op.op}${cause}.`;
  }
  if (verdict === "rewritten") {
    const how = "no pattern of its own: it was folded, unused, or rewritten along with another op";
    return didApply ? `${op.op} was rewritten.` : `${op.op} is gone, by ${how}.`;
  }
  if (fate !== "kept") return `${op.op} was ${fate}, but no pattern applied to it.`;
  if (verdict === "declined") return `${op.op} was left, since no pattern applied.`;
  const legal = pass.includes("-to-") ? ", or holds it to be legal" : "";
  return `The pass has no pattern for ${op.op}${legal}.`;
}

function Tries({ tries, op }: { tries: PatternTry[]; op: string }): JSX.Element {
  const distinct = [...new Map(tries.map((tried) => [JSON.stringify(tried), tried])).values()].sort(
    (one, other) => Number(other.applied) - Number(one.applied),
  );
  const isSilent = ({ applied, reason }: PatternTry): boolean => !applied && reason === "";
  const silent = distinct.filter(isSilent);
  const draw = ({ name, op: target, applied, reason }: PatternTry): JSX.Element => (
    <li>
      <span class="fate" data-fate={applied ? "created" : "erased"}>
        {applied ? "applied" : "declined"}
      </span>
      <span>
        <code>{name}</code>
        {!target.endsWith(op) && <span class="muted">{` on ${target}`}</span>}
        {!applied && (
          <span class={reason ? "reason" : "reason muted"}>{reason || "no reason given"}</span>
        )}
      </span>
    </li>
  );
  if (silent.length <= 2) return <ul class="tries">{distinct.map(draw)}</ul>;
  return (
    <>
      <ul class="tries">{distinct.filter((tried) => !isSilent(tried)).map(draw)}</ul>
      <details>
        <summary>{`${countOf(silent.length, "pattern")} declined without a reason`}</summary>
        <ul class="tries">{silent.map(draw)}</ul>
      </details>
    </>
  );
}
