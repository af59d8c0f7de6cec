import type { ComponentChild } from "preact";
import type { Span } from "../protocol";

/** Draws a line, and highlights the occurrences of one name and of the searched text. */
export function drawSpans(
  spans: Span[],
  highlightedDefinition: number | null,
  searched: string,
  isCurrentMatch: boolean,
): ComponentChild[] {
  const matches = findMatches(spans.map(([text]) => text).join(""), searched);
  const matchClass = isCurrentMatch ? "match current" : "match";
  let end = 0;
  return spans.map(([text, style, isMarked, name]) => {
    const begin = end;
    end += text.length;
    const inside = matches.filter((at) => at < end && at + searched.length > begin);
    const content =
      inside.length === 0
        ? text
        : drawMatches(
            text,
            inside.map((at) => [at - begin, at - begin + searched.length]),
            matchClass,
          );
    if (style === "plain" && !isMarked) return content;

    const Tag = isMarked ? "mark" : "span";
    return (
      <Tag
        class={`token-${style}${name && name[1] === highlightedDefinition ? " highlighted" : ""}`}
        title={style === "elided" ? "Show the whole line" : undefined}
        data-name={name?.[0]}
        data-definition={name?.[1]}
      >
        {content}
      </Tag>
    );
  });
}

/** The first match may start before the text, and the last may end after it. */
function drawMatches(text: string, matches: [number, number][], style: string): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let drawn = 0;
  for (const [begin, end] of matches) {
    const from = Math.max(begin, 0);
    parts.push(text.slice(drawn, from), <span class={style}>{text.slice(from, end)}</span>);
    drawn = end;
  }
  return [...parts, text.slice(drawn)];
}

/** A line may have a thousand spans, and an element for each is most of the cost of a screen. */
export function plainBeyond(spans: Span[], column: number): Span[] {
  let end = 0;
  const seen = spans.findIndex(([text]) => (end += text.length) - text.length > column);
  if (seen < 0) return spans;
  const rest = spans
    .slice(seen)
    .map(([text]) => text)
    .join("");
  return [...spans.slice(0, seen), [rest, "plain", false]];
}

/** As on the server, case matters only if the searched text has a capital. */
function findMatches(line: string, searched: string): number[] {
  if (searched === "") return [];
  const text = /[A-Z]/.test(searched) ? line : line.replace(/[A-Z]/g, (c) => c.toLowerCase());
  const matches: number[] = [];
  for (let at = 0; (at = text.indexOf(searched, at)) >= 0; at += searched.length) matches.push(at);
  return matches;
}
