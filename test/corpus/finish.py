"""Has `trace --finish` lower each CPU row of a corpus from an empty pipeline. The pipeline that it
finds must give, in the real mlir-opt, pure LLVM dialect that mlir-translate takes, and that defines
each public function of the input."""

import argparse
import json
import re
import sys
import tempfile
import time
from pathlib import Path

from corpus.__main__ import Failure, final_ir, run_checked
from support.pipelines import TABLE_NAME, corpus_folder, read_lowerings
from support.programs import MLIR_LENS, MLIR_OPT, MLIR_TRANSLATE

GENERIC_OP = re.compile(r'^ *(?:%\S+ = )?"([\w.]+)"\(', re.M)
# mlir-translate takes minutes to spell out a splat of 100 million elements.
GLOBAL_SPLAT = re.compile(r'("llvm.mlir.global".*), value = dense<[^["]\S*> : tensor<\w+>')
PUBLIC_FUNCTION = re.compile(r"^ *func\.func @(\w+)\(.*\{$", re.M)


def check(file: Path, scratch: Path) -> int:
    """Returns the number of steps."""
    text = file.read_text(encoding="utf-8")
    lowered, translated = scratch / "out.mlir", scratch / "out.ll"
    trace = json.loads(run_checked([MLIR_LENS, "trace", str(file), "-p", "", "--finish", "--json"]))

    pipeline = f"--pass-pipeline=builtin.module({trace['pipeline']})"
    result = "\n".join(final_ir([MLIR_OPT, str(file), pipeline, "--mlir-print-op-generic"]))
    ops = set(GENERIC_OP.findall(result)) - {"builtin.module"}
    if left := sorted(op for op in ops if not op.startswith("llvm.")):
        raise Failure(f"mlir-opt leaves {', '.join(left)}")
    lowered.write_text(GLOBAL_SPLAT.sub(r"\1", result), encoding="utf-8")
    run_checked([MLIR_TRANSLATE, "--mlir-to-llvmir", str(lowered), "-o", str(translated)])
    defined = re.findall(r"^define .*?@(\w+)\(", translated.read_text(encoding="utf-8"), re.M)
    if lost := set(PUBLIC_FUNCTION.findall(text)) - set(defined):
        raise Failure(f"the result lacks {', '.join(sorted(lost))}")
    return len(trace["steps"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.finish", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    rows = read_lowerings(parser.parse_args().folder)
    files = [row.file for row in rows if "convert-func-to-llvm" in row.pipeline]
    finished = 0
    for file in files:
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as scratch:
            try:
                verdict = f"{check(file, Path(scratch))} steps"
                finished += 1
            except Failure as failure:
                verdict = f"failed: {failure}"
        print(f"{file.name}: {verdict}, {time.monotonic() - start:.1f} s", flush=True)
    print(f"{finished} of {len(files)} reach the LLVM dialect")
    return 0 if files and finished == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
