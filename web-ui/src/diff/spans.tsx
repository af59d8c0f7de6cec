import type { ComponentChild } from "preact";
import type { Span } from "../protocol";

/** Draws a line, with the occurrences of one name lit up, and those of the searched text. */
export function drawSpans(
  spans: Span[],
  litDefinition: number | null,
  searched: string,
  isCurrentMatch: boolean,
): ComponentChild[] {
  const matches = findMatches(spans.map(([text]) => text).join(""), searched);
  const matchClass = isCurrentMatch ? "match current" : "match";
  let end = 0;
  return spans.map(([text, style, isMarked, name]) => {
    const begin = end;
    end += text.length;
    const content: ComponentChild[] = [];
    let drawn = 0;
    for (const match of matches.filter((at) => at < end && at + searched.length > begin)) {
      const from = Math.max(match - begin, 0);
      const to = match + searched.length - begin;
      content.push(text.slice(drawn, from), <span class={matchClass}>{text.slice(from, to)}</span>);
      drawn = to;
    }
    content.push(text.slice(drawn));
    if (style === "plain" && !isMarked) return content;

    const Tag = isMarked ? "mark" : "span";
    return (
      <Tag
        class={`token-${style}${name && name[1] === litDefinition ? " lit" : ""}`}
        title={style === "elided" ? "Show the whole line" : undefined}
        data-name={name?.[0]}
        data-definition={name?.[1]}
      >
        {content}
      </Tag>
    );
  });
}

/** As on the server, case matters only if the searched text has a capital. */
function findMatches(line: string, searched: string): number[] {
  if (searched === "") return [];
  const text = /[A-Z]/.test(searched) ? line : line.replace(/[A-Z]/g, (c) => c.toLowerCase());
  const matches: number[] = [];
  for (let at = 0; (at = text.indexOf(searched, at)) >= 0; at += searched.length) matches.push(at);
  return matches;
}
