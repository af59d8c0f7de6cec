import type { JSX } from "preact";
import { countOf } from "../format";
import type { Answer } from "../hooks/useAnswer";
import { ServerText } from "../messages";
import type { Explanation, PatternTry, StepExplanations } from "../protocol";
import { useViewState } from "../steps/viewState";
import { stepNumbered } from "../steps/listedSteps";
import { OpLink } from "./History";

/** Longer lists of tries are folded, unless they are the answer. */
const MAX_UNFOLDED_TRIES = 2;

interface ExplanationsProps {
  answer: Answer<unknown, StepExplanations[]>;
  /** Whether it covers several steps. Those that tried no pattern are then only counted. */
  spansSteps?: boolean;
}

export function Explanations({ answer, spansSteps = false }: ExplanationsProps): JSX.Element {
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
  if (answer.value.length === 0)
    return <p class="muted">The op is not in the input of this step.</p>;
  if (spansSteps) return <AllSteps steps={answer.value} />;
  return (
    <ul class="explanations">
      {answer.value.map((step) => (
        <OneStep {...step} />
      ))}
    </ul>
  );
}

/** What was tried on the op and on what it became leads. The steps before it was made are folded. */
function AllSteps({ steps }: { steps: StepExplanations[] }): JSX.Element {
  const earlier = steps.filter(({ explanations }) => explanations[0]?.relation === "ancestor");
  const later = steps.slice(earlier.length);
  return (
    <>
      <Steps steps={later} subject="it" />
      {earlier.length > 0 && (
        <details class="ancestors" open={!later.some(hasAnswer)}>
          <summary>{`Before it was made: ${countOf(earlier.length, "step")}, latest first`}</summary>
          <Steps steps={earlier.toReversed()} subject="its ancestors" />
        </details>
      )}
    </>
  );
}

function isAnswer({ patterns, verdict }: Explanation): boolean {
  return patterns.length > 0 || ["rewritten", "failed", "unavailable"].includes(verdict);
}

function hasAnswer({ explanations }: StepExplanations): boolean {
  return explanations.some(isAnswer);
}

function Steps({ steps, subject }: { steps: StepExplanations[]; subject: string }): JSX.Element {
  const view = useViewState();
  const shown = steps.filter(hasAnswer);
  const silent = steps.length - shown.length;
  return (
    <ul class="explanations">
      {shown.map(({ step, explanations, omitted }) => {
        const { key, label, name } = stepNumbered(view.steps, step);
        const answers = explanations.filter(isAnswer);
        return (
          <>
            <li class="explanation-step">
              <button class="link" onClick={() => view.navigate({ step: key })}>
                {`${label} ${name}`}
              </button>
            </li>
            <OneStep
              step={step}
              explanations={answers}
              omitted={answers.length < explanations.length ? 0 : omitted}
            />
          </>
        );
      })}
      {silent > 0 && (
        <li class="muted">{`No pattern was tried on ${subject} in ${countOf(silent, shown.length > 0 ? "other step" : "step")}.`}</li>
      )}
    </ul>
  );
}

function OneStep({ step, explanations, omitted }: StepExplanations): JSX.Element {
  return (
    <>
      {explanations.map((explanation) => (
        <li>
          {explanation.relation !== "self" && <Relative {...explanation} step={step} />}
          <Verdict {...explanation} />
        </li>
      ))}
      {omitted > 0 && (
        <li class="muted">{`Not listed: ${countOf(omitted, "more op")} that it became. Select one to see its patterns.`}</li>
      )}
    </>
  );
}

function Relative({ op, count, relation, step }: Explanation & { step: number }): JSX.Element {
  return (
    <p class="relative">
      <span class="muted">{relation === "ancestor" ? "came from" : "became"}</span>
      <OpLink op={op} step={step} />
      {count > 1 && <span class="muted">{`and ${count - 1} alike`}</span>}
    </p>
  );
}

/** The patterns that applied come first, since a small panel shows little more. */
function Verdict({ patterns, verdict, summary }: Explanation): JSX.Element {
  const distinct = [
    ...new Map(patterns.map((tried) => [JSON.stringify(tried), tried])).values(),
  ].sort((one, other) => Number(other.applied) - Number(one.applied));
  const isSilent = ({ applied, reason }: PatternTry): boolean => !applied && reason === "";
  // If a rewrite was rolled back, the tries on the ops that came of it tell why.
  const isOwn = ({ isDirect }: PatternTry): boolean => isDirect || verdict !== "rewritten";
  const own = distinct
    .filter(isOwn)
    .sort((one, other) => Number(other.isDirect) - Number(one.isDirect));
  const silent = own.filter(isSilent);
  const others = distinct.filter((tried) => !isOwn(tried));
  return (
    <>
      <TryList tries={own.filter(({ applied }) => applied)} />
      <p>
        <ServerText text={summary} />
      </p>
      <TryList tries={own.filter(({ reason }) => reason !== "")} />
      <TryList
        tries={silent}
        summary={`${countOf(silent.length, "pattern")} declined without a reason`}
      />
      <TryList
        tries={others}
        summary={`${countOf(others.length, "pattern")} tried on the ops that came of it`}
      />
    </>
  );
}

/** With a `summary`, a long list is folded under that. */
function TryList({ tries, summary }: { tries: PatternTry[]; summary?: string }): JSX.Element {
  const list = (
    <ul class="tries">
      {tries.map(({ name, op, isDirect, applied, reason }) => (
        <li>
          <span class="fate" data-fate={applied ? "created" : "erased"}>
            {applied ? "applied" : "declined"}
          </span>
          <span>
            <code>{name}</code>
            {!isDirect && <span class="muted">{` on ${op}`}</span>}
            {!applied && (
              <span class={reason ? "reason" : "reason muted"}>{reason || "no reason given"}</span>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
  if (summary === undefined || tries.length <= MAX_UNFOLDED_TRIES) return list;
  return (
    <details>
      <summary>{summary}</summary>
      {list}
    </details>
  );
}
