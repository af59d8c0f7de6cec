"""Applies passes to text as an editor does, and judges the edited text by mlir-opt."""

import random
import re
import shlex
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.editor import Editor
from support.lsp_client import ErrorReply
from support.positions import position_at
from support.programs import MLIR_OPT

# Each is tried on text that has the word. These do the same to a function whatever is beside it.
FUNCTION_PASSES = {
    "": ["canonicalize", "cse"],
    "affine.": ["lower-affine"],
    "affine.for": ["affine-loop-unroll", "affine-loop-tile=tile-size=4", "affine-loop-normalize"],
    "scf.for": ["loop-invariant-code-motion", "scf-for-loop-peeling", "scf-for-to-while"],
    "scf.": ["convert-scf-to-cf", "control-flow-sink"],
    "linalg.": ["linalg-generalize-named-ops", "convert-linalg-to-loops"],
    "memref.": ["fold-memref-alias-ops", "expand-strided-metadata"],
    "vector.": ["convert-vector-to-scf"],
    "arith.": ["convert-arith-to-llvm", "arith-expand"],
    "cf.br": ["lift-cf-to-scf"],
}
MODULE_PASSES = {
    "func.func": ["convert-func-to-llvm", "symbol-dce"],
    "call ": ["inline", "sccp"],
    "tensor": ["one-shot-bufferize=bufferize-function-boundaries"],
    "memref.": ["finalize-memref-to-llvm"],
    "gpu.launch ": ["gpu-kernel-outlining"],
}
# Bufferization numbers its globals in an order that follows addresses.
MLIR_OPT_RUNS = 20
MLIR_OPT_SECONDS = 60

STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|(//[^\r\n]*)')
PUBLIC_FUNCTION = re.compile(r"^\s*(func\.func) (@\w+)\(.*\{\s*(?://.*)?$", re.MULTILINE)
VALUE = re.compile(r"%[\w$.-]+")
SOURCE_LINE = re.compile(r' loc\("<stdin>":(\d+):\d+\)$')


class Violation(Exception):
    pass


@dataclass(frozen=True)
class Trial:
    text: str
    flag: str
    # A match of PUBLIC_FUNCTION, or None for the whole text.
    function: re.Match[str] | None = None


def run_mlir_opt(text: str, *flags: str) -> str | None:
    command = [MLIR_OPT, "--allow-unregistered-dialect", "--mlir-print-local-scope", *flags]
    try:
        run = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=MLIR_OPT_SECONDS
        )
    except subprocess.TimeoutExpired:
        return None
    return run.stdout.decode(errors="replace") if run.returncode == 0 else None


def chunks_of(file: Path) -> list[str]:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    return re.split(r"^\s*// -----\s*$", text, flags=re.MULTILINE)


def personalize(text: str, dice: random.Random) -> str:
    """Adds comments that can be told apart, and may switch to tabs or to CRLF."""
    if "{-#" not in text:
        lines = []
        for number, line in enumerate(text.split("\n")):
            if dice.random() < 0.2:
                lines.append(f"{line[: len(line) - len(line.lstrip())]}// Above nº {number}.")
            trails = line.strip() and "//" not in line and dice.random() < 0.2
            lines.append(f"{line} // Beside nº {number}." if trails else line)
        text = "\n".join(lines)
    if dice.random() < 0.2:
        text = re.sub(r"(?m)^(?:  )+", lambda blanks: "\t" * (len(blanks[0]) // 2), text)
    return text.replace("\n", "\r\n") if dice.random() < 0.2 else text


def draw_trial(chunk: str, dice: random.Random) -> Trial:
    text = personalize(chunk, dice)
    functions = list(PUBLIC_FUNCTION.finditer(text))
    is_unique = len({match[2] for match in functions}) == len(functions)
    function = dice.choice(functions) if functions and is_unique and dice.random() < 0.3 else None
    passes = [
        name
        for table in ([FUNCTION_PASSES] if function else [FUNCTION_PASSES, MODULE_PASSES])
        for word, names in table.items()
        if word in text
        for name in names
    ]
    return Trial(text, f"--{dice.choice(passes)}", function)


def judge(editor: Editor, trial: Trial) -> Counter[str]:
    """Returns what there is to count, or raises a Violation."""
    before = run_mlir_opt(trial.text)
    after = before and run_mlir_opt(trial.text, trial.flag)
    if before is None or after is None:
        return Counter(skipped=1)
    if before == after:
        return Counter(unchanged=1)

    # The parser simplifies some affine maps, which no text can then stand for.
    generic = run_mlir_opt(trial.text, trial.flag, "--mlir-print-op-generic")
    after = (generic and run_mlir_opt(generic)) or after

    buffer = editor.open(trial.text)
    position = trial.function and position_at(trial.text, trial.function.start(1))
    try:
        answer = buffer.apply_pipeline(quote_value(trial.flag), position=position)
    except ErrorReply as error:
        raise Violation(f"refused: {error.message}") from error
    finally:
        buffer.close()
    check_meaning(trial, buffer.text, before, after)
    if not answer["applied"]:
        return Counter(unchanged=1)

    located = ["--mlir-print-debuginfo"]
    old = ops_by_line(run_mlir_opt(trial.text, *located) or "")
    untouched = old & ops_by_line(run_mlir_opt(trial.text, trial.flag, *located) or "")
    untouched_lines = {line for line, _ in untouched}
    check_comments(trial.text, buffer.text, untouched_lines)
    if "\r\n" in trial.text and re.search(r"(?<!\r)\n", buffer.text):
        raise Violation("the line endings are mixed")

    lines = trial.text.split("\n")
    wanted = Counter(lines[line - 1].strip() for line in untouched_lines)
    kept = wanted & Counter(line.strip() for line in buffer.text.split("\n"))
    return Counter(
        applied=1, reprinted=int("reprinted" in answer), untouched=wanted.total(), kept=kept.total()
    )


def quote_value(flag: str) -> str:
    name, equals, value = flag.partition("=")
    return name + equals + (value and shlex.quote(value))


def check_meaning(trial: Trial, edited: str, before: str, after: str) -> None:
    actual = run_mlir_opt(edited)
    if actual is None:
        raise Violation("the edited text is not valid")
    if trial.function:
        for match in PUBLIC_FUNCTION.finditer(trial.text):
            expected = after if match[2] == trial.function[2] else before
            if function_in(actual, match[2]) != function_in(expected, match[2]):
                raise Violation(f"{match[2]} is not what mlir-opt gives")
    elif actual != after and not any(
        actual == run_mlir_opt(trial.text, trial.flag) for _ in range(MLIR_OPT_RUNS)
    ):
        raise Violation("the edited text is not what mlir-opt gives")


def function_in(printed: str, symbol: str) -> str | None:
    found = re.search(rf"(?ms)^( *)func\.func {symbol}\(.*?^\1\}}", printed)
    return found[0] if found else None


def ops_by_line(printed: str) -> set[tuple[int, str]]:
    """The ops that are printed on one line, each with its line in the source. A value reads as
    the line that defines it, so an op that is the same in two prints is one that is untouched."""
    ops = set()
    defined_at: dict[str, str] = {}
    for line in map(str.strip, printed.split("\n")):
        place = SOURCE_LINE.search(line)
        if line.startswith("%"):
            for name in VALUE.findall(line.partition(" = ")[0]):
                defined_at[name] = place[1] if place else ""
        if place and not line.startswith(("}", "^")):
            ops.add((int(place[1]), VALUE.sub(lambda name: defined_at.get(name[0], ""), line)))
    return ops


def check_comments(text: str, edited: str, untouched_lines: set[int]) -> None:
    """Only a comment that trails an op which the pass has touched may go."""
    wanted: Counter[str] = Counter()
    for number, line in enumerate(text.split("\n"), 1):
        for comment in comments_in(line):
            if line.strip() == comment or number in untouched_lines or "CHECK" in comment:
                wanted[comment] += 1
    if lost := wanted - Counter(comments_in(edited)):
        raise Violation(f"lost the comments {list(lost)[:3]}")


def comments_in(text: str) -> list[str]:
    return [match[1].strip() for match in STRING_OR_COMMENT.finditer(text) if match[1]]
