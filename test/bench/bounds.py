"""The cost of bounds: a first hover, and a whole file."""

import os
import re
import subprocess
import time
from pathlib import Path

from bench.measure import median_of
from support.editor import Editor
from support.lsp_client import Client
from support.programs import MLIR_LENS, MLIR_OPT


def first_hover_seconds(text: str, runs: int) -> float:
    """On the last value of the file, in a new server, as soon as its diagnostics are out."""
    *_, last = re.finditer(r"%\w+ = .*", text)
    before = text[: last.start()]
    position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}

    def run() -> float:
        client = Client([MLIR_LENS])
        buffer = Editor(client).open(text)
        buffer.diagnostics()
        params = {"textDocument": {"uri": buffer.uri}, "position": position}
        start = time.perf_counter()
        hover = client.request("textDocument/hover", params)
        seconds = time.perf_counter() - start
        client.kill()
        if "Defined on line" in hover["contents"]["value"]:
            raise RuntimeError("the hover came without facts")
        return seconds

    return median_of(run, runs)


def whole_file_seconds(file: Path, runs: int) -> tuple[float, float]:
    """For `mlir-lens bounds`, and for mlir-opt to read and print the file."""

    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return (
        median_of(lambda: seconds([MLIR_LENS, "bounds", str(file), "--json"]), runs),
        median_of(lambda: seconds([MLIR_OPT, str(file), "-o", os.devnull]), runs),
    )
