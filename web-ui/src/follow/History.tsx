import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { countOf } from "../format";
import type { Biography, Episode, Op } from "../protocol";
import { useReading } from "../steps/reading";
import { hasIR } from "../steps/stages";

interface HistoryProps {
  life: Biography;
  fileName: string;
  /** Null where there is no editor to show it in. */
  showSource: (() => void) | null;
}

export function History({ life, fileName, showSource }: HistoryProps): JSX.Element {
  const { kind, stages, chosen, navigate } = useReading();
  const episodes = [...life.past, ...life.future];
  const steps = [...new Set(episodes.map(({ step }) => step))];
  const lastStep = stages.findLast(hasIR)?.number ?? 0;
  const source = `${kind === "log" ? "Input" : fileName}:${life.op.line ?? ""}`;
  const isPartial = kind === "large log";

  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [life, chosen.number]);

  return (
    <ol ref={list} class="history" aria-label="History">
      <Moment
        title={
          life.op.line === null ? (
            isPartial ? (
              "In so large a log, only the steps nearby are followed"
            ) : (
              "It stems from no line of the file"
            )
          ) : showSource ? (
            <button class="link" title="Show it in the editor (s)" onClick={showSource}>
              {source}
            </button>
          ) : (
            source
          )
        }
      >
        {life.sourceText && (
          <p>
            <span class="fate">{life.link === "inferred" ? "inferred" : "source"}</span>
            <code title={life.sourceText}>{life.sourceText}</code>
          </p>
        )}
      </Moment>
      {steps.map((number) => {
        const stage = stages.find((other) => other.number === number);
        const omitted = life.omitted[number];
        return (
          <Moment
            isCurrent={number === chosen.number}
            title={
              <button class="link" onClick={() => navigate({ step: stage?.key ?? "" })}>
                {`${number} ${stage?.name ?? ""}`}
              </button>
            }
          >
            {episodes.filter(({ step }) => step === number).map(drawEpisode)}
            {omitted !== undefined && <p class="detail">{`and ${countOf(omitted, "more op")}`}</p>}
          </Moment>
        );
      })}
      {life.op.step < lastStep && !isPartial && (
        <Moment title={describeEnd(life)}>
          {life.future.length > 0 &&
            life.descendants.map((op) => (
              <p>
                <span class="fate" />
                <OpLink op={op} step={op.step} />
              </p>
            ))}
        </Moment>
      )}
    </ol>
  );
}

function describeEnd({ future, descendantCount }: Biography): string {
  if (future.length === 0) return "No later step touches it";
  if (descendantCount === 0) return "In the end nothing is left of it";
  return `In the end it is ${countOf(descendantCount, "op")}`;
}

interface MomentProps {
  title: ComponentChildren;
  isCurrent?: boolean;
  children: ComponentChildren;
}

function Moment({ title, isCurrent = false, children }: MomentProps): JSX.Element {
  return (
    <li aria-current={isCurrent}>
      <h3>{title}</h3>
      {children}
    </li>
  );
}

function detailOf({ patterns, link }: Episode): string {
  const details = [
    patterns.length > 0 && `by ${patterns.join(", then ")}`,
    link === "inferred" && "its source is inferred",
    link === "lost" && "its source is unknown",
  ];
  return details.filter(Boolean).join("; ");
}

/** Episodes that follow one another share their detail. */
function drawEpisode(episode: Episode, index: number, ofStep: Episode[]): JSX.Element {
  const { step, fate, op, merged } = episode;
  const next = ofStep[index + 1];
  const detail = next && detailOf(next) === detailOf(episode) ? "" : detailOf(episode);
  return (
    <>
      <p>
        <span class="fate" data-fate={fate}>
          {fate}
        </span>
        <OpLink op={op} step={step} />
      </p>
      {detail && <p class="detail">{detail}</p>}
      {merged.slice(0, 2).map((other) => (
        <p>
          <span class="fate">took over</span>
          <OpLink op={other} step={step} />
        </p>
      ))}
    </>
  );
}

/** Selects the op, and shows it in the diff of `step`. */
export function OpLink({ op, step }: { op: Op; step: number }): JSX.Element {
  const { select } = useReading();
  const onClick = (): void => select({ step: op.step, line: op.printedLine }, step);
  return (
    <button class="link op-link" title={op.text} onClick={onClick}>
      <code>{op.text}</code>
    </button>
  );
}
