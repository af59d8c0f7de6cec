// The cards that tell about the name under the pointer.

import type { ComponentChildren, JSX } from "preact";
import type { Method, Params, Result } from "../connection/connection";
import { countOf, formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { useDebounced } from "../hooks/useDebounced";

const HOVER_DELAY_MILLISECONDS = 150;
const WIDTH = 480;
const USERS_NAMED = 8;

interface CardProps {
  beside: HTMLElement;
}

export function ValueCard(props: CardProps & { value: Params<"value"> }): JSX.Element | null {
  const facts = useFacts("value", props.value);
  if (!facts) return null;
  const remarks = [
    countOf(facts.uses, "use"),
    facts.printedName !== facts.name && `printed as ${facts.printedName}`,
    facts.isComplete ? !facts.type && "MLIR has given no type" : "analysing…",
  ];
  return (
    <Card beside={props.beside}>
      <p>
        <code>
          <span class="token-value">{facts.name}</span>
          {facts.type && " : "}
          <span class="token-type">{facts.type}</span>
        </code>
      </p>
      {facts.bounds.map(([label, text]) => (
        <p>
          <span class="muted">{label}</span> <code>{text}</code>
        </p>
      ))}
      <p class="muted">{remarks.filter(Boolean).join(" · ")}</p>
    </Card>
  );
}

export function AliasCard(props: CardProps & { alias: Params<"alias"> }): JSX.Element | null {
  const facts = useFacts("alias", props.alias);
  if (!facts) return null;
  const users = facts.users
    .toSorted(([, left], [, right]) => right - left)
    .map(([name, count]) => (count > 1 ? `${name} ×${formatCount(count)}` : name));
  if (users.length > USERS_NAMED)
    users.splice(USERS_NAMED, Infinity, `and ${countOf(users.length - USERS_NAMED, "other")}`);
  return (
    <Card beside={props.beside}>
      {facts.definitions.map((text) => (
        <p>
          <code>{text}</code>
        </p>
      ))}
      <p class="muted">{users.length === 0 ? "Not used" : `Used by ${users.join(", ")}`}</p>
    </Card>
  );
}

function useFacts<M extends Method>(method: M, params: Params<M>): Result<M> | undefined {
  const answer = useRequest(method, useDebounced(params, HOVER_DELAY_MILLISECONDS));
  return answer.isCurrent ? answer.value : undefined;
}

/** It opens towards the larger part of the window. */
function Card({ beside, children }: CardProps & { children: ComponentChildren }): JSX.Element {
  const { left, top, bottom } = beside.getBoundingClientRect();
  const style = {
    left: `${Math.max(Math.min(left, innerWidth - WIDTH - 8), 8)}px`,
    maxWidth: `min(${WIDTH}px, 94vw)`,
    ...(top < innerHeight - bottom
      ? { top: `${bottom + 4}px` }
      : { bottom: `${innerHeight - top + 4}px` }),
  };
  return (
    <div class="name-card" role="tooltip" style={style}>
      {children}
    </div>
  );
}
