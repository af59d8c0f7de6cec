"""The table of a corpus: files, each with a pipeline that lowers it."""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path

TABLE_NAME = "pipelines.tsv"
# One of upstream's test passes, which mlir-opt registers and MLIR's libraries lack.
TEST_PASS = "test-spirv-entry-point-abi"


@dataclass(frozen=True)
class Lowering:
    file: Path
    pipeline: str


def read_lowerings(corpus: Path) -> list[Lowering]:
    """Reads the columns `file`, relative to the corpus, and `pipeline`."""
    with open(corpus / TABLE_NAME, encoding="utf-8-sig", newline="") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Lowering(corpus / row["file"], row["pipeline"]) for row in rows]


def corpus_folder(argument: str) -> Path:
    if not Path(argument, TABLE_NAME).is_file():
        raise argparse.ArgumentTypeError(f"there is no {TABLE_NAME} in {argument}")
    return Path(argument)
