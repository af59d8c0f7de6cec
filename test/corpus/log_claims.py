"""Makes dump logs of a corpus's pipelines in many ways, and checks that nothing which their traces
state is false of the live trace. Tells how much they leave unknown."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support.pipelines import TABLE_NAME, TEST_PASS, Lowering, corpus_folder, read_lowerings
from support.programs import MLIR_OPT, ROOT, mlir_opt

LOG_CLAIMS = str(ROOT / "build/test/lens-log-claims")
AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
DUMPS = {
    "after": [AFTER],
    "before": [BEFORE],
    "both": [BEFORE, AFTER],
    "after change": [AFTER, "--mlir-print-ir-after-change"],
}
MAX_BYTES = 20_000
# The share of ops whose maker, as inferred from a log, must be the live trace's.
MAKERS_RIGHT = 0.995

CALLS = """
func.func private @square_(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.muli %x, %one : i32
  %z = arith.muli %y, %x : i32
  return %z : i32
}
func.func @caller_(%x: i32) -> i32 {
  %a = call @square_(%x) : (i32) -> i32
  %b = arith.addi %a, %x : i32
  %c = arith.addi %a, %x : i32
  %d = arith.subi %b, %c : i32
  return %d : i32
}
"""
LAUNCH = """
func.func @launcher_(%m: memref<4xf32>, %v: f32) {
  %n = arith.constant 1 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
      threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    memref.store %v, %m[%g] : memref<4xf32>
    gpu.terminator
  }
  return
}
"""
MODULES = "".join(
    f"module {{ func.func @inner{index}_(%x: i32) -> i32 {{\n"
    f"  %a = arith.{op} %x, %x : i32\n  %b = arith.{op} %x, %x : i32\n"
    "  %c = arith.ori %a, %b : i32\n  return %c : i32\n} }\n"
    for index, op in enumerate(["addi", "muli", "addi"])
)
COMPOSITE = "composite-fixed-point-pass{name=fixed pipeline=canonicalize,cse}"
# Ops to add to the file, and passes to put before its pipeline.
ADDITIONS = [
    ("", "symbol-dce"),
    (CALLS, "inline"),
    (CALLS, "cse,func.func(canonicalize),inline"),
    (CALLS, "func.func(cse,canonicalize),inline,func.func(cse)"),
    (CALLS, f"symbol-dce,{COMPOSITE}"),
    (CALLS, f"symbol-dce,func.func({COMPOSITE})"),
    (LAUNCH, "func.func(cse),gpu-kernel-outlining,gpu.module(canonicalize)"),
    (MODULES, "symbol-dce,builtin.module(cse,func.func(canonicalize))"),
    (MODULES, "builtin.module(cse,canonicalize)"),
]


@dataclass(frozen=True)
class Case:
    seed: int
    lowering: Lowering
    other: Lowering


Result = dict[str, int | str]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.log_claims", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    parser.add_argument("--seeds", type=int, default=len(ADDITIONS))
    parser.add_argument("--keep", type=Path, help="a folder to leave the logs in")
    arguments = parser.parse_args()
    rows = [
        row
        for row in read_lowerings(arguments.folder)
        if TEST_PASS not in row.pipeline and row.file.stat().st_size < MAX_BYTES
    ]
    cases = [Case(seed, *random.Random(seed).choices(rows, k=2)) for seed in range(arguments.seeds)]

    totals: dict[str, Counter[str]] = defaultdict(Counter)
    faults = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = arguments.keep or Path(scratch)
        for case, results in zip(cases, pool.map(lambda case: judge(case, folder), cases)):
            for name, result in results.items():
                if "fault" in result:
                    faults += 1
                    print(f"seed {case.seed}, {name}: {result['fault']}", flush=True)
                else:
                    counts = {key: int(value) for key, value in result.items()}
                    totals[name.split(",")[0]].update({"logs": 1, **counts})
    for dumps, total in totals.items():
        print(
            f"{dumps}: {total['logs']} logs, {total['steps']} steps. "
            f"Unknown: the status of {total['unknown status'] / total['steps']:.1%}, "
            f"the counts of {total['unknown counts'] / total['steps']:.1%}. Inferred alike: "
            f"{total['diffs right']} of {total['diffs']} diffs' counts, "
            f"{total['makers right']} of {total['makers']} makers"
        )
        faults += total["makers right"] < MAKERS_RIGHT * total["makers"]
    return 0 if len(totals) == len(DUMPS) and not faults else 1


def judge(case: Case, folder: Path) -> dict[str, Result]:
    chance = random.Random(case.seed)
    ops, passes = ADDITIONS[case.seed % len(ADDITIONS)]
    printed = mlir_opt(case.lowering.file.read_text(encoding="utf-8"))
    head, _, tail = printed.partition("\n}\n")
    file = folder / f"{case.seed}.mlir"
    file.write_text(f"{head}\n{ops}}}\n{tail}", encoding="utf-8")
    pipeline = case.lowering.pipeline.replace("(", f"({passes},", 1)

    names, logs = [], []
    for dumps, flags in DUMPS.items():
        plain = dump(file, pipeline, flags)
        # The same compiler runs on another file, or on the same again.
        earlier = case.other.file if case.other.pipeline == case.lowering.pipeline else file
        variants = {
            "one thread": plain,
            "threads": interleave(plain, chance),
            "module scope": dump(file, pipeline, [*flags, "--mlir-print-ir-module-scope"]),
            "in a row": dump(earlier, pipeline, flags) + plain + plain,
        }
        if ops == MODULES:
            # Those dumps read like the top module's, so each run is a step of its own.
            del variants["module scope"]
        if ops == MODULES and dumps == "after change":
            # No dump shows the pass on the whole module that keeps the threads apart there.
            del variants["threads"]
        for variant, text in variants.items():
            names.append(f"{dumps}, {variant}")
            log = folder / f"{case.seed} {names[-1]}.log"
            log.write_text(text, encoding="utf-8")
            logs += [str(log), "3" if variant == "in a row" else "1"]
    run = subprocess.run([LOG_CLAIMS, file, pipeline, *logs], capture_output=True, encoding="utf-8")
    if run.returncode != 0:
        return {"all": {"fault": f"status {run.returncode}. {run.stderr[:200]}"}}
    return dict(zip(names, map(json.loads, run.stdout.splitlines()), strict=True))


def dump(file: Path, pipeline: str, flags: list[str]) -> str:
    command = [MLIR_OPT, str(file), f"--pass-pipeline={pipeline}", "--mlir-disable-threading"]
    return subprocess.run(
        [*command, *flags], capture_output=True, encoding="utf-8", check=True
    ).stderr


def interleave(log: str, chance: random.Random) -> str:
    """Between two dumps of the whole module, shuffles the dumps of different functions."""
    result: list[str] = []
    waiting: list[str] = []
    for text in re.split(r"^(?=// -----// IR Dump)", log, flags=re.M):
        if text and not text.endswith("\n\n\n"):
            waiting.append(text)
            continue
        # The inliner does not start before the passes in front of it have ended.
        if any("(inline)" in near.partition("\n")[0] for near in [text, *result[-1:]]):
            result += waiting
        else:
            result += shuffle_by_function(waiting, chance)
        result.append(text)
        waiting = []
    return "".join(result + shuffle_by_function(waiting, chance))


def shuffle_by_function(dumps: list[str], chance: random.Random) -> list[str]:
    symbols = [text.split("@")[1].split("(")[0].split()[0] for text in dumps]
    queues: dict[str, list[str]] = defaultdict(list)
    for symbol, text in zip(symbols, dumps):
        queues[symbol].append(text)
    chance.shuffle(symbols)
    return [queues[symbol].pop(0) for symbol in symbols]


if __name__ == "__main__":
    sys.exit(main())
