"""A log of 500 MB: listing its steps, and then visiting some."""

import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, peak_bytes_of, seconds_of
from support.kernels import kernels
from support.processes import tree_memory_bytes
from support.programs import MLIR_LENS, mlir_opt
from support.viewer import BrowserPage

BYTES_PER_KERNEL = 100_000
VISITS = 20


@dataclass(frozen=True)
class LogFigures:
    log_bytes: int
    steps: int
    seconds: float
    grep_seconds: float
    peak_bytes: int
    diff_seconds: float
    viewing_bytes: int


def measure_log(kernel_count: int, is_nested: bool, runs: int) -> LogFigures:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "dumps.log")
        with log.open("w", encoding="utf-8") as file:
            file.writelines(_dumps(kernel_count, is_nested))
        trace = [MLIR_LENS, "trace", str(log)]
        grep = ["grep", "-c", "IR Dump", str(log)]
        steps, diff_seconds, viewing_bytes = _visit(log)
        return LogFigures(
            log.stat().st_size,
            steps,
            median_of(lambda: seconds_of(trace), runs),
            median_of(lambda: seconds_of(grep), runs),
            peak_bytes_of(trace),
            diff_seconds,
            viewing_bytes,
        )


def _dumps(kernel_count: int, is_nested: bool) -> Iterator[str]:
    """Each pass changes a constant in every kernel."""
    module = mlir_opt(kernels(kernel_count), "--mlir-print-local-scope").rstrip() + "\n"
    steps = range(BYTES_PER_KERNEL * kernel_count // len(module))

    def dump(step: int, text: str) -> str:
        changed = text.replace("arith.constant 0 ", f"arith.constant {step} ")
        return f"// -----// IR Dump After Pass (pass-{step}) //----- //\n{changed}\n"

    for step in steps[:1] if is_nested else steps:
        yield dump(step, module) + "\n"
    for function in re.findall(r"^  func.*?^  }\n", module, re.S | re.M) if is_nested else []:
        text = re.sub(r"^  ", "", function, flags=re.M)
        yield from (dump(step, text) for step in steps[1:])


def _visit(log: Path) -> tuple[int, float, int]:
    with subprocess.Popen([MLIR_LENS, "view", log, "--no-open"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            page = BrowserPage(server.stdout.readline().decode().strip())
            trace = page.finished_trace()
            steps = len(trace["steps"]) - 1
            seconds = []
            for step in range(2, min(2 + VISITS, steps)):
                start = time.perf_counter()
                if not page.request("diff", trace=trace["id"], base=step - 1, step=step)["hunks"]:
                    raise RuntimeError(f"step {step} of the log shows no change")
                seconds.append(time.perf_counter() - start)
            return steps, statistics.median(seconds), tree_memory_bytes(server.pid)
        finally:
            server.kill()
