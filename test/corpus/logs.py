"""Checks that the dump logs of each pipeline of a corpus give the steps of a live trace, and tells
how often the link that is inferred for an op is the one that the live trace saw."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.pipelines import TABLE_NAME, TEST_PASS, Lowering, corpus_folder, read_lowerings
from support.programs import MLIR_OPT, ROOT

LOG_CHECK = str(ROOT / "build/test/lens-log-check")
AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
VARIANTS = {
    "after": [AFTER],
    "after, with locations": [AFTER, "--mlir-print-debuginfo"],
    "before": [BEFORE],
    "before and after": [BEFORE, AFTER],
    "module scope": [AFTER, "--mlir-print-ir-module-scope", "--mlir-disable-threading"],
    "tree": [AFTER, "--mlir-print-ir-tree-dir={log}"],
}
# mlir-opt takes minutes to dump a larger one.
LARGE_BYTES = 100_000
# The share of histories that must be exact without locations.
FINAL_OPS_RIGHT = 0.9
KINDS = ["kept ops", "new ops", "final ops"]

Verdicts = dict[str, dict[str, int | str]]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.logs", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    parser.add_argument("--all", action="store_true", help="take the large files too")
    arguments = parser.parse_args()
    folder = arguments.folder

    lowerings = [
        row
        for row in read_lowerings(folder)
        if TEST_PASS not in row.pipeline and (arguments.all or not is_large(row))
    ]
    totals: dict[str, Counter[str]] = {variant: Counter() for variant in VARIANTS}
    faults = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for lowering, verdicts in zip(lowerings, pool.map(judge, lowerings)):
            for variant, verdict in verdicts.items():
                if "fault" in verdict:
                    faults += 1
                    print(f"{lowering.file} ({variant}): {verdict['fault']}", flush=True)
                else:
                    totals[variant].update({"logs": 1, **{k: int(v) for k, v in verdict.items()}})
    for variant, total in totals.items():
        shares = (
            f"{total[kind + ' right'] / total[kind]:.1%} of {total[kind]:,} {kind}"
            for kind in KINDS
            if total[kind]
        )
        print(f"{variant}: {total['logs']} logs, {total['steps']} steps; {', '.join(shares)}")
    faults += totals["after"]["final ops right"] < FINAL_OPS_RIGHT * totals["after"]["final ops"]
    return 0 if totals["after"]["steps"] and not faults else 1


def is_large(lowering: Lowering) -> bool:
    return lowering.file.stat().st_size > LARGE_BYTES


def judge(lowering: Lowering) -> Verdicts:
    variants = list(VARIANTS)[: 2 if is_large(lowering) else None]
    with tempfile.TemporaryDirectory() as scratch:
        logs = [write_log(lowering, Path(scratch, variant), variant) for variant in variants]
        command = [LOG_CHECK, str(lowering.file), lowering.pipeline, *logs]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        return {"all": {"fault": f"status {run.returncode}. {run.stderr[:200]}"}}
    return dict(zip(variants, map(json.loads, run.stdout.splitlines())))


def write_log(lowering: Lowering, log: Path, variant: str) -> str:
    flags = [flag.format(log=log) for flag in VARIANTS[variant]]
    command = [MLIR_OPT, str(lowering.file), f"--pass-pipeline={lowering.pipeline}", *flags]
    with open(os.devnull if variant == "tree" else log, "wb") as errors:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=errors, check=True)
    return str(log)


if __name__ == "__main__":
    sys.exit(main())
