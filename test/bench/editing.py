"""Opening a file and working in it, for any MLIR language server."""

import re
import time
from contextlib import closing
from dataclasses import dataclass

from bench.measure import median_of
from support.editor import ERROR
from support.lsp_client import Client, Json, encode
from support.positions import position_at
from support.processes import tree_memory_bytes, wait_until_idle

URI = "file:///unsaved/benchmark.mlir"
INCREMENTAL_SYNC = 2
KEYSTROKE_PAIRS = 10
BURST_KEYSTROKES = 10
IDLE_REQUESTS = 15


@dataclass(frozen=True)
class EditingFigures:
    seconds_by_work: dict[str, float]
    idle_bytes: int


def measure_editing(server: str, text: str, runs: int) -> EditingFigures:
    def time_opening() -> float:
        with closing(Typist(server, text)) as typist:
            return typist.open()

    seconds = {"Open": median_of(time_opening, runs)}
    with closing(Typist(server, text)) as typist:
        typist.open()
        seconds["Keystroke"] = median_of(typist.break_and_mend, KEYSTROKE_PAIRS) / 2
        seconds["Completion"] = median_of(lambda: typist.ask("completion"), runs)
        seconds["Ten keystrokes, then hover"] = median_of(
            lambda: typist.type_and_ask(BURST_KEYSTROKES, "hover"), runs
        )
        seconds["Keystroke, then definition"] = median_of(
            lambda: typist.type_and_ask(1, "definition"), runs
        )
        idle_bytes = typist.idle_bytes()
        seconds["Hover when idle"] = median_of(lambda: typist.ask("hover"), IDLE_REQUESTS)
    return EditingFigures(seconds, idle_bytes)


def memory_over_edits(server: str, text: str, counts: list[int]) -> list[int]:
    """The idle memory after each of the rising `counts` of edits."""
    with closing(Typist(server, text)) as typist:
        typist.open()
        figures = []
        for count in counts:
            while typist.edits < count:
                typist.break_and_mend()
                typist.ask("hover")
            figures.append(typist.idle_bytes())
        return figures


class Typist:
    """Each action checks its answer, and returns the seconds from sending it until then."""

    def __init__(self, server: str, text: str) -> None:
        self._text = text
        self.edits = 0
        self._offset = _operand_to_edit(text)
        self._cursor = position_at(text, self._offset)
        # What stands between the cursor and the operand's name.
        self._prefix = "%"
        self._client = Client([server])
        sync = self._client.initialize({})["capabilities"]["textDocumentSync"]
        self._is_incremental = sync["change"] == INCREMENTAL_SYNC

    def open(self) -> float:
        document = {"uri": URI, "languageId": "mlir", "version": self.edits, "text": self._text}
        message = encode({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        return self._time_diagnostics(message, is_broken=False)

    def break_and_mend(self) -> float:
        """Makes an operand undefined, then restores its name."""
        return sum(self._time_diagnostics(self._edit(broken), broken) for broken in (True, False))

    def ask(self, feature: str) -> float:
        return self.type_and_ask(0, feature)

    def type_and_ask(self, keystrokes: int, feature: str) -> float:
        """The request is about the operand, and waits for no diagnostics."""
        messages = b"".join(self._edit(is_broken=False) for _ in range(keystrokes))
        params = {"textDocument": {"uri": URI}, "position": self._after_prefix()}
        start = time.perf_counter()
        self._client.write(messages)
        answer = self._client.request(f"textDocument/{feature}", params)
        seconds = time.perf_counter() - start
        if not answer or "Defined on line" in str(answer) or "'items': []" in str(answer):
            raise RuntimeError(f"a poor answer to {feature}: {answer}")
        if keystrokes:
            self._diagnostics()
        return seconds

    def idle_bytes(self) -> int:
        wait_until_idle(self._client.process.pid)
        return tree_memory_bytes(self._client.process.pid)

    def close(self) -> None:
        self._client.kill()

    def _after_prefix(self) -> Json:
        return {**self._cursor, "character": self._cursor["character"] + len(self._prefix)}

    def _edit(self, is_broken: bool) -> bytes:
        self.edits += 1
        # The blanks spell the edit's number, so no server can answer from a text that it has seen.
        blanks = f"{self.edits:b}".replace("0", " ").replace("1", "\t")
        prefix = blanks + ("%_" if is_broken else "%")
        change: Json
        if self._is_incremental:
            change = {"range": {"start": self._cursor, "end": self._after_prefix()}, "text": prefix}
        else:
            change = {"text": self._text[: self._offset] + prefix + self._text[self._offset + 1 :]}
        self._prefix = prefix
        params = {"textDocument": {"uri": URI, "version": self.edits}, "contentChanges": [change]}
        return encode({"method": "textDocument/didChange", "params": params})

    def _diagnostics(self) -> Json:
        method = "textDocument/publishDiagnostics"
        published = self._client.take(method, lambda sent: bool(sent["version"] == self.edits))
        self._client.received[method].clear()
        return published["diagnostics"]

    def _time_diagnostics(self, message: bytes, is_broken: bool) -> float:
        start = time.perf_counter()
        self._client.write(message)
        diagnostics = self._diagnostics()
        seconds = time.perf_counter() - start

        errors = [found for found in diagnostics if found["severity"] == ERROR]
        lines = {error["range"]["start"]["line"] for error in errors}
        if lines != ({self._cursor["line"]} if is_broken else set()):
            raise RuntimeError(f"wrong errors for version {self.edits}: {errors}")
        return seconds


def _operand_to_edit(text: str) -> int:
    """The offset of the `%` of an op's first operand, three quarters into the text."""
    match = re.compile(r"= \w+\.\w+ %").search(text, len(text) * 3 // 4)
    if not match:
        raise ValueError("the last quarter of the input has no operand to edit")
    return match.end() - 1
