"""Our passes beside those of upstream that they replace, in the same program."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, peak_bytes_of
from support.programs import MLIR_LENS_OPT

UPSTREAM_OF = {
    "lens-fold-memref-aliases": "fold-memref-alias-ops",
    "lens-flatten-memref": "flatten-memref",
}
_MATRIX = "memref<?x?xf32, strided<[?, ?], offset: ?>>"
_TILE = "memref<4x4xf32, strided<[?, ?], offset: ?>>"


@dataclass(frozen=True)
class PassCost:
    seconds: float
    peak_bytes: int


def one_function(lines: int) -> str:
    """A single block in which every line is a view, an allocation or an access."""
    body = "".join(
        f"  %tile{n} = memref.subview %m[%i, {n % 7}] [4, 4] [1, 1] : {_MATRIX} to {_TILE}\n"
        f"  %copy{n} = memref.alloca() : memref<4x4xf32>\n"
        f"  %x{n} = memref.load %tile{n}[%i, %j] : {_TILE}\n"
        f"  memref.store %x{n}, %copy{n}[%i, %j] : memref<4x4xf32>\n"
        f"  memref.store %x{n}, %m[%j, %i] : {_MATRIX}\n"
        for n in range(lines // 5)
    )
    return f"func.func @f(%m: {_MATRIX}, %i: index, %j: index) {{\n{body}  return\n}}\n"


def measure_pass(name: str, file: Path, runs: int) -> PassCost:
    """The time is the pass's own. The memory is that of the whole process."""
    command = [MLIR_LENS_OPT, str(file), f"--{name}", "-o", os.devnull]
    command += ["--mlir-timing", "--mlir-disable-threading", "--verify-each=false"]

    def run() -> float:
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        [seconds] = re.findall(r"([\d.]+) \(.*\)  F\w+$", report, re.MULTILINE)
        return float(seconds)

    return PassCost(median_of(run, runs), peak_bytes_of(command))
