// Fits a line of IR into the width of a pane, so that nothing of it is off to the side.

import { findMatches } from "../search/matching";
import type { NameIds, Span, TokenStyle } from "../protocol";

/** A span, or a part of one. */
export interface Piece {
  text: string;
  style: TokenStyle;
  isMarked: boolean;
  name?: NameIds | undefined;
  isMatch?: boolean;
  /** The text that an ellipsis stands for. */
  cut?: string;
}

export interface LineLayout {
  /** On the screen. All but the first are indented by `indentation` columns. */
  lines: Piece[][];
  indentation: number;
}

/** Half-open, in characters. */
type Range = [begin: number, end: number];

const CONTINUATION_INDENT = 4;
/** The least that is kept on each side of a mark. */
const LEAST_CONTEXT = 8;
/** Between two marks. */
const SHORTEST_CUT = 16;

/**
 * Cuts text out of a line that would take more than about `maxLines`, and wraps the rest. The op's
 * name, the marks and the matches are never cut.
 */
export function layOutLine(
  spans: Span[],
  searched: string,
  columns: number,
  maxLines: number,
): LineLayout {
  const pieces = withMatches(
    spans.map(([text, style, isMarked, name]) => ({ text, style, isMarked, name })),
    searched,
  );
  const blanks = Math.max(pieces[0]?.text.search(/[^ ]|$/) ?? 0, 0);
  const indentation = Math.min(blanks + CONTINUATION_INDENT, Math.floor(columns / 3));
  // Wrapping at blanks leaves the end of each line empty.
  const room = columns + (maxLines - 1) * Math.max(columns - indentation - LEAST_CONTEXT, 1);
  const kept = abridge(pieces, room);
  return { lines: split(kept, findBreaks(textOf(kept), columns, indentation)), indentation };
}

function withMatches(pieces: Piece[], searched: string): Piece[] {
  const matches = findMatches(textOf(pieces), searched);
  return split(
    pieces,
    matches.flatMap((at) => [at, at + searched.length]),
  ).flatMap((part, index) =>
    index % 2 === 0 ? part : part.map((piece) => ({ ...piece, isMatch: true })),
  );
}

function abridge(pieces: Piece[], room: number): Piece[] {
  const text = textOf(pieces);
  const { length } = text;
  if (length <= room) return pieces;

  const needed = neededRanges(pieces);
  const spare = room - needed.reduce((sum, [begin, end]) => sum + end - begin + 1, 0);
  const context = Math.max(Math.floor(spare / (2 * needed.length - 1)), 0);
  const margin = needed.length === 1 ? context : Math.max(context, LEAST_CONTEXT);
  const cuts = needed.flatMap(([, end], index): Range | [] => {
    const next = needed[index + 1];
    if (!next) return length - end - margin >= 2 ? [end + margin, length] : [];
    const begin = endOfWord(text, end + margin, 1);
    const last = endOfWord(text, next[0] - margin - 1, -1);
    return last - begin >= SHORTEST_CUT ? [begin, last + 1] : [];
  });
  return split(pieces, cuts).flatMap((part, index): Piece[] =>
    index % 2 === 0 ? part : [{ text: "…", style: "plain", isMarked: false, cut: textOf(part) }],
  );
}

/** The first place in that direction that is in no word, unless that is far. */
function endOfWord(text: string, from: number, direction: 1 | -1): number {
  let at = from;
  while (/\w/.test(text.charAt(at)) && Math.abs(at - from) < SHORTEST_CUT) at += direction;
  return at;
}

/** The start of the line up to the op's name, and then each run of marks and matches. */
function neededRanges(pieces: Piece[]): Range[] {
  const lastOfHead = pieces.findLastIndex(({ style }) => style === "op");
  let last: Range = [0, 0];
  const ranges = [last];
  let end = 0;
  for (const [index, { text, isMarked, isMatch }] of pieces.entries()) {
    const begin = end;
    end += text.length;
    if (index > lastOfHead && !isMarked && !isMatch) continue;
    if (last[1] === begin) last[1] = end;
    else ranges.push((last = [begin, end]));
  }
  return ranges;
}

/** A line breaks after its last blank, unless that would leave half of it empty. */
function findBreaks(text: string, columns: number, indentation: number): number[] {
  const breaks: number[] = [];
  for (let at = 0, width = columns; text.length - at > width; width = columns - indentation) {
    const afterBlank = text.lastIndexOf(" ", at + width - 1) + 1;
    at = afterBlank > at + width / 2 ? afterBlank : at + width;
    // The two halves of a character stay together.
    if (/[\uDC00-\uDFFF]/.test(text.charAt(at))) --at;
    breaks.push(at);
  }
  return breaks;
}

/** The parts between the offsets, which are in order. */
function split(pieces: Piece[], offsets: number[]): Piece[][] {
  let part: Piece[] = [];
  const parts = [part];
  let at = 0;
  for (const piece of pieces) {
    for (let rest = piece.text; rest !== "";) {
      const text = rest.slice(0, (offsets[parts.length - 1] ?? Infinity) - at);
      if (text === "") parts.push((part = []));
      else part.push(text === piece.text ? piece : { ...piece, text });
      at += text.length;
      rest = rest.slice(text.length);
    }
  }
  return parts;
}

function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join("");
}
