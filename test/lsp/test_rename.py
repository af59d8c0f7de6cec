import random
import re

from lsp.server_test import SQUARE, ServerTest
from lsp.test_navigation import PROGRAM, SIBLING_LOOPS
from support.lsp_client import ErrorReply
from support.positions import position_at
from support.programs import mlir_opt

NESTED = """\
func.func @nested(%flag: i1, %n: index) -> index {
  %r = scf.if %flag -> index {
    %sum = scf.for %i = %n to %n step %n iter_args(%at = %n) -> index {
      %r = arith.addi %at, %i : index
      scf.yield %r : index
    }
    scf.yield %sum : index
  } else {
    scf.yield %n : index
  }
  return %r : index
}
"""


class Rename(ServerTest):
    def test_after_wide_characters(self):
        buffer = self.open(SQUARE.replace("%x : i32\n", '%x {note = "😀"} : i32'))
        expected = buffer.text.replace("%product", "%area")
        prepared = buffer.ask("prepareRename", position=buffer.position("return %pro‸duct"))
        self.assertEqual(prepared["range"], buffer.range("return «%product»"))
        self.editor.apply(buffer.ask("rename", position=prepared["range"]["end"], newName="area"))
        self.assertEqual(buffer.text, expected)

    def test_a_refusal_says_why(self):
        buffer = self.open(SQUARE)
        error = self.refusal(
            buffer.ask, "rename", position=buffer.position("%x"), newName="product"
        )
        self.assertIn("'%product' is already defined on line 2", error.message)

    def test_random_names_leave_the_ir_as_it_is(self):
        dice = random.Random(1)
        buffer = self.open(PROGRAM + SIBLING_LOOPS + NESTED)
        expected = mlir_opt(buffer.text)
        refusals = 0
        for _ in range(80):
            name = dice.choice(list(re.finditer(r"[%^#!]\w+", buffer.text)))
            position = position_at(buffer.text, name.start())
            try:
                edit = buffer.ask("rename", position=position, newName=dice.choice("abc012"))
            except ErrorReply:
                refusals += 1
                continue
            self.editor.apply(edit)
            self.assertEqual(mlir_opt(buffer.text), expected)
        self.assertIn(refusals, range(1, 60))
