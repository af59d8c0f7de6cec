"""LSP positions, whose columns count UTF-16 units, and offsets into Python strings."""

import functools
import re

from support.lsp_client import Json


def position_at(text: str, offset: int) -> Json:
    starts = _line_starts(text[:offset])
    before = text[starts[-1] : offset]
    return {"line": len(starts) - 1, "character": len(before.encode("utf-16-le")) // 2}


def range_between(text: str, begin: int, end: int) -> Json:
    return {"start": position_at(text, begin), "end": position_at(text, end)}


def offset_at(text: str, position: Json) -> int:
    """Is stricter than an editor: a position outside the text or inside a character raises."""
    starts, line = _line_starts(text), int(position["line"])
    start = starts[line]
    end = starts[line + 1] if line + 1 < len(starts) else len(text)
    units = text[start:end].rstrip("\r\n").encode("utf-16-le")
    if position["character"] * 2 > len(units):
        raise IndexError(f"{position} is past the end of its line")
    return start + len(units[: position["character"] * 2].decode("utf-16-le"))


def offsets_of(text: str, lsp_range: Json) -> tuple[int, int]:
    return offset_at(text, lsp_range["start"]), offset_at(text, lsp_range["end"])


def apply_edits(text: str, edits: list[Json]) -> str:
    """Applies LSP text edits, whose ranges all refer to `text` as it is given."""
    pieces = []
    copied_to = 0
    for edit in sorted(edits, key=lambda edit: offset_at(text, edit["range"]["start"])):
        begin, end = offsets_of(text, edit["range"])
        if begin < copied_to:
            raise ValueError(f"edits overlap: {edits}")
        pieces += [text[copied_to:begin], edit["newText"]]
        copied_to = end
    return "".join(pieces) + text[copied_to:]


@functools.lru_cache(maxsize=1)
def _line_starts(text: str) -> list[int]:
    return [0] + [match.end() for match in re.finditer(r"\r\n|\r|\n", text)]
