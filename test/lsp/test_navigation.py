import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, ServerTest
from support.editor import Buffer

PROGRAM = """\
#shift = affine_map<(d0) -> (d0 + 4)>
!buffer = memref<16xi32>

func.func private @log(i32)

func.func @pick(%flag: i1, %data: !buffer, %at: index) -> i32 {
  // %at and @log in a comment are no uses.
  %moved = affine.apply #shift(%at)
  %loaded = memref.load %data[%moved] {note = "%at"} : !buffer
  %pair:2 = arith.mulsi_extended %loaded, %loaded : i32
  cf.cond_br %flag, ^report, ^done(%pair#1 : i32)
^report:
  func.call @log(%loaded) : (i32) -> ()
  cf.br ^done(%loaded : i32)
^done(%answer: i32):
  return %answer : i32
}

func.func @other(%at: index, %value: i32) -> index {
  func.call @log(%value) : (i32) -> ()
  return %at : index
}
"""

SIBLING_LOOPS = """\
func.func @loops(%n: index, %out: memref<?xindex>) {
  affine.for %i = 0 to %n {
    memref.store %n, %out[%i] : memref<?xindex>
  }
  // The second loop.
  affine.for %i = 1 to %n {
    memref.store %n, %out[%i] : memref<?xindex>
  }
  return
}
"""


class Definition(ServerTest):
    def test_of_each_kind_of_name(self):
        buffer = self.open(PROGRAM)
        self.assert_clean(buffer)
        for use, definition in [
            ("[‸%moved]", "«%moved» ="),
            ("cond_br ‸%flag", "«%flag»: i1"),
            ("return ‸%answer", "«%answer»: i32"),
            ("‸%pair#1", "«%pair»:2"),
            ("cf.br ‸^done", "«^done»(%answer"),
            ("call ‸@log", "private «@log»"),
            ("apply ‸#shift", "«#shift» ="),
            ("%data: ‸!buffer", "«!buffer» ="),
        ]:
            with self.subTest(use):
                self.assertEqual(buffer.definition(use), [buffer.range(definition)])

    def test_from_any_place_in_the_name(self):
        buffer = self.open(SQUARE)
        for use in ["return ‸%product", "return %pro‸duct", "return %product‸"]:
            with self.subTest(use):
                self.assertEqual(buffer.definition(use), [buffer.range("%product")])

    def test_stays_in_its_function(self):
        buffer = self.open(PROGRAM)
        self.assertEqual(buffer.definition("return ‸%at"), [buffer.range("@other(«%at»")])

    def test_stays_in_its_region(self):
        buffer = self.open(SIBLING_LOOPS)
        self.assertEqual(buffer.definition("[‸%i]", after="second"), [buffer.range("«%i» = 1")])

    def test_stays_in_its_chunk(self):
        buffer = self.open(f"{PROGRAM}// -----\n{PROGRAM}")
        self.assertEqual(
            buffer.definition("call ‸@log", after="// -----"),
            [buffer.range("private «@log»", after="// -----")],
        )

    def test_of_nothing(self):
        buffer = self.open(PROGRAM)
        self.assertEqual(buffer.definition("// %a‸t"), [])
        self.assertEqual(buffer.definition(" ‸ %moved ="), [])

    def test_in_a_broken_function(self):
        buffer = self.open(SQUARE.replace("%x, %x : i32", "%x, "))
        self.assertTrue(buffer.errors())
        self.assertEqual(buffer.definition("muli ‸%x"), [buffer.range("%x")])
        self.assertEqual(buffer.definition("return ‸%product"), [buffer.range("%product")])

    def test_in_an_unknown_dialect(self):
        buffer = self.open(SQUARE.replace("arith.muli", "homemade.times"))
        self.assertEqual(buffer.definition("times ‸%x"), [buffer.range("%x")])


class References(ServerTest):
    def test_of_a_value_leave_out_comments_strings_and_other_functions(self):
        buffer = self.open(PROGRAM)
        expected = [buffer.range("«%at»: index"), buffer.range("#shift(«%at»)")]
        self.assertEqual(buffer.references("‸%at: index"), expected)
        self.assertEqual(buffer.references("#shift(‸%at)"), expected)

    def test_without_the_declaration(self):
        buffer = self.open(SQUARE)
        self.assertEqual(
            buffer.references("%x", declaration=False),
            [buffer.range("muli «%x»"), buffer.range("%x, «%x»")],
        )

    def test_of_a_function_span_the_file(self):
        buffer = self.open(PROGRAM)
        quotes = ["private «@log»", "«@log»(%loaded)", "«@log»(%value)"]
        self.assertEqual(buffer.references("@log"), [buffer.range(quote) for quote in quotes])

    def test_of_a_block(self):
        buffer = self.open(PROGRAM)
        quotes = ["«^done»(%pair", "«^done»(%loaded", "«^done»(%answer"]
        self.assertEqual(buffer.references("^done"), [buffer.range(quote) for quote in quotes])

    def test_of_an_alias(self):
        buffer = self.open(PROGRAM)
        quotes = ["«!buffer» =", "%data: «!buffer»", "} : «!buffer»"]
        self.assertEqual(buffer.references("!buffer"), [buffer.range(quote) for quote in quotes])

    def test_follow_an_edit(self):
        buffer = self.open(SQUARE)
        self.assertEqual(len(buffer.references("%x")), 3)
        buffer.replace("return «%product»", "%x")
        self.assertEqual(buffer.references("%x")[3:], [buffer.range("return «%x»")])


class Locations(ServerTest):
    def targets(self, buffer, quote):
        found = buffer.ask("definition", position=buffer.position(quote))
        return [(place["uri"], place["range"]["start"]["line"]) for place in found]

    def test_an_op_and_its_results_lead_to_its_location(self):
        located = SQUARE.replace("%x : i32", '%x : i32 loc(fused["/a b.py":7:1, "gone.py":1:1])')
        buffer = self.start_editor().open(located, "untitled:one")
        self.assertEqual(self.targets(buffer, "arith.muli"), [("file:///a%20b.py", 6)])
        self.assertEqual(
            self.targets(buffer, "return ‸%product"), [(buffer.uri, 1), ("file:///a%20b.py", 6)]
        )

    def test_a_relative_path_is_in_the_root_or_beside_the_document(self):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            (root / "sub").mkdir()
            for name in ["both.c", "sub/both.c", "sub/near.c"]:
                (root / name).touch()
            client = self.start_client()
            client.request("initialize", {"capabilities": {}, "rootUri": root.as_uri()})
            text = 'a.op loc(fused["both.c":1:1, "./near.c":1:1, "gone.c":1:1])'
            buffer = Buffer(client, (root / "sub/a.mlir").as_uri(), text)
            self.assertEqual(
                self.targets(buffer, "a.op"),
                [((root / name).as_uri(), 0) for name in ["both.c", "sub/near.c", "gone.c"]],
            )
