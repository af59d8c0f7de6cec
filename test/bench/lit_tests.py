"""From an edit in a lit test to its verdict, beside running its RUN line again."""

import shlex
import time
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, seconds_of
from support.editor import Editor
from support.kernels import kernel
from support.lsp_client import Client
from support.processes import wait_until_idle
from support.programs import FILE_CHECK, MLIR_LENS, MLIR_OPT

CHUNKS = 100
EDITS = 20
FLAGS = "--split-input-file --canonicalize --cse"
CHECKS = """\
// CHECK-LABEL: func @{name}(
// CHECK:         scf.for %[[I:.*]] =
// CHECK:           memref.subview %{{{{.*}}}}[%[[I]]
// CHECK:           memref.load
// CHECK:           memref.store
// CHECK:         return
"""


@dataclass(frozen=True)
class VerdictFigures:
    seconds: float
    tool_seconds: float
    real_seconds: float


def measure_verdicts(folder: Path, runs: int) -> VerdictFigures:
    names = [f"kernel{index}" for index in range(CHUNKS)]
    text = f"// RUN: mlir-opt %s {FLAGS} | FileCheck %s\n"
    text += "// -----\n".join(CHECKS.format(name=name) + kernel(name) for name in names)
    file = folder / "test.mlir"
    file.write_text(text, encoding="utf-8")
    opt, check, path = map(shlex.quote, [MLIR_OPT, FILE_CHECK, str(file)])
    real = ["sh", "-c", f"{opt} {path} {FLAGS} | {check} {path}"]
    return VerdictFigures(
        _verdict_seconds(text),
        _verdict_seconds(text, f"--opt={MLIR_OPT}"),
        median_of(lambda: seconds_of(real), runs),
    )


def _verdict_seconds(text: str, *flags: str) -> float:
    client = Client([MLIR_LENS, *flags])
    buffer = Editor(client).open(text)

    def await_verdict() -> None:
        while (title := buffer.ask("codeLens")[-1]["command"]["title"]) != "Test passes":
            if "running" not in title:
                raise ValueError(title)

    def edit() -> float:
        wait_until_idle(client.process.pid)
        place = buffer.text.index("  return", buffer.text.index(f"func.func @kernel{CHUNKS // 2}("))
        start = time.perf_counter()
        buffer.splice(place, place, f"  %unused{buffer.version} = arith.constant 0 : i32\n")
        await_verdict()
        return time.perf_counter() - start

    try:
        await_verdict()
        return median_of(edit, EDITS)
    finally:
        client.kill()
