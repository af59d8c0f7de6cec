"""The viewer's costs once it has a trace: a step's diff, and a new trace after an edit."""

import os
import statistics
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of
from support.editor import Editor
from support.kernels import FUNCTION_PASSES
from support.lsp_client import Client, Json, encode
from support.pipelines import Lowering
from support.positions import range_between
from support.processes import wait_until_idle
from support.programs import MLIR_LENS, MLIR_OPT, mlir_opt
from support.viewer import PanelPage

PIPELINE = f"builtin.module({FUNCTION_PASSES})"
SCREEN_ROWS = 100


@dataclass(frozen=True)
class RetracingFigures:
    retrace_seconds: float
    with_diff_seconds: float
    opt_seconds: float


class ViewedFile:
    """A file in an editor, with the viewer's panel beside it."""

    def __init__(self, file: Path, pipeline: str) -> None:
        self.client = Client([MLIR_LENS])
        self.buffer = Editor(self.client).open(file.read_text(encoding="utf-8"))
        self.page = PanelPage(self.client, self.buffer.uri)
        self.trace = self.page.trace_pipeline(pipeline)

    def show_diff(self, step: int) -> None:
        place = {"trace": self.trace["id"], "step": step}
        diff = self.page.request("diff", **place)
        begin = diff["hunks"][0][0] if diff["hunks"] else 0
        self.page.request("rows", **place, rows=list(range(begin, diff["rows"])[:SCREEN_ROWS]))

    def close(self) -> None:
        self.client.kill()


def slowest_diff_seconds(lowering: Lowering) -> float:
    with closing(ViewedFile(lowering.file, lowering.pipeline)) as viewed:

        def seconds(step: int) -> float:
            start = time.perf_counter()
            viewed.show_diff(step)
            return time.perf_counter() - start

        return max(seconds(step) for step in range(1, len(viewed.trace["steps"])))


def measure_retracing(kernels: Path, runs: int) -> RetracingFigures:
    def opt_seconds() -> float:
        start = time.perf_counter()
        command = [MLIR_OPT, str(kernels), f"--pass-pipeline={PIPELINE}", "-o", os.devnull]
        subprocess.run(command, check=True)
        return time.perf_counter() - start

    with closing(ViewedFile(kernels, PIPELINE)) as viewed:
        timings = [_edit_a_kernel(viewed, number, runs) for number in range(runs)]
        expected = mlir_opt(viewed.buffer.text, f"--pass-pipeline={PIPELINE}")
        actual = viewed.page.text_after(viewed.trace, len(viewed.trace["steps"]) - 1)
        if actual.rstrip() != expected.rstrip():
            raise RuntimeError("the trace does not end in mlir-opt's text")
    retraced, shown = (float(statistics.median(column)) for column in zip(*timings))
    return RetracingFigures(retraced, shown, median_of(opt_seconds, runs))


def _edit_a_kernel(viewed: ViewedFile, number: int, runs: int) -> tuple[float, float]:
    """Each run gives another kernel a new affine map, and moves all that follows it a line down."""
    buffer = viewed.buffer
    old, new = "(8, 64 - d0)", f"(8,\n{63 - number} - d0)"
    begin = buffer.text.index(old, len(buffer.text) * number // runs)
    change: Json = {"range": range_between(buffer.text, begin, begin + len(old)), "text": new}
    buffer.text = buffer.text[:begin] + new + buffer.text[begin + len(old) :]
    buffer.version += 1
    document = {"uri": buffer.uri, "version": buffer.version}
    params = {"textDocument": document, "contentChanges": [change]}
    message = encode({"method": "textDocument/didChange", "params": params})
    wait_until_idle(viewed.client.process.pid)

    start = time.perf_counter()
    viewed.client.write(message)
    viewed.trace = viewed.page.finished_trace(newer_than=viewed.trace)
    retraced = time.perf_counter() - start
    viewed.show_diff(len(viewed.trace["steps"]) - 1)
    return retraced, time.perf_counter() - start
