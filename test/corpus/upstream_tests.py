"""Checks that on upstream's own test files, our passes leave no more undone than upstream's."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support.programs import MLIR_LENS_OPT, MLIR_OPT


@dataclass(frozen=True)
class Comparison:
    files: str
    ours: str
    theirs: str
    undone: Callable[[str], Counter[str]]
    # The functions in which upstream does more by doing wrong.
    excused: frozenset[str] = frozenset()
    # Upstream takes every function's arguments to be uniform, as only a kernel's are.
    needs_kernels: bool = False


def ops_on_lane_zero(generic: str) -> Counter[str]:
    regions = re.finditer(
        r'^( *)[^\n]*"gpu.warp_execute_on_lane_0".*?\n(.*?)^\1}', generic, re.S | re.M
    )
    names = (name for region in regions for name in re.findall(r'"([\w.]+)"\(', region[2]))
    return Counter(name for name in names if not name.endswith(".yield"))


def memref_ops(generic: str) -> Counter[str]:
    return Counter(re.findall(r'"(memref\.\w+)"\(', generic))


COMPARISONS = [
    Comparison(
        "upstream/Dialect/Vector/*warp-distribute*.mlir",
        "--lens-warp-distribute",
        "--test-vector-warp-distribute=propagate-distribution",
        ops_on_lane_zero,
        # It moves a read past an op with unknown effects, which may write to the buffer.
        frozenset({"warp_propagate_masked_transfer_read"}),
        needs_kernels=True,
    ),
    Comparison(
        "upstream/Conversion/MemRefToSPIRV/*.mlir",
        "--lens-memref-to-spirv",
        "--convert-memref-to-spirv",
        memref_ops,
    ),
]


def transform(program: str, flag: str, text: str) -> str | None:
    command = [program, flag, "--allow-unregistered-dialect", "--mlir-print-op-generic"]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    return done.stdout if done.returncode == 0 else None


def functions_in(generic: str) -> dict[str, str]:
    functions = re.finditer(
        r'^( *)"func.func"[^\n]*sym_name = "(\w+)".*?^\1}', generic, re.S | re.M
    )
    return {function[2]: function[0] for function in functions}


def as_kernels(text: str) -> str:
    generic = transform(MLIR_OPT, "--verify-each", text) or text
    return re.sub(r"^(  }\)) :", r"\1 {gpu.kernel} :", generic, flags=re.M)


def compare(comparison: Comparison, file: Path, tally: Counter[str]) -> None:
    for chunk in file.read_text(encoding="utf-8").split("// -----"):
        theirs = transform(MLIR_OPT, comparison.theirs, chunk)
        our_input = as_kernels(chunk) if comparison.needs_kernels else chunk
        ours = transform(MLIR_LENS_OPT, comparison.ours, our_input)
        our_functions = functions_in(ours or "")
        for name, function in functions_in(theirs or "").items():
            left = comparison.undone(our_functions.get(name, ""))
            their_left = comparison.undone(function)
            if name in our_functions and left.total() <= their_left.total():
                tally["fewer" if left.total() < their_left.total() else "as many"] += 1
            elif name in comparison.excused:
                tally["excused"] += 1
            else:
                tally["more"] += 1
                print(
                    f"{file.name}: @{name}: {dict(left) if ours else 'failed'}, not {dict(their_left)}"
                )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.upstream_tests", description=__doc__)
    parser.add_argument("folder", type=Path, help="a corpus")
    folder = parser.parse_args().folder
    has_failed = False
    for comparison in COMPARISONS:
        tally: Counter[str] = Counter()
        for file in sorted(folder.glob(comparison.files)):
            compare(comparison, file, tally)
        print(f"{comparison.ours}, functions by the ops left beside upstream: {dict(tally)}")
        has_failed |= tally["more"] > 0 or not tally
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
