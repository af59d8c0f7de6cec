/** The text with its non-ASCII characters escaped, as MLIR prints them. */
export function asPrinted(text: string): string {
  const escape = (byte: number): string => `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return text.replace(/[^ -~]+/g, (rest) =>
    [...new TextEncoder().encode(rest)].map(escape).join(""),
  );
}

/** As on the server, case matters only if the searched text has a capital outside of an escape. */
export function findMatches(line: string, typed: string): number[] {
  if (typed === "") return [];
  const isExact = /[A-Z]/.test(typed.replace(/\\.{0,2}/g, ""));
  const fold = (part: string): string =>
    isExact ? part : part.replace(/[A-Z]/g, (capital) => capital.toLowerCase());
  const text = fold(line);
  const searched = fold(typed);
  const matches: number[] = [];
  for (let at = 0; (at = text.indexOf(searched, at)) >= 0; at += searched.length) matches.push(at);
  return matches;
}
