"""Opening a file and typing in it, for any MLIR language server."""

import re
import time
from contextlib import closing
from dataclasses import dataclass

from bench.measure import PeakMemory, median_of
from support.editor import ERROR
from support.lsp_client import Client, Json, encode
from support.positions import position_at

URI = "file:///unsaved/benchmark.mlir"
INCREMENTAL_SYNC = 2
KEYSTROKE_PAIRS = 10
# Lets work that a server does in the background show in its memory.
SETTLING_SECONDS = 3


@dataclass(frozen=True)
class EditingFigures:
    open_seconds: float
    keystroke_seconds: float
    peak_bytes: int


def measure_editing(server: str, text: str, runs: int) -> EditingFigures:
    def time_opening() -> float:
        with closing(Typist(server, text)) as typist:
            return typist.open()

    open_seconds = median_of(time_opening, runs)

    with closing(Typist(server, text)) as typist:
        typist.open()
        pair_seconds = median_of(typist.break_and_mend, KEYSTROKE_PAIRS)

    with closing(Typist(server, text)) as typist, PeakMemory(typist.server_pid) as peak:
        typist.open()
        for _ in range(KEYSTROKE_PAIRS):
            typist.break_and_mend()
        time.sleep(SETTLING_SECONDS)

    return EditingFigures(open_seconds, pair_seconds / 2, peak.bytes)


class Typist:
    """Each action returns the seconds from sending it to its diagnostics, and checks them."""

    def __init__(self, server: str, text: str) -> None:
        self._text = text
        self._version = 1
        self._offset = _operand_to_edit(text)
        self._cursor = position_at(text, self._offset)
        # What stands between the cursor and the operand's name.
        self._prefix = "%"
        self._client = Client([server])
        sync = self._client.initialize({})["capabilities"]["textDocumentSync"]
        self._is_incremental = sync["change"] == INCREMENTAL_SYNC
        self.server_pid = self._client.process.pid

    def open(self) -> float:
        document = {"uri": URI, "languageId": "mlir", "version": self._version, "text": self._text}
        return self._time("textDocument/didOpen", {"textDocument": document}, is_broken=False)

    def break_and_mend(self) -> float:
        """Makes an operand undefined, then restores its name."""
        return self._type(is_broken=True) + self._type(is_broken=False)

    def close(self) -> None:
        self._client.kill()

    def _type(self, is_broken: bool) -> float:
        # Each edit adds a space, so that no server can answer from a text that it has seen.
        prefix = " " * self._version + ("%_" if is_broken else "%")
        change: Json
        if self._is_incremental:
            end = {**self._cursor, "character": self._cursor["character"] + len(self._prefix)}
            change = {"range": {"start": self._cursor, "end": end}, "text": prefix}
        else:
            change = {"text": self._text[: self._offset] + prefix + self._text[self._offset + 1 :]}
        self._prefix = prefix
        self._version += 1
        document = {"uri": URI, "version": self._version}
        params = {"textDocument": document, "contentChanges": [change]}
        return self._time("textDocument/didChange", params, is_broken)

    def _time(self, method: str, params: Json, is_broken: bool) -> float:
        message = encode({"method": method, "params": params})
        start = time.perf_counter()
        self._client.write(message)
        diagnostics = self._client.take(
            "textDocument/publishDiagnostics",
            lambda published: bool(published.get("version") == self._version),
        )["diagnostics"]
        seconds = time.perf_counter() - start

        errors = [found for found in diagnostics if found["severity"] == ERROR]
        lines = {error["range"]["start"]["line"] for error in errors}
        if lines != ({self._cursor["line"]} if is_broken else set()):
            raise RuntimeError(f"wrong errors for version {self._version}: {errors}")
        return seconds


def _operand_to_edit(text: str) -> int:
    """The offset of the `%` of an op's first operand, three quarters into the text."""
    match = re.compile(r"= \w+\.\w+ %").search(text, len(text) * 3 // 4)
    if not match:
        raise ValueError("the last quarter of the input has no operand to edit")
    return match.end() - 1
