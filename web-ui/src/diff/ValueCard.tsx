import type { JSX } from "preact";
import type { Params } from "../connection/connection";
import { countOf } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { useDebounced } from "../hooks/useDebounced";

const HOVER_DELAY_MILLISECONDS = 150;
const WIDTH = 480;
const HEIGHT = 170;

interface ValueCardProps {
  value: Params<"value">;
  beside: HTMLElement;
}

export function ValueCard({ value, beside }: ValueCardProps): JSX.Element | null {
  const answer = useRequest("value", useDebounced(value, HOVER_DELAY_MILLISECONDS));
  const facts = answer.isCurrent ? answer.value : undefined;
  if (!facts) return null;

  const { left, top, bottom } = beside.getBoundingClientRect();
  const style = {
    left: `${Math.max(Math.min(left, innerWidth - WIDTH - 8), 8)}px`,
    maxWidth: `min(${WIDTH}px, 94vw)`,
    ...(bottom + HEIGHT < innerHeight
      ? { top: `${bottom + 4}px` }
      : { bottom: `${innerHeight - top + 4}px` }),
  };
  return (
    <div class="value-card" role="tooltip" style={style}>
      <code>
        <span class="token-value">{facts.name}</span>
        {facts.type && " : "}
        <span class="token-type">{facts.type}</span>
      </code>
      {facts.bounds.map(([label, text]) => (
        <p>
          <span class="muted">{label}</span> <code>{text}</code>
        </p>
      ))}
      <p class="muted">
        {countOf(facts.uses, "use")}
        {facts.isComplete ? !facts.type && " · MLIR has given no type" : " · analysing…"}
      </p>
    </div>
  );
}
