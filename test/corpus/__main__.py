"""Checks that tracing each pipeline of a corpus ends in the very text that mlir-opt prints, and
that a pipeline to LLVM still gets there with each of our memref passes after its `cse`.
A pipeline to SPIR-V must give valid modules with our conversion.
Tells how many of the final ops trace back to the input."""

import argparse
import difflib
import json
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from support.pipelines import TABLE_NAME, TEST_PASS, Lowering, corpus_folder, read_lowerings
from support.programs import MLIR_LENS, MLIR_LENS_OPT, MLIR_OPT, MLIR_TRANSLATE

# mlir-opt is not always the same from run to run: bufferization numbers its globals in an order
# that follows addresses. Ours must be one of the texts that it gives.
MLIR_OPT_RUNS = 40
SHOWN_LINES = 12
LINKS = ["exact", "inferred", "lost"]
MEMREF_PASSES = ["lens-fold-memref-aliases", "lens-flatten-memref"]


class Failure(Exception):
    pass


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    parser.add_argument("--opt", action="store_true", help="trace through mlir-opt")
    arguments = parser.parse_args()
    folder = arguments.folder

    counts: Counter[str] = Counter()
    traced_back: Counter[str] = Counter()
    for lowering in read_lowerings(folder):
        verdict, reason = judge(lowering, traced_back, arguments.opt)
        counts[verdict] += 1
        print(f"{verdict:8}{lowering.file}", flush=True)
        if reason:
            print(textwrap.indent(reason, " " * 8), flush=True)
    if total := traced_back.total():
        shares = (f"{traced_back[link] / total:.2%} {link}" for link in LINKS)
        print(f"Links from {total:,} final ops back to the input: {', '.join(shares)}")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 0 if counts["passed"] and not counts["failed"] else 1


def judge(lowering: Lowering, traced_back: Counter[str], through_tool: bool) -> tuple[str, str]:
    """Returns a verdict, and any words on it. Adds to `traced_back`."""
    if TEST_PASS in lowering.pipeline and not through_tool:
        return judge_spirv(lowering)
    file = str(lowering.file)
    try:
        trace = [MLIR_LENS, "trace", file, "-p", lowering.pipeline, "--json"]
        actual, report = run_to_file(trace + ([f"--opt={MLIR_OPT}"] if through_tool else []))
        traced_back.update(json.loads(report)["tracedBack"])
        for _ in range(MLIR_OPT_RUNS):
            expected = final_ir([MLIR_OPT, file, f"--pass-pipeline={lowering.pipeline}"])
            if actual == expected:
                break
        else:
            raise Failure(first_difference(expected, actual))
        lowers_to_llvm = (
            ",cse," in lowering.pipeline and "convert-func-to-llvm" in lowering.pipeline
        )
        if lowers_to_llvm and not through_tool:
            for memref_pass in MEMREF_PASSES:
                check_still_lowers(lowering, memref_pass, dialects_in(expected))
    except Failure as failure:
        return "failed", str(failure)
    return "passed", ""


def judge_spirv(lowering: Lowering) -> tuple[str, str]:
    """No trace can run such a row. mlir-opt takes it to where our conversion comes in."""
    before, _, _ = lowering.pipeline.partition(",convert-gpu-to-spirv")
    finish = ["--lens-gpu-to-spirv", "--spirv-lower-abi-attrs", "--spirv-update-vce"]
    with tempfile.TemporaryDirectory() as scratch:
        text, binary = Path(scratch, "step.mlir"), Path(scratch, "module.spv")
        try:
            kernels = final_ir([MLIR_OPT, str(lowering.file), f"--pass-pipeline={before})"])
            text.write_text("\n".join(kernels), encoding="utf-8")
            converted = "\n".join(final_ir([MLIR_LENS_OPT, str(text), *finish]))
            modules = re.findall(r"^  spirv.module .*?^  }", converted, re.S | re.M)
            if not modules or len(modules) != converted.count(" gpu.module "):
                raise Failure("not every gpu.module has its spirv.module")
            for module in modules:
                text.write_text(module, encoding="utf-8")
                serialize = [MLIR_TRANSLATE, "--no-implicit-module", "--serialize-spirv"]
                run_checked([*serialize, str(text), "-o", str(binary)])
                run_checked(["spirv-val", "--target-env", "vulkan1.1", str(binary)])
        except Failure as failure:
            return "failed", str(failure)
    return "passed", f"not traced, since only mlir-opt has {TEST_PASS}"


def check_still_lowers(lowering: Lowering, memref_pass: str, dialects: set[str]) -> None:
    pipeline = lowering.pipeline.replace(",cse,", f",cse,{memref_pass},")
    lines = final_ir([MLIR_LENS_OPT, str(lowering.file), f"--pass-pipeline={pipeline}"])
    if left := dialects_in(lines) - dialects:
        raise Failure(f"with {memref_pass}, ops of {', '.join(sorted(left))} are left")


def dialects_in(lines: list[str]) -> set[str]:
    op_start = re.compile(r'\s*(?:%\S+ = )?"?(\w+)\.')
    return {match[1] for line in lines if (match := op_start.match(line))}


def final_ir(command: list[str]) -> list[str]:
    return run_to_file(command)[0]


def run_to_file(command: list[str]) -> tuple[list[str], str]:
    """Returns the lines that the command writes with `-o`, and its standard output."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "final.mlir")
        printed = run_checked([*command, "-o", str(output)])
        return output.read_text(encoding="utf-8").rstrip().splitlines(), printed


def run_checked(command: list[str]) -> str:
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        heading = f"{Path(command[0]).name} ended with status {run.returncode}"
        raise Failure("\n".join([heading, *run.stderr.splitlines()[:SHOWN_LINES]]))
    return run.stdout


def first_difference(expected: list[str], actual: list[str]) -> str:
    """Diffs only a few lines, since a whole model would take difflib minutes."""
    pairs = enumerate(zip(expected, actual))
    first = next((n for n, (a, b) in pairs if a != b), min(len(expected), len(actual)))
    window = slice(first, first + SHOWN_LINES)
    diff = difflib.unified_diff(
        expected[window], actual[window], "mlir-opt", "mlir-lens", lineterm=""
    )
    return "\n".join([f"the IR differs from line {first + 1} on", *(line[:200] for line in diff)])


if __name__ == "__main__":
    sys.exit(main())
