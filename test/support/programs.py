"""Where our programs and MLIR's own are."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MLIR_LENS = str(ROOT / "build/bin/mlir-lens")
MLIR_LENS_OPT = str(ROOT / "build/bin/mlir-lens-opt")
# The same two, with passes that misbehave on purpose.
MLIR_LENS_FAULTY = str(ROOT / "build/test/mlir-lens-faulty")
MLIR_LENS_OPT_FAULTY = str(ROOT / "build/test/mlir-lens-opt-faulty")
# The example dialect, built against an installed MLIR Lens.
TALLY = ROOT / "build/test/tally"


def _stock_tool(name: str) -> str:
    if mlir_dir := os.environ.get("MLIR_DIR"):
        return str(Path(mlir_dir).resolve().parents[2] / "bin" / name)
    return f"{name}-22"


MLIR_OPT = _stock_tool("mlir-opt")
MLIR_TRANSLATE = _stock_tool("mlir-translate")
FILE_CHECK = _stock_tool("FileCheck")
MLIR_LSP_SERVER = _stock_tool("mlir-lsp-server")


def mlir_opt(text: str, *flags: str) -> str:
    """With no flags this only reprints, so two spellings of the same IR come out equal."""
    run = subprocess.run([MLIR_OPT, *flags], input=text, capture_output=True, encoding="utf-8")
    if run.returncode != 0:
        raise ValueError(f"mlir-opt rejects this input:\n{run.stderr}\n{text}")
    return run.stdout
