"""Times mlir-lens beside mlir-lsp-server and mlir-opt, and prints a Markdown table."""

import argparse
import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.bounds import first_hover_seconds, whole_file_seconds
from bench.editing import measure_editing, memory_over_edits
from bench.passes import UPSTREAM_OF, measure_pass, one_function
from bench.retracing import measure_retracing, slowest_diff_seconds
from bench.tracing import measure_tracing
from support.kernels import LOWER_TO_LLVM, kernels
from support.pipelines import TABLE_NAME, Lowering, read_lowerings
from support.programs import MLIR_LENS, MLIR_LSP_SERVER

MODEL_FILE = "buddy-deepseek-r1-decode-linalg.mlir"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help=f"a corpus that has {MODEL_FILE}")
    parser.add_argument("--kernels", type=positive, default=5000, metavar="N", help="default 5000")
    parser.add_argument("--runs", type=positive, default=5, metavar="N", help="default 5")
    parser.add_argument("--edits", type=positive, default=10_000, metavar="N", help="default 10000")
    arguments = parser.parse_args()
    model = find_model(arguments.corpus) if arguments.corpus else None
    if arguments.corpus and not model:
        parser.error(f"{arguments.corpus / TABLE_NAME} is missing, or does not list {MODEL_FILE}")

    print(f"{describe_machine()}\n")
    print("| Input | Work | MLIR Lens | Compared with | Its figure | Ratio |")
    print("|---|---|--:|---|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        generated = Lowering(Path(scratch, "kernels.mlir"), LOWER_TO_LLVM)
        generated.file.write_text(kernels(arguments.kernels), encoding="utf-8")
        compare(f"{arguments.kernels:,} kernels", generated, arguments.runs)
        compare_retracing(f"{arguments.kernels:,} kernels", generated.file, arguments.runs)
    if model:
        compare("DeepSeek", model, arguments.runs)

    counts = [arguments.edits // 10, arguments.edits // 2, arguments.edits]
    figures = memory_over_edits(MLIR_LENS, kernels(arguments.kernels), counts)
    steps = [f"{size(figure)} after {count:,}" for count, figure in zip(counts, figures)]
    print(f"\nMemory when idle, over edits to the kernels: {', '.join(steps)}.")

    print("\n| Input | Pass | Time | Upstream's | Ratio | Memory | On 10× the input |")
    print("|---|---|--:|--:|--:|--:|---|", flush=True)
    count = arguments.kernels
    compare_passes(f"{count:,} kernels", lambda scale: kernels(count * scale), arguments.runs)
    compare_passes("One function", lambda scale: one_function(20 * count * scale), arguments.runs)


def compare_passes(name: str, generate: Callable[[int], str], runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.mlir"), Path(scratch, "large.mlir")
        small.write_text(generate(1), encoding="utf-8")
        large.write_text(generate(10), encoding="utf-8")
        for our_pass, their_pass in UPSTREAM_OF.items():
            ours = measure_pass(our_pass, small, runs)
            theirs = measure_pass(their_pass, small, runs)
            scaled = measure_pass(our_pass, large, 1)
            growth = (
                f"{scaled.seconds / ours.seconds:.1f}× the time,"
                f" {scaled.peak_bytes / ours.peak_bytes:.1f}× the memory"
            )
            cells = [name, f"`{our_pass}`", duration(ours.seconds), duration(theirs.seconds)]
            cells += [f"{ours.seconds / theirs.seconds:.2f}", size(ours.peak_bytes), growth]
            print(f"| {' | '.join(cells)} |", flush=True)


def print_row(
    name: str, work: str, ours: float, tool: str, theirs: float, unit: Callable[[float], str]
) -> None:
    cells = [name, work, unit(ours), f"`{tool}`", unit(theirs), f"{ours / theirs:.3g}"]
    print(f"| {' | '.join(cells)} |", flush=True)


def compare_retracing(name: str, file: Path, runs: int) -> None:
    figures = measure_retracing(file, runs)
    for work, seconds in [
        ("Function passes after an edit", figures.retrace_seconds),
        ("The same, and a screen of the last diff", figures.with_diff_seconds),
    ]:
        print_row(name, work, seconds, "mlir-opt", figures.opt_seconds, duration)


def compare(name: str, lowering: Lowering, runs: int) -> None:
    row = partial(print_row, name)
    text = lowering.file.read_text(encoding="utf-8")
    lens = measure_editing(MLIR_LENS, text, runs)
    stock = measure_editing(MLIR_LSP_SERVER, text, runs)
    server = "mlir-lsp-server"
    for work, seconds in lens.seconds_by_work.items():
        row(work, seconds, server, stock.seconds_by_work[work], duration)
    row("Memory when idle", lens.idle_bytes, server, stock.idle_bytes, size)

    print(f"| {name} | First hover | {duration(first_hover_seconds(text, runs))} | | | |")
    bounds_seconds, reprint_seconds = whole_file_seconds(lowering.file, runs)
    row("All bounds", bounds_seconds, "mlir-opt", reprint_seconds, duration)

    figures = measure_tracing(lowering, runs)
    for tool, cost in [
        ("mlir-opt", figures.plain_opt),
        ("mlir-opt --mlir-print-ir-after-all", figures.dumping_opt),
    ]:
        row("Trace", figures.trace.seconds, tool, cost.seconds, duration)
        row("Trace, peak memory", figures.trace.peak_bytes, tool, cost.peak_bytes, size)
    print(
        f"| {name} | Slowest diff, once traced | {duration(slowest_diff_seconds(lowering))} | | | |"
    )


def find_model(corpus: Path) -> Lowering | None:
    if not (corpus / TABLE_NAME).is_file():
        return None
    return next((row for row in read_lowerings(corpus) if row.file.name == MODEL_FILE), None)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else os.uname().machine
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return f"{processor}, {len(os.sched_getaffinity(0))} cores, {memory / 2**30:.0f} GiB."


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{2 if seconds < 0.001 else 1 if seconds < 0.01 else 0}f} ms"


def size(byte_count: float) -> str:
    return f"{byte_count / 2**20:,.0f} MiB"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    main()
