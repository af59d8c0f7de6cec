"""Checks the syntax index against MLIR's parser, on each chunk of a corpus that parses, and on the
IR that each of its pipelines gives halfway, at the end, and in generic form. In the files right
under `foreign`, which MLIR cannot read, each use must have a definition and each function a graph.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from support.pipelines import TABLE_NAME, Lowering, corpus_folder, read_lowerings
from support.programs import MLIR_OPT, ROOT

INDEX_CHECK = str(ROOT / "build/test/lens-index-check")
TOTAL = re.compile(r"total (.+): (\d+) compared, (\d+) wrong")
SHOWN_FAULTS = 10
GENERIC = "--mlir-print-op-generic"


@dataclass
class Outcome:
    compared: Counter[str] = field(default_factory=Counter)
    wrong: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.index", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    folder = parser.parse_args().folder

    foreign = sorted(file for file in folder.glob("foreign/*") if file.is_file())
    jobs = [partial(check_lowering, lowering) for lowering in read_lowerings(folder)]
    jobs += [partial(check, [file]) for file in sorted(folder.rglob("*.mlir"))]
    jobs += [partial(check, [file], "--foreign") for file in foreign]
    total = Outcome()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for future in [pool.submit(job) for job in jobs]:
            outcome = future.result()
            total.compared += outcome.compared
            total.wrong += outcome.wrong
            total.faults += outcome.faults
            for fault in outcome.faults[:SHOWN_FAULTS]:
                print(fault, flush=True)
    for kind, compared in sorted(total.compared.items()):
        wrong = total.wrong[kind]
        print(f"{kind}: {compared:,} compared, {wrong:,} wrong, {1 - wrong / compared:.4%} right")
    return 0 if total.compared["value uses"] and not total.faults else 1


def check(files: list[Path], *flags: str) -> Outcome:
    command = [INDEX_CHECK, *flags, *map(str, files)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    outcome = Outcome()
    for line in run.stdout.splitlines():
        if match := TOTAL.fullmatch(line):
            outcome.compared[match[1]] = int(match[2])
            outcome.wrong[match[1]] = int(match[3])
        else:
            outcome.faults.append(line)
    if run.returncode != 0 and not outcome.faults:
        outcome.faults.append(f"{files[0]}: the check ended with status {run.returncode}")
    return outcome


def check_lowering(lowering: Lowering) -> Outcome:
    first, second = halves_of(lowering.pipeline)
    with tempfile.TemporaryDirectory() as scratch:
        stages = ["input-generic", "middle", "middle-generic", "final"]
        files = [Path(scratch, f"{lowering.file.stem}.{stage}.mlir") for stage in stages]
        input_generic, middle, middle_generic, final = files
        for source, flags, output in [
            (lowering.file, [GENERIC], input_generic),
            (lowering.file, [f"--pass-pipeline={first}"], middle),
            (lowering.file, [GENERIC, f"--pass-pipeline={first}"], middle_generic),
            (middle_generic, [f"--pass-pipeline={second}"], final),
        ]:
            command = [MLIR_OPT, str(source), *flags, "-o", str(output)]
            run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
            if run.returncode != 0:
                return Outcome(faults=[f"{output.name}: mlir-opt failed: {run.stderr[:200]}"])
        outcome = check(files)
    # Some custom forms do not parse again, so the one in the middle may be passed over.
    if outcome.compared["chunks"] < len(files) - 1:
        outcome.faults.append(f"{lowering.file}: not all of its lowered forms were compared")
    return outcome


def halves_of(pipeline: str) -> tuple[str, str]:
    """Splits `anchor(a,b,c,d)` into `anchor(a,b)` and `anchor(c,d)`."""
    depth = 0
    commas = []
    for place, character in enumerate(pipeline):
        depth += (character in "({") - (character in ")}")
        if character == "," and depth == 1:
            commas.append(place)
    anchor = pipeline.partition("(")[0]
    if not commas:
        return f"{anchor}()", pipeline
    cut = commas[len(commas) // 2]
    return f"{pipeline[:cut]})", f"{anchor}({pipeline[cut + 1:]}"


if __name__ == "__main__":
    sys.exit(main())
