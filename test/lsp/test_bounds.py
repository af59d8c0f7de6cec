from lsp.server_test import ATTEMPTS, ServerTest
from support.kernels import kernel

GUARDED = """\
func.func @guarded(%m: memref<?xf32>, %fixed: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c4 {
    %small = arith.cmpi ult, %i, %c8 : index
    scf.if %small {
      %a = memref.load %fixed[%i] : memref<8xf32>
    }
    %b = memref.load %m[%i] : memref<?xf32>
  }
  return
}
"""
NARROW = """\
#layout = #dlti.dl_spec<index = 32>
module attributes {dlti.dl_spec = #layout} {
  gpu.module @device {
    func.func @f() {
      %bits = index.sizeof
      return
    }
  }
}
"""
TOO_FAR = kernel("wrong").replace("constant 128", "constant 129")
WARNING = 2


class Hover(ServerTest):
    def test_relations_strides_and_causes(self):
        buffer = self.open(GUARDED)
        hover = self.assert_hover(buffer, "%i", "`[0, ?]`, a multiple of 4, `%i < %n`")
        self.assertIn(f"0 is from [scf.for on line 5]({buffer.uri}#L5)", hover)
        self.assertIn("%n is an argument of the func.func", hover)

    def test_a_guard_holds_at_the_uses_inside_it(self):
        buffer = self.open(GUARDED)
        hover = self.assert_hover(buffer, "%fixed[‸%i]", "Here: `[0, 4]`")
        self.assertIn("4 is from [scf.if on line 7]", hover)
        self.assertNotIn("[0, 4]", buffer.hover("%m[‸%i]"))

    def test_each_verdict_on_an_access(self):
        buffer = self.open(GUARDED + TOO_FAR)
        self.assert_hover(buffer, "‸memref.load %fixed", "**in bounds**")
        self.assert_hover(buffer, "‸memref.load %m", "**not known**")
        self.assert_hover(buffer, "‸memref.store", "**out of bounds**: index %j reaches 128")

    def test_a_function_follows_the_data_layout_around_it(self):
        buffer = self.open(NARROW)
        self.assert_hover(buffer, "%bits", "`[32, 32]`")
        buffer.replace("index = 32", "index = 16")
        self.assert_hover(buffer, "%bits", "`[16, 16]`")


class Warnings(ServerTest):
    def next_set(self, buffer):
        def is_current(params):
            return params["version"] == buffer.version

        return buffer.client.take("textDocument/publishDiagnostics", is_current)["diagnostics"]

    def test_they_follow_the_errors_and_end_with_their_cause(self):
        buffer = self.open(kernel("right") + TOO_FAR + "func.func @broken() { nonsense }\n")
        [error] = buffer.diagnostics()
        later = self.next_set(buffer)
        self.assertEqual(later[0], error)
        self.assertEqual(
            [(found["severity"], buffer.text_in(found["range"])) for found in later[1:]],
            [(WARNING, "memref.load"), (WARNING, "memref.store")],
        )
        [cause] = later[1]["relatedInformation"]
        self.assertEqual(cause["location"]["range"], buffer.range("«scf.for» %j", after="@wrong"))

        buffer.replace("«»func.func @right", "// One more line.\n")
        moved = [found for found in buffer.diagnostics() if found["severity"] == WARNING]
        self.assertEqual(moved[0]["range"], buffer.range("memref.load", after="@wrong"))

        buffer.replace("constant 129", "constant 128")
        self.assertEqual(len(buffer.diagnostics()), 1)


class InlayHints(ServerTest):
    def test_they_are_on_loop_variables_and_dynamic_sizes_alone(self):
        buffer = self.open(kernel("tiled") + GUARDED.replace("%c0 to %n", "%n to %n"))
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
        params = {"textDocument": {"uri": buffer.uri}, "range": everything}
        for _ in range(ATTEMPTS):
            if hints := buffer.client.request("textDocument/inlayHint", params):
                break
        expected = [
            ("«%i» =", "[0, 56]"),
            ("«%tile» =", "dim 0: [8, 8]"),
            ("«%r» =", "[0, 7]"),
            ("«%j» =", "[0, 127]"),
        ]
        self.assertEqual(
            [(hint["position"], hint["label"]) for hint in hints],
            [(buffer.range(quote)["end"], label) for quote, label in expected],
        )
