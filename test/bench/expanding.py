"""What it costs to look inside each step of a pipeline, beside the trace of that step alone."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, seconds_of
from support.lsp_client import Json
from support.pipelines import Lowering
from support.programs import MLIR_LENS


@dataclass(frozen=True)
class ExpandingFigures:
    name: str
    inner_steps: int
    trace_seconds: float
    # With the trace, which comes first.
    expand_seconds: float


def measure_expanding(lowering: Lowering, runs: int) -> Iterator[ExpandingFigures]:
    """For each step that has inner steps."""
    with tempfile.TemporaryDirectory() as scratch:
        before = lowering.file
        for step in _steps_of([str(lowering.file), "-p", lowering.pipeline]):
            if step["status"] != "changed":
                continue
            pipeline = step["pass"] + (f"{{{step['options']}}}" if step["options"] else "")
            for anchor in reversed(step["anchor"].split("/") if step["anchor"] else []):
                pipeline = f"{anchor}({pipeline})"
            alone = [str(before), "-p", pipeline]
            before = Path(scratch, f"{step['step']}.mlir")
            [expanded] = _steps_of([*alone, "--expand", "1", "-o", str(before)])
            if not expanded["steps"]:
                continue
            # With --print, a trace does not go on to look for what a lowering has left.
            trace = [MLIR_LENS, "trace", *alone]
            yield ExpandingFigures(
                step["pass"],
                len(expanded["steps"]),
                median_of(lambda: seconds_of([*trace, "--print", "1"]), runs),
                median_of(lambda: seconds_of([*trace, "--expand", "1"]), runs),
            )


def _steps_of(arguments: list[str]) -> list[Json]:
    command = [MLIR_LENS, "trace", *arguments, "--json"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return list(json.loads(printed)["steps"])
