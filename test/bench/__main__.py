"""Times mlir-lens beside mlir-lsp-server and mlir-opt, and prints a Markdown table."""

import argparse
import os
import re
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.bounds import first_hover_seconds, whole_file_seconds
from bench.editing import measure_editing, memory_over_edits
from bench.expanding import measure_expanding
from bench.lit_tests import CHUNKS, measure_verdicts
from bench.logs import measure_log
from bench.passes import Contest, contests, measure_pass
from bench.retracing import measure_retracing, slowest_diff_seconds
from bench.tracing import measure_tracing
from bench.viewing import graph_seconds, measure_page
from support.kernels import LOWER_TO_LLVM, kernels
from support.pipelines import TABLE_NAME, Lowering, read_lowerings
from support.programs import MLIR_LENS, MLIR_LSP_SERVER

MODEL_FILE = "buddy-deepseek-r1-decode-linalg.mlir"
PARTS = ["editing", "tracing", "expanding", "tests", "edits", "viewer", "passes", "logs"]
HEADING = (
    "\n| Input | Work | MLIR Lens | Compared with | Its figure | Ratio |\n|---|---|--:|---|--:|--:|"
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help=f"a corpus that has {MODEL_FILE}")
    parser.add_argument("--kernels", type=positive, default=5000, metavar="N", help="default 5000")
    parser.add_argument("--runs", type=positive, default=5, metavar="N", help="default 5")
    parser.add_argument("--edits", type=positive, default=10_000, metavar="N", help="default 10000")
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    arguments = parser.parse_args()
    model = find_model(arguments.corpus) if arguments.corpus else None
    if arguments.corpus and not model:
        parser.error(f"{arguments.corpus / TABLE_NAME} is missing, or does not list {MODEL_FILE}")

    parts, runs, count = arguments.only or PARTS, arguments.runs, arguments.kernels
    name = f"{count:,} kernels"
    print(describe_machine())
    with tempfile.TemporaryDirectory() as scratch:
        generated = Lowering(Path(scratch, "kernels.mlir"), LOWER_TO_LLVM)
        generated.file.write_text(kernels(count), encoding="utf-8")
        inputs = {name: generated} | ({"DeepSeek": model} if model else {})
        if "editing" in parts:
            print(HEADING, flush=True)
            for label, lowering in inputs.items():
                compare_editing(label, lowering, runs)
        if "tracing" in parts:
            print(HEADING, flush=True)
            compare_retracing(name, generated.file, runs)
            for label, lowering in inputs.items():
                compare_tracing(label, lowering, runs)
        if "tests" in parts:
            print(HEADING, flush=True)
            compare_verdicts(Path(scratch), runs)

    if "edits" in parts:
        counts = [arguments.edits // 10, arguments.edits // 2, arguments.edits]
        figures = memory_over_edits(MLIR_LENS, kernels(count), counts)
        steps = [f"{size(figure)} after {edits:,}" for edits, figure in zip(counts, figures)]
        print(f"\nMemory when idle, over edits to the kernels: {', '.join(steps)}.", flush=True)
    if "expanding" in parts and model:
        report_expanding(model, runs)
    if "viewer" in parts and model:
        report_viewer(model, read_lowerings(arguments.corpus))
    if "passes" in parts:
        print("\n| Input | Pass | Time | Upstream's | Ratio | Memory | On 10× the input |")
        print("|---|---|--:|--:|--:|--:|---|", flush=True)
        for contest in contests(count):
            compare_passes(contest, runs)
    if "logs" in parts:
        report_logs(count, runs)


def report_expanding(model: Lowering, runs: int) -> None:
    print("\n| Step of DeepSeek | Inner steps | Its trace | With `--expand` | Ratio |")
    print("|---|--:|--:|--:|--:|", flush=True)
    for step in measure_expanding(model, runs):
        cells = [
            f"`{step.name}`",
            f"{step.inner_steps:,}",
            duration(step.trace_seconds),
            duration(step.expand_seconds),
            f"{step.expand_seconds / step.trace_seconds:.2f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def report_logs(kernel_count: int, runs: int) -> None:
    print(
        "\n| Log | Size | Steps | Listing them | `grep` for the banners | Memory | A step's diff | Memory after 20 |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|", flush=True)
    for label, is_nested in [("Whole modules", False), ("Single functions", True)]:
        log = measure_log(kernel_count, is_nested, runs)
        cells = [
            label,
            size(log.log_bytes),
            str(log.steps),
            duration(log.seconds),
            duration(log.grep_seconds),
        ]
        cells += [size(log.peak_bytes), duration(log.diff_seconds), size(log.viewing_bytes)]
        print(f"| {' | '.join(cells)} |", flush=True)


def report_viewer(model: Lowering, corpus: list[Lowering]) -> None:
    page = measure_page(model)
    print("\n| On DeepSeek, in Chromium | Median | Slowest |\n|---|--:|--:|")
    for work, times in page["milliseconds"].items():
        median, slowest = statistics.median(times) / 1000, max(times) / 1000
        print(f"| {work} | {duration(median)} | {duration(slowest)} |")
    print(f"\nThe page peaks at {size(page['bytes'])}, and at {page['rows']} rows.", flush=True)
    # Only mlir-opt has upstream's test passes.
    seconds = [s for row in corpus if "test-" not in row.pipeline for s in graph_seconds(row)]
    print(
        f"\nOf {len(seconds):,} graphs over the corpus's steps, the median takes"
        f" {duration(statistics.median(seconds))} and the slowest {duration(max(seconds))}."
    )


def compare_passes(contest: Contest, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.mlir"), Path(scratch, "large.mlir")
        small.write_text(contest.generate(contest.size), encoding="utf-8")
        large.write_text(contest.generate(10 * contest.size), encoding="utf-8")
        ours = measure_pass(contest.ours, small, runs)
        theirs = measure_pass(contest.theirs, small, runs)
        scaled = measure_pass(contest.ours, large, runs if ours.seconds < 0.1 else 1)
    growth = (
        f"{scaled.seconds / ours.seconds:.1f}× the time,"
        f" {scaled.peak_bytes / ours.peak_bytes:.1f}× the memory"
    )
    cells = [contest.input, f"`{contest.ours}`", duration(ours.seconds), duration(theirs.seconds)]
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


def compare_verdicts(folder: Path, runs: int) -> None:
    figures = measure_verdicts(folder, runs)
    for work, seconds in [
        ("The verdict after an edit", figures.seconds),
        ("The same through `--opt`", figures.tool_seconds),
    ]:
        name, peer = f"A test of {CHUNKS} chunks", "mlir-opt \\| FileCheck"
        print_row(name, work, seconds, peer, figures.real_seconds, duration)


def compare_editing(name: str, lowering: Lowering, runs: int) -> None:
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


def compare_tracing(name: str, lowering: Lowering, runs: int) -> None:
    row = partial(print_row, name)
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
