"""Checks the inner steps of a corpus's pipelines and of each chunk with a transform script: the
last must end in the IR of the step around it. Also checks that no exact link leads to another line
than the op's own location names. Files of over 100 kB are expanded only with --all."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from support.editor import Editor
from support.lsp_client import Client, Json
from support.pipelines import TABLE_NAME, TEST_PASS, Lowering, corpus_folder, read_lowerings
from support.programs import MLIR_LENS, ROOT
from support.viewer import PanelPage, Refused

LINK_CHECK = str(ROOT / "build/test/lens-link-check")
INTERPRETER = "transform-interpreter"
LARGE_BYTES = 100_000
SHOWN_FAULTS = 5


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.expansions", description=__doc__)
    parser.add_argument("folder", type=corpus_folder, help=f"a folder with a {TABLE_NAME}")
    parser.add_argument("--all", action="store_true", help="expand the large files too")
    arguments = parser.parse_args()

    lowerings = [row for row in read_lowerings(arguments.folder) if TEST_PASS not in row.pipeline]
    files = sorted(arguments.folder.rglob("*.mlir"))
    lowerings += [Lowering(file, INTERPRETER) for file in files if has_script(read(file))]
    counts: Counter[str] = Counter()
    for lowering in lowerings:
        check_links(lowering, counts)
        if arguments.all or lowering.file.stat().st_size <= LARGE_BYTES:
            check_expansions(lowering, counts)
    for name, count in sorted(counts.items()):
        print(f"{name}: {count:,}")
    faults = counts["wrong links"] + counts["steps that end otherwise"]
    return 0 if counts["steps that end alike"] and counts["exact links"] and not faults else 1


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def has_script(text: str) -> bool:
    return "@__transform_main" in text


def check_links(lowering: Lowering, counts: Counter[str]) -> None:
    command = [LINK_CHECK, str(lowering.file), lowering.pipeline]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        counts["files on which MLIR crashes"] += 1
        return
    *lines, total = run.stdout.splitlines()
    checked, wrong = map(int, total.split())
    counts.update({"exact links": checked, "wrong links": wrong})
    for fault in [line for line in lines if "is linked to" in line][:SHOWN_FAULTS]:
        print(fault, flush=True)


def check_expansions(lowering: Lowering, counts: Counter[str]) -> None:
    texts = [read(lowering.file)]
    if lowering.pipeline == INTERPRETER:
        texts = [chunk for chunk in re.split(r"(?m)^// -----.*\n", texts[0]) if has_script(chunk)]
    client = Client([MLIR_LENS])
    editor = Editor(client)
    try:
        for index, text in enumerate(texts, 1):
            page = PanelPage(client, editor.open(text).uri)
            trace = page.trace_pipeline(lowering.pipeline)
            for number, step in enumerate(trace["steps"] if trace else []):
                if number == 0 or step["status"] != "changed" or "inner" in step:
                    continue
                verdict, reason = judge(page, trace, number, counts)
                counts[verdict] += 1
                if reason:
                    print(f"{lowering.file}: text {index}, step {number}: {reason}", flush=True)
    finally:
        client.kill()


def judge(page: PanelPage, trace: Json, step: int, counts: Counter[str]) -> tuple[str, str]:
    """Follows the last inner step of each level. Returns a verdict, and any words on it."""
    parent = str(step)
    expected = page.text_after(trace, step)
    while True:
        try:
            expanded = page.request("expand", trace=trace["id"], parent=parent, at=2**31)
        except Refused as refusal:
            return "steps that end otherwise", str(refusal)
        if not expanded["window"]:
            return "steps with nothing inside", ""
        counts["inner steps"] += expanded["count"]
        inner, last = expanded["window"]["trace"], expanded["window"]["rows"][-1]
        actual = page.text_after(inner, inner["outerSteps"] + len(inner["steps"]) - 1)
        if actual != expected:
            if any("same result" in note for note in expanded["notes"]):
                return "steps that say that they differ from run to run", ""
            return "steps that end otherwise", f"{last['step']} ends in other IR"
        if not last["hasInner"]:
            return "steps that end alike", ""
        parent = last["step"]


if __name__ == "__main__":
    sys.exit(main())
