"""Applies passes to the files of a corpus as an editor does. The edited text must parse to what
mlir-opt gives, and may lose no comment but one that trails a changed op."""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from support.edit_trials import Trial, Violation, chunks_of, draw_trial, judge, personalize
from support.editor import Editor
from support.lsp_client import Client
from support.pipelines import read_lowerings
from support.programs import MLIR_LENS

TRIALS = 150
QUICK_FILE_BYTES = 100_000
TEST_DIALECT = re.compile(r"\btest\.\w")
# A pass of a pipeline with its options, or a nest of them.
STAGE = re.compile(r"[\w.-]+(?:\{[^{}]*\}|\([^()]*\))?(?=,|$)")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.edits", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--wide", action="store_true", help="try every file, and every pipeline")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that fail or fall back")
    options = parser.parse_args()

    counts: Counter[str] = Counter()
    editor = Editor(Client([MLIR_LENS]))
    trials = draw_trials(options.folder, random.Random(options.seed), options.wide)
    for number, (file, trial) in enumerate(trials):
        try:
            outcome = judge(editor, trial)
            remark = "fell back to reprinting" if outcome["reprinted"] else ""
        except Violation as violation:
            outcome, remark = Counter(failed=1), f"FAILED: {violation}"
        counts.update(outcome)
        if not remark:
            continue
        place = f" on {trial.function[2]}" if trial.function else ""
        print(f"{number}: {file}, {trial.flag[:80]}{place}: {remark}", flush=True)
        if options.keep:
            options.keep.mkdir(exist_ok=True)
            (options.keep / f"{number}.mlir").write_bytes(f"{trial.text}\n// {trial.flag}".encode())
    editor.client.kill()
    print(
        f"{counts['applied']} applied, {counts['failed']} failed, {counts['unchanged']} unchanged, "
        f"{counts['skipped']} rejected by mlir-opt; {counts['reprinted']} fell back to reprinting; "
        f"{counts['kept']:,} of {counts['untouched']:,} untouched lines kept"
    )
    return 0 if counts["applied"] and not counts["failed"] else 1


def draw_trials(folder: Path, dice: random.Random, is_wide: bool) -> Iterator[tuple[Path, Trial]]:
    def is_wanted(file: Path) -> bool:
        return is_wide or file.stat().st_size < QUICK_FILE_BYTES

    files = list(filter(is_wanted, sorted(folder.rglob("*.mlir"))))
    for file in files * 2 if is_wide else dice.choices(files, k=TRIALS):
        # Only mlir-opt has upstream's test dialect.
        if chunks := [chunk for chunk in chunks_of(file) if not TEST_DIALECT.search(chunk)]:
            yield file, draw_trial(dice.choice(chunks), dice)

    lowerings = [lowering for lowering in read_lowerings(folder) if is_wanted(lowering.file)]
    for lowering in lowerings if is_wide else dice.sample(lowerings, min(8, len(lowerings))):
        stages = STAGE.findall(lowering.pipeline.removeprefix("builtin.module(")[:-1])
        # Only mlir-opt has upstream's test passes.
        if not any("test-" in stage for stage in stages):
            prefix = ",".join(stages[: dice.randint(1, len(stages))])
            text = personalize(lowering.file.read_text(encoding="utf-8"), dice)
            yield lowering.file, Trial(text, f"--pass-pipeline=builtin.module({prefix})")


if __name__ == "__main__":
    sys.exit(main())
