"""Checks our server against mlir-lsp-server on each file of a corpus that the latter finds clean:
ours has no error, and leads each use of a value to the same definition."""

import argparse
import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from support.editor import ERROR, Buffer, Editor
from support.lsp_client import Client, Json, ProtocolViolation
from support.programs import MLIR_LENS, MLIR_LSP_SERVER

# Strings and comments are matched only to be passed over.
VALUE = re.compile(r'"(?:\\.|[^"\\])*"|//.*|(%[\w$.-]+)')
SHOWN_DISAGREEMENTS = 5


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.language_server", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    counts: Counter[str] = Counter()
    ours = Editor(Client([MLIR_LENS]))
    for file in sorted(folder.rglob("*.mlir")):
        stock = Client([MLIR_LSP_SERVER])
        if theirs := open_if_clean(stock, file):
            counts["clean"] += 1
            buffer = ours.open(theirs.text, theirs.uri)
            faults = compare(buffer, theirs, counts)
            buffer.close()
            counts["failed"] += bool(faults)
            for fault in faults[:SHOWN_DISAGREEMENTS]:
                print(f"{file}:{fault}", flush=True)
        stock.kill()
    ours.client.kill()
    print(f"{counts['clean']} clean files, {counts['uses']:,} uses, {counts['failed']} failed")
    return 0 if counts["uses"] and not counts["failed"] else 1


def open_if_clean(server: Client, file: Path) -> Buffer | None:
    # mlir-lsp-server dies on some files.
    with suppress(ProtocolViolation):
        buffer = Editor(server).open(file.read_text(encoding="utf-8"), file.resolve().as_uri())
        if all(found["severity"] != ERROR for found in buffer.diagnostics()):
            return buffer
    return None


def compare(ours: Buffer, theirs: Buffer, counts: Counter[str]) -> list[str]:
    faults = [
        f"{found['range']['start']['line'] + 1}: {found['message']}"
        for found in ours.diagnostics()
        if found["severity"] == ERROR
    ]
    positions = value_positions(ours.text)
    expected, actual = definitions(theirs, positions), definitions(ours, positions)
    for position, wanted, given in zip(positions, expected, actual):
        # It has no answer for some values, such as those of a body that a parser has copied.
        if wanted and wanted[0] != position:
            counts["uses"] += 1
            if given[:1] != wanted[:1]:
                faults.append(f"{position['line'] + 1}: {position} is from {wanted}, not {given}")
    return faults


def value_positions(text: str) -> list[Json]:
    """Columns in bytes and in UTF-16 agree only as long as a line is ASCII."""
    return [
        {"line": number, "character": match.start()}
        for number, line in enumerate(text.split("\n"))
        for match in VALUE.finditer(line)
        if match[1] and line[: match.start()].isascii()
    ]


def definitions(buffer: Buffer, positions: list[Json]) -> list[list[Json]]:
    starts = []
    for position in positions:
        params = {"textDocument": {"uri": buffer.uri}, "position": position}
        locations = buffer.client.request("textDocument/definition", params)
        starts.append([location["range"]["start"] for location in locations])
    return starts


if __name__ == "__main__":
    sys.exit(main())
