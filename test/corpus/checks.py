"""Writes the CHECK lines of functions in a folder of lit tests. They must pass the real FileCheck,
and fail it once an op of the output is changed."""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpus.run_lines import lines_of
from support.editor import Buffer, Editor
from support.lsp_client import Client, ErrorReply
from support.programs import FILE_CHECK, MLIR_LENS, MLIR_OPT

FUNCTION = re.compile(r"^ *func\.func (?:private )?@(\w+)\(.*\{$", re.M)
OP = re.compile(r"^ +(?:%\S+ = )?\"?([a-z]\w*\.[\w.]+|return)", re.M)
FUNCTIONS_PER_FILE = 4


def passes(checks: str, output: str) -> bool:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(checks)
        file.flush()
        command = [FILE_CHECK, file.name, "--enable-var-scope"]
        return subprocess.run(command, input=output, capture_output=True, text=True).returncode == 0


def judge(editor: Editor, buffer: Buffer, name: str, output: str, dice: random.Random) -> str:
    quote = f"func @{name}(" if f"func.func @{name}(" in buffer.text else f"private @{name}("
    start = re.search(rf"^ *func\.func (private )?@{name}\(", buffer.text, re.M)
    body = re.search(rf"^( *)[\w.]+ (?:\w+ )?@{name}\(.*\{{\n((?:\1 .*\n|\1\^.*\n)+)", output, re.M)
    if not start or not body or output.count(f"@{name}(") > 1:
        return "skipped"
    position = buffer.position(quote, after=buffer.text[start.start() :])
    argument = {"uri": buffer.uri, "position": position}
    try:
        editor.run_action(
            {"command": {"command": "mlir-lens.writeChecks", "arguments": [argument]}}
        )
    except ErrorReply as refusal:
        return f"refused: {refusal}"
    if not passes(buffer.text, output):
        return "wrong: FileCheck fails"
    at = body.start(2) + dice.choice(list(OP.finditer(body[2]))).start(1) + 1
    if passes(buffer.text, f"{output[:at]}_{output[at:]}"):
        return "wrong: FileCheck misses a changed op"
    return "right"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m corpus.checks", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of lit tests")
    parser.add_argument("--opt", action="store_true", help="run the tests through mlir-opt")
    parser.add_argument("--bare", action="store_true", help="first remove all their checks")
    arguments = parser.parse_args()
    editor = Editor(Client([MLIR_LENS, "--no-live-tests", *[f"--opt={MLIR_OPT}"] * arguments.opt]))
    counts: Counter[str] = Counter()
    dice = random.Random(1)
    for file in sorted(arguments.folder.rglob("*.mlir")):
        plain = re.compile(r"mlir-opt ([^|>]*)\| *FileCheck %s *")
        line = next((line for line in lines_of(file) if plain.fullmatch(line.command)), None)
        if not line or re.search("%[^s]", line.command):
            continue
        flags = shlex.split(line.command.partition("|")[0].replace("%s", "-"))[1:]
        text = re.sub(r"// *CHECK.*", "", line.text) if arguments.bare else line.text
        real = subprocess.run([MLIR_OPT, *flags], input=text, capture_output=True, text=True)
        if real.returncode != 0 or not passes(line.text, real.stdout):
            continue
        names = FUNCTION.findall(text)
        for name in dice.sample(names, min(len(names), FUNCTIONS_PER_FILE)):
            buffer = editor.open(text)
            outcome = judge(editor, buffer, name, real.stdout, dice)
            buffer.close()
            if "give --opt" in outcome:
                outcome = "skipped"
            counts[outcome.partition(":")[0]] += 1
            if ":" in outcome:
                print(f"{file}: @{name}: {outcome}", flush=True)
    editor.client.kill()
    print(dict(counts.most_common()))
    return int(counts["wrong"] > 0 or not counts["right"])


if __name__ == "__main__":
    sys.exit(main())
