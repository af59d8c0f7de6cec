"""A whole pipeline, in mlir-lens and in mlir-opt."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, peak_bytes_of, seconds_of
from support.pipelines import Lowering
from support.programs import MLIR_LENS, MLIR_OPT


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class TracingFigures:
    trace: Cost
    plain_opt: Cost
    dumping_opt: Cost


def measure_tracing(lowering: Lowering, runs: int) -> TracingFigures:
    trace = [MLIR_LENS, "trace", str(lowering.file), "-p", lowering.pipeline, "--json"]
    opt = [MLIR_OPT, str(lowering.file), f"--pass-pipeline={lowering.pipeline}"]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours.mlir"), Path(scratch, "theirs.mlir")
        figures = TracingFigures(
            trace=_cost([*trace, "-o", str(ours)], runs),
            plain_opt=_cost([*opt, "-o", str(theirs)], runs),
            dumping_opt=_cost([*opt, "--mlir-print-ir-after-all", "-o", str(theirs)], runs),
        )
        if ours.read_bytes().rstrip() != theirs.read_bytes().rstrip():
            raise RuntimeError(f"mlir-lens and mlir-opt lower {lowering.file} differently")
    return figures


def _cost(command: list[str], runs: int) -> Cost:
    # The run for memory comes first, and so warms the file cache for the timed ones.
    peak_bytes = peak_bytes_of(command)
    return Cost(median_of(lambda: seconds_of(command), runs), peak_bytes)
