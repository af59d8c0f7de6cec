"""Checks each RUN line of a folder of lit tests that is mlir-opt, with or without FileCheck. Our
verdict, the output that we check, and the result of our trace must equal those of the real tools.
A line that we cannot run in process is run through --opt."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support.programs import FILE_CHECK, MLIR_LENS, MLIR_OPT

RUN_LINE = re.compile(r"^.*?RUN:(?:.*\\\s*\n.*?RUN:)*.*$", re.M)
COMMAND = re.compile(r"""(?:^|\|\||&&|[|;])\s*((?:"[^"]*"|'[^']*'|[^|;&"']|(?<=>)&)*)""")
# mlir-opt is not always the same from run to run.
REAL_RUNS = 30


@dataclass(frozen=True)
class Line:
    file: Path
    number: int
    command: str
    # The file without its other RUN lines.
    text: str


def lines_of(file: Path) -> Iterator[Line]:
    text = file.read_text(encoding="utf-8")
    for found in RUN_LINE.finditer(text):
        parts = [line.partition("RUN:")[2].strip().rstrip("\\") for line in found[0].splitlines()]
        command = " ".join(parts)
        programs = {part.split()[0] for part in COMMAND.findall(command) if part.strip()}
        if "mlir-opt" in programs and programs <= {"mlir-opt", "FileCheck"}:
            before, after = text[: found.start()], text[found.end() :]
            own = re.sub(r"%[Sp]\b", str(file.parent.resolve()), found[0])
            alone = before.replace("RUN:", "COM:") + own + after.replace("RUN:", "COM:")
            yield Line(file, before.count("\n") + 1, command, alone)


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


def run_really(line: Line, copy: Path, command: str) -> subprocess.CompletedProcess[str]:
    for name, path in {"s": copy, "t": f"{copy}.tmp", "S|p": line.file.parent.resolve()}.items():
        command = re.sub(f"%(?:{name})", str(path), command)
    tools = f'mlir-opt() {{ {shlex.quote(MLIR_OPT)} "$@"; }}; '
    tools += f'FileCheck() {{ {shlex.quote(FILE_CHECK)} "$@"; }}; '
    return run(["bash", "-o", "pipefail", "-c", tools + command])


def compare(ours: str, real: Callable[[], str]) -> tuple[str, str]:
    seen: set[str] = set()
    for _ in range(REAL_RUNS):
        seen.add(real())
        if ours in seen:
            return "equal", ""
    if len(seen) > 1:
        return "unsteady", "mlir-opt's own output differs from run to run"
    return "wrong", "the output differs"


def real_ir(line: Line, copy: Path) -> str:
    """Passes may print on the standard output, but only that gets the IR of a run that fails."""
    command = re.sub(r"\|\s*FileCheck.*|(-o[ =]|2?>)\s*\S+", "", line.command)
    if run_really(line, copy, f"{command} -o %t").returncode == 0:
        printed = Path(f"{copy}.tmp").read_text(encoding="utf-8", errors="replace")
    else:
        printed = run_really(line, copy, command).stdout
    return printed if printed.replace("// -----", "").strip() else ""


def judge_test(line: Line, copy: Path, way: list[str]) -> tuple[str, str]:
    (ours,) = json.loads(run([MLIR_LENS, "test", str(copy), "--json", *way]).stdout)["runLines"]
    if ours["verdict"] == "not run":
        return "refused", ours["reason"]
    real = "passes" if run_really(line, copy, line.command).returncode == 0 else "fails"
    if ours["verdict"] != real:
        return "wrong", f"it {real}, but we say that it {ours['verdict']}: {ours['reason']}"
    if "crashed" in ours["reason"]:
        return "fails in both, by a crash here", ""
    command = re.sub(r"\|\s*FileCheck.*", "", line.command)
    return compare(ours["output"], lambda: run_really(line, copy, command).stdout)


def judge_trace(line: Line, copy: Path, way: list[str]) -> tuple[str, str]:
    traced = run([MLIR_LENS, "trace", str(copy), "-o", "-", *way])
    if "neither a RUN line" in traced.stderr:
        return "without passes", ""
    if not way and "give --opt" in traced.stderr:
        return "refused", ""
    if named := re.search("(?:in the RUN line of .*?: |the trace ends before)(.*)", traced.stderr):
        return "refused", named[1]
    if "crashed" in traced.stderr and run_really(line, copy, line.command).stderr.count("PLEASE"):
        # It ends mlir-opt's output, while we go on with the other chunks.
        return "crashes in both", ""
    ir = traced.stdout if traced.stdout.replace("// -----", "").strip() else ""
    return compare(ir, lambda: real_ir(line, copy))


def judge(line: Line) -> list[tuple[str, str, str]]:
    """For the test and for the trace: a name, what came of it, and any words on that."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, line.file.name)
        copy.write_text(line.text, encoding="utf-8")
        results = []
        for name, judge_one in [("test", judge_test), ("trace", judge_trace)]:
            outcome, reason = judge_one(line, copy, [])
            if outcome == "refused":
                outcome, reason = judge_one(line, copy, [f"--opt={MLIR_OPT}"])
                outcome += " through --opt" if outcome == "equal" else ""
            results.append((name, outcome, reason))
        return results


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.run_lines", description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="lit tests, or folders of them")
    paths = parser.parse_args().paths
    files = [file for path in paths for file in sorted(path.rglob("*.mlir")) or [path]]
    lines = [line for file in files for line in lines_of(file)]
    counts: dict[str, Counter[str]] = {"test": Counter(), "trace": Counter()}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line, results in zip(lines, pool.map(judge, lines)):
            for name, outcome, reason in results:
                counts[name][outcome] += 1
                if reason:
                    print(f"{line.file}:{line.number}: {name} {outcome}: {reason}", flush=True)
    for name, outcomes in counts.items():
        print(f"{name} of {len(lines)} lines: {dict(outcomes.most_common())}")
    return int(not lines or any(outcomes["wrong"] for outcomes in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
