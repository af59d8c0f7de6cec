"""The page in Chromium, and the graphs of a whole corpus."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

from bench.retracing import ViewedFile
from support.lsp_client import Json
from support.pipelines import Lowering
from support.programs import ROOT

# A graph has a bounded number of nodes, so the largest function takes longest.
GRAPH = {"side": "after", "functionToDraw": "", "opened": []}


def measure_page(lowering: Lowering) -> Json:
    """See page.ts."""
    with tempfile.NamedTemporaryFile() as figures:
        settings = {
            "LENS_FILE": str(lowering.file.resolve()),
            "LENS_PIPELINE": lowering.pipeline,
            "LENS_FIGURES": figures.name,
        }
        command = ["npx", "playwright", "test", "--config", "test/bench"]
        subprocess.run(command, cwd=ROOT, env=os.environ | settings, stdout=2, check=True)
        return json.loads(Path(figures.name).read_bytes())


def graph_seconds(lowering: Lowering) -> Iterator[float]:
    """For each step that changed something: both kinds, collapsed and round a line."""
    with closing(ViewedFile(lowering.file, lowering.pipeline)) as viewed:
        for number, step in enumerate(viewed.trace["steps"][1:], 1):
            if step["status"] != "changed":
                continue
            place = {"trace": viewed.trace["id"], "step": number}
            middle = viewed.page.request("diff", **place)["lines"] // 2
            for control_flow, centres in product([False, True], [[], [middle]]):
                start = time.perf_counter()
                viewed.page.request(
                    "graph", **place, **GRAPH, controlFlow=control_flow, centres=centres
                )
                yield time.perf_counter() - start
