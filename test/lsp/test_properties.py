"""What must hold whatever is typed, and whatever becomes of the workers."""

import random
import threading

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.kernels import kernels
from support.positions import position_at
from support.processes import workers_of

FILE = f"""\
#shift = affine_map<(d0) -> (d0 + 1)>
!word = i32
module @outer {{
memref.global @table : memref<4xi8>
{SQUARE.replace("i32", "!word")}
func.func private @declared(i32) -> i32
func.func @caller(%seed: i32, %i: index) -> i32 {{
  %table = memref.get_global @table : memref<4xi8>
  %j = affine.apply #shift(%i) loc(#origin)
  %result = call @square(%seed) : (i32) -> i32
  cf.br ^exit(%result : i32)
^exit(%v: i32):
  return %v : i32
}}
{TWICE}
func.func @one(%s: !llvm.struct<"pair", (i32, i32)>) {{ return }}
func.func @other(%s: !llvm.struct<"pair", (i32, i32)>) {{ return }}
}}
#origin = loc("é.py":1:2)
// -----
{kernels(2)}"""

KEYS = ["{", "}", "(", '"', "\n", " ", "// ", "\n// -----\n", "%x", "i8", "@square", "😀", SQUARE]


def type_at_random(buffer, dice):
    """Returns the edit that undoes it."""
    begin = dice.randrange(len(buffer.text) + 1)
    removed = buffer.text[begin : begin + dice.choice([0, 0, 1, 3, 40])]
    inserted = dice.choice([*KEYS, "", "", ""])
    buffer.splice(begin, begin + len(removed), inserted)
    return begin, begin + len(inserted), removed


def verdicts(buffer):
    """Warnings of bounds come in their own time, and links name the buffer."""
    return [
        (found["range"], found["message"], len(found.get("relatedInformation", [])))
        for found in buffer.diagnostics()
        if "out of bounds" not in found["message"]
    ]


def references_at(buffer, offset):
    params = {"textDocument": {"uri": buffer.uri}, "position": position_at(buffer.text, offset)}
    return [found["range"] for found in buffer.client.request("textDocument/references", params)]


class Editing(ServerTest):
    def test_in_a_huge_function_gives_the_same_as_opening_afresh(self):
        sums = "".join(f"  %v{n + 1} = arith.addi %v{n}, %v0 : !word\n" for n in range(4000))
        editor = self.start_editor()
        edited = editor.open(f"!word = i32\nfunc.func @f(%v0: i32) {{\n{sums}  return\n}}\n")
        self.assert_clean(edited)
        dice = random.Random(0)
        broken = 0
        for _ in range(12):
            undo = type_at_random(edited, dice)
            fresh = editor.open(edited.text)
            self.assertEqual(verdicts(edited), verdicts(fresh))
            broken += bool(verdicts(edited))
            fresh.close()
            edited.splice(*undo)
            self.assert_clean(edited)
        self.assertGreater(broken, 3)

    def test_gives_the_same_as_opening_afresh(self):
        editor = self.start_editor()
        broken = 0
        for seed in range(30):
            dice = random.Random(seed)
            edited = editor.open(FILE)
            self.assert_clean(edited)
            undo = []
            for _ in range(12):
                if undo and dice.random() < 0.4:
                    edited.splice(*undo.pop())
                else:
                    undo.append(type_at_random(edited, dice))
                fresh = editor.open(edited.text)
                self.assertEqual(verdicts(edited), verdicts(fresh), edited.text)
                names = [at for at, character in enumerate(edited.text) if character in "%@#^"]
                for offset in dice.sample(names, 3):
                    self.assertEqual(references_at(edited, offset), references_at(fresh, offset))
                broken += bool(fresh.errors())
                fresh.close()
            edited.close()
        self.assertIn(broken, range(100, 350))


class KilledWorkers(ServerTest):
    def kill_workers_until(self, is_done):
        dice = random.Random(1)
        while not is_done.wait(dice.uniform(0.05, 0.5)):
            with workers_of(self.client.process.pid) as workers:
                self.kills += len(workers)

    def test_lose_no_request_and_change_no_answer(self):
        buffer = self.open(kernels(300) + TWICE)
        self.kills = 0
        is_done = threading.Event()
        killer = threading.Thread(target=self.kill_workers_until, args=[is_done])
        killer.start()
        self.addCleanup(killer.join)
        self.addCleanup(is_done.set)
        dice = random.Random(2)
        while self.kills < 25:
            kernel = f"@kernel{dice.randrange(300)}("
            buffer.replace("mulf «%x»", "%missing", after=kernel)
            self.assert_errors(buffer, ("%missing", "undeclared"))
            buffer.replace("%missing", " %x")
            self.assert_clean(buffer)
            buffer.replace(" %x, %x : f32", "%x, %x : f32 ", after=kernel)
            self.assert_hover(buffer, "%j", "[0, 127]", after=kernel)
            self.assertEqual(buffer.apply_pipeline("symbol-dce"), {"applied": False})
