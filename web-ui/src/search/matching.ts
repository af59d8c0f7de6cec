/** The text with its non-ASCII characters escaped, as MLIR prints them. */
export function asPrinted(text: string): string {
  const escape = (byte: number): string => `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return text.replace(/[^ -~]+/g, (rest) =>
    [...new TextEncoder().encode(rest)].map(escape).join(""),
  );
}

/** As on the server, case matters only if the searched text has a capital. */
export function findMatches(line: string, searched: string): number[] {
  if (searched === "") return [];
  const text = /[A-Z]/.test(searched) ? line : line.replace(/[A-Z]/g, (c) => c.toLowerCase());
  const matches: number[] = [];
  for (let at = 0; (at = text.indexOf(searched, at)) >= 0; at += searched.length) matches.push(at);
  return matches;
}
