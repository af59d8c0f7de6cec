import type { JSX } from "preact";
import { countOf } from "../format";
import type { Answer } from "../hooks/useAnswer";
import { ServerText } from "../messages";
import type { StepExplanation, PatternTry } from "../protocol";
import { useViewState } from "../steps/viewState";
import { stepNumbered } from "../steps/listedSteps";
import { OpLink } from "./History";

interface ExplanationsProps {
  answer: Answer<unknown, StepExplanation[]>;
  /** Whether it covers several steps. Those that tried no pattern are then only counted. */
  spansSteps?: boolean;
}

export function Explanations({ answer, spansSteps = false }: ExplanationsProps): JSX.Element {
  const { steps, navigate } = useViewState();
  if (answer.error !== null)
    return (
      <p class="error">
        <ServerText text={`Cannot tell: ${answer.error}`} />
      </p>
    );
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

  const isRelevant = ({ patterns, verdict }: StepExplanation): boolean =>
    patterns.length > 0 || verdict === "rewritten" || verdict === "failed";
  const appliedNothing = ({ patterns }: StepExplanation): number =>
    Number(!patterns.some(({ applied }) => applied));
  const shown = (spansSteps ? all.filter(isRelevant) : all).toSorted(
    (one, other) => one.step - other.step || appliedNothing(one) - appliedNothing(other),
  );
  const silentSteps = new Set(all.map(({ step }) => step));
  for (const { step } of shown) silentSteps.delete(step);
  return (
    <ul class="explanations">
      {shown.map((explanation) => (
        <li>
          {spansSteps && (
            <button
              class="link explanation-step"
              onClick={() => navigate({ step: stepNumbered(steps, explanation.step).key })}
            >
              {`${explanation.step} ${explanation.pass}`}
            </button>
          )}
          {all.filter(({ step }) => step === explanation.step).length > 1 && (
            <OpLink op={explanation.op} step={explanation.step} />
          )}
          <p>
            <ServerText text={explanation.summary} />
          </p>
          <Tries tries={explanation.patterns} op={explanation.op.op} />
        </li>
      ))}
      {silentSteps.size > 0 && (
        <li class="muted">{`No pattern was tried on it in ${countOf(silentSteps.size, shown.length > 0 ? "other step" : "step")}.`}</li>
      )}
    </ul>
  );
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
