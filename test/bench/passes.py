"""Our passes beside those of upstream that they replace."""

import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.measure import median_of, peak_bytes_of
from support.kernels import kernels
from support.programs import MLIR_LENS_OPT, MLIR_OPT

_MATRIX = "memref<?x?xf32, strided<[?, ?], offset: ?>>"
_TILE = "memref<4x4xf32, strided<[?, ?], offset: ?>>"


@dataclass(frozen=True)
class PassCost:
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Contest:
    input: str
    generate: Callable[[int], str]
    size: int
    ours: str
    theirs: str


def contests(kernel_count: int) -> list[Contest]:
    warp = "lens-warp-distribute"
    their_warp = (
        "func.func(test-vector-warp-distribute"
        "{hoist-uniform distribute-transfer-write propagate-distribution})"
    )
    return [
        *(
            Contest(name, generate, size, ours, theirs)
            for name, generate, size in [
                (f"{kernel_count:,} kernels", kernels, kernel_count),
                ("One function", one_function, 20 * kernel_count),
            ]
            for ours, theirs in [
                ("lens-fold-memref-aliases", "fold-memref-alias-ops"),
                ("lens-flatten-memref", "flatten-memref"),
            ]
        ),
        Contest("A warp op of 200 ops", warp_regions(1), 200, warp, their_warp),
        Contest("100 warp ops of 20 ops", lambda n: warp_regions(n)(20), 100, warp, their_warp),
        *(
            Contest(name, generate, size, "lens-gpu-to-spirv", "convert-gpu-to-spirv")
            for name, generate, size in [
                ("300 GPU kernels", lambda n: gpu_kernels(n, buffers=1), 300),
                ("300 workgroup buffers", lambda n: gpu_kernels(1, buffers=n), 300),
            ]
        ),
    ]


def gpu_kernels(count: int, buffers: int) -> str:
    """One gpu.module. Each kernel copies a byte to each of its buffers, and a float in place."""
    body = "".join(
        f"%t{n} = gpu.thread_id x\n"
        f"%w{n} = memref.alloc() : memref<8x8xi8, 3>\n"
        f"%b{n} = memref.load %bytes[%t{n}] : memref<64xi8>\n"
        f"memref.store %b{n}, %w{n}[%t{n}, %t{n}] : memref<8x8xi8, 3>\n"
        f"%f{n} = memref.load %floats[%t{n}, %t{n}] : memref<8x8xf32>\n"
        f"memref.store %f{n}, %floats[%t{n}, %t{n}] : memref<8x8xf32>\n"
        for n in range(buffers)
    )
    functions = "".join(
        f"gpu.func @k{n}(%bytes: memref<64xi8>, %floats: memref<8x8xf32>) kernel attributes {{"
        "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {\n"
        f"{body}gpu.return\n}}\n"
        for n in range(count)
    )
    return (
        "module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<"
        "#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {\n"
        f"gpu.module @m {{\n{functions}}}\n}}\n"
    )


def warp_regions(count: int) -> Callable[[int], str]:
    """Warp ops in a row. Each reads many vectors, and only then combines them and writes one."""
    vector = "vector<64xf32>"
    types = f"{{in_bounds = [true]}} : memref<?xf32>, {vector}"

    def region(ops: int) -> str:
        reads = ops // 4
        lines = [f"%at{n} = arith.constant {64 * n} : index" for n in range(reads)]
        lines += [f"%x{n} = vector.transfer_read %m[%at{n}], %pad {types}" for n in range(reads)]
        lines += [f"%y{n} = math.exp %x{n} : {vector}" for n in range(reads)]
        lines += [f"%sum0 = arith.negf %y0 : {vector}"]
        lines += [f"%sum{n} = arith.addf %sum{n - 1}, %y{n} : {vector}" for n in range(1, reads)]
        lines += [f"vector.transfer_write %sum{reads - 1}, %m[%at0] : {vector}, memref<?xf32>"]
        return "gpu.warp_execute_on_lane_0(%lane)[32] {\n" + "\n".join(lines) + "\n}\n"

    header = (
        "func.func @f(%m: memref<?xf32>, %pad: f32) attributes {gpu.kernel} {\n"
        "%lane = gpu.lane_id\n"
    )
    return lambda ops: header + region(ops) * count + "return\n}\n"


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


def measure_pass(pipeline: str, file: Path, runs: int) -> PassCost:
    """The time is the pass's own. The memory is that of the whole process."""
    # Only mlir-opt has upstream's test passes.
    program = MLIR_OPT if "test-" in pipeline else MLIR_LENS_OPT
    command = [program, str(file), f"--pass-pipeline=builtin.module({pipeline})", "-o", os.devnull]
    command += ["--mlir-timing", "--mlir-disable-threading", "--verify-each=false"]

    def run() -> float:
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        [seconds] = re.findall(r"  Parser\n +([\d.]+) ", report)
        return float(seconds)

    return PassCost(median_of(run, runs), peak_bytes_of(command))
